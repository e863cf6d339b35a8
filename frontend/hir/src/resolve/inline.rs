//! The list forms that bind a name and run inline, as loops over accumulators.

use super::Resolver;
use crate::build::At;
use crate::header::Name;
use crate::{Expression, ExpressionKind, LoopId, VariableId};
use howlframe_operations::{ErrorClass, Kinds, Operation};
use howlframe_syntax::{Form, Node};

/// What can be the key of `sort_by`, `min_by` and `max_by`.
const ORDERED: Kinds = Kinds::NUMBER.union(Kinds::STRING).union(Kinds::LIST);

/// One turn of such a loop.
struct Turn {
    id: LoopId,
    /// The item, which the form's last operand cannot reassign.
    item: VariableId,
    /// The form's last operand.
    value: Expression,
}

impl Resolver<'_> {
    /// The loop for the `name items value` at the end of a form. `step` makes its body.
    fn each(
        &mut self,
        form: Form,
        step: impl FnOnce(&mut Self, Turn) -> Expression,
    ) -> Option<Expression> {
        self.each_with(form, None, step)
    }

    /// The same, where `total` gives a second name to the value of a variable.
    fn each_with(
        &mut self,
        form: Form,
        total: Option<(Name, VariableId)>,
        step: impl FnOnce(&mut Self, Turn) -> Expression,
    ) -> Option<Expression> {
        let [name, source, value]: &[Node; 3] = form.operands.last_chunk()?;
        let (at, name) = (At(form.span), Name::of(name)?);
        self.nested(form.span, |this| {
            let source = this.iteration(source);
            let (id, item) = (this.new_loop(), this.new_variable("", name.span));
            let body = Box::new(this.scoped(|this| {
                let names = total.into_iter().chain([(name, item)]);
                let bind = |(name, held)| at.bind(this.declare(&name), at.variable(held));
                let mut statements: Vec<_> = names.map(bind).collect();
                let value = this.expression(value);
                statements.push(step(this, Turn { id, item, value }));
                at.block(statements)
            }));
            Some(at.node(ExpressionKind::For { id, variable: item, source, body }))
        })
    }

    /// Binds a variable to `start`, runs the loop that `fill` makes for it, and gives its value.
    fn accumulate(
        &mut self,
        at: At,
        start: Expression,
        fill: impl FnOnce(&mut Self, VariableId) -> Option<Expression>,
    ) -> Option<Expression> {
        let mut statements = Vec::new();
        let result = self.temporary(start, &mut statements);
        statements.extend([fill(self, result)?, at.variable(result)]);
        Some(at.block(statements))
    }

    fn push(&mut self, at: At, list: VariableId, value: Expression) -> Expression {
        self.update(at, list, at.primitive(Operation::ListAppend, [at.variable(list), value]))
    }

    pub(super) fn map_list(&mut self, form: Form) -> Option<Expression> {
        let at = At(form.span);
        self.accumulate(at, empty_list(at), |this, list| {
            this.each(form, |this, turn| this.push(at, list, turn.value))
        })
    }

    pub(super) fn filter(&mut self, form: Form) -> Option<Expression> {
        let at = At(form.span);
        self.accumulate(at, empty_list(at), |this, list| {
            this.each(form, |this, turn| {
                at.branch(turn.value, this.push(at, list, at.variable(turn.item)), at.nil())
            })
        })
    }

    /// `all` and `any`, whose result for no items is `empty`.
    pub(super) fn quantify(&mut self, form: Form, empty: bool) -> Option<Expression> {
        let at = At(form.span);
        self.accumulate(at, at.bool(empty), |this, result| {
            this.each(form, |this, turn| {
                let decide = this.update(at, result, at.bool(!empty));
                let stop = at.block([decide, at.node(ExpressionKind::Break(turn.id))]);
                let (then, otherwise) = if empty { (at.nil(), stop) } else { (stop, at.nil()) };
                at.branch(turn.value, then, otherwise)
            })
        })
    }

    pub(super) fn reduce(&mut self, form: Form) -> Option<Expression> {
        let [name, start, ..] = form.operands else { return None };
        let (at, name, start) = (At(form.span), Name::of(name)?, self.expression(start));
        self.accumulate(at, start, |this, total| {
            this.each_with(form, Some((name, total)), |this, turn| {
                this.assign(at, total, turn.value)
            })
        })
    }

    pub(super) fn sort_by(&mut self, form: Form) -> Option<Expression> {
        let (at, mut statements) = (At(form.span), Vec::new());
        let [items, keys] = [(); 2].map(|()| self.temporary(empty_list(at), &mut statements));
        statements.push(self.each(form, |this, turn| {
            at.block([
                this.push(at, keys, at.expect(form.name, ORDERED, turn.value)),
                this.push(at, items, at.variable(turn.item)),
            ])
        })?);
        statements
            .push(at.primitive(Operation::SortByKeys, [at.variable(items), at.variable(keys)]));
        Some(at.block(statements))
    }

    /// `min_by` and `max_by`: an item wins if the order of its key and the best is `beats` zero.
    pub(super) fn best_by(&mut self, form: Form, beats: Operation) -> Option<Expression> {
        let (at, mut statements) = (At(form.span), Vec::new());
        let [empty, best, best_key] =
            [at.bool(true), at.nil(), at.nil()].map(|start| self.temporary(start, &mut statements));
        statements.push(self.each(form, |this, turn| {
            let mut statements = Vec::new();
            let key = this.temporary(at.expect(form.name, ORDERED, turn.value), &mut statements);
            let order =
                at.primitive(Operation::CompareKeys, [key, best_key].map(|key| at.variable(key)));
            let operands = vec![at.variable(empty), at.primitive(beats, [order, at.int(0)])];
            let wins = at.node(ExpressionKind::Logical { all: false, operands });
            let record = at.block([
                this.update(at, empty, at.bool(false)),
                this.assign(at, best, at.variable(turn.item)),
                this.assign(at, best_key, at.variable(key)),
            ]);
            statements.push(at.branch(wins, record, at.nil()));
            at.block(statements)
        })?);
        let message = at.string(&format!("{} expected at least one item, got none", form.name));
        let failure = at.fail(ErrorClass::ValueError, message);
        statements.push(at.branch(at.variable(empty), failure, at.variable(best)));
        Some(at.block(statements))
    }

    pub(super) fn count_by(&mut self, form: Form) -> Option<Expression> {
        let at = At(form.span);
        self.tally(form, at.int(0), |count, _| at.primitive(Operation::Add, [count, at.int(1)]))
    }

    pub(super) fn group_by(&mut self, form: Form) -> Option<Expression> {
        let at = At(form.span);
        self.tally(form, empty_list(at), |group, item| {
            at.primitive(Operation::ListAppend, [group, item])
        })
    }

    /// A dict whose entry for each key goes from `start` through `add` with each of its items.
    fn tally(
        &mut self,
        form: Form,
        start: Expression,
        add: impl FnOnce(Expression, Expression) -> Expression,
    ) -> Option<Expression> {
        let at = At(form.span);
        self.accumulate(at, at.primitive(Operation::Dict, []), |this, dict| {
            this.each(form, |this, turn| {
                let mut statements = Vec::new();
                let key = this.temporary(at.key(form.name, turn.value), &mut statements);
                let stored =
                    at.primitive(Operation::DictGet, [at.variable(dict), at.variable(key)]);
                let stored = this.temporary(stored, &mut statements);
                let is_new = at.primitive(Operation::IsNil, [at.variable(stored)]);
                let entry =
                    add(at.branch(is_new, start, at.variable(stored)), at.variable(turn.item));
                let arguments = [at.variable(dict), at.variable(key), entry];
                statements.push(at.primitive(Operation::MapSet, arguments));
                at.block(statements)
            })
        })
    }
}

fn empty_list(at: At) -> Expression {
    at.primitive(Operation::List, [])
}
