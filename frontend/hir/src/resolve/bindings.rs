//! Forms that bind and assign variables.

use super::Resolver;
use crate::build::At;
use crate::header::Name;
use crate::notes::Named;
use crate::symbols::Item;
use crate::{Callee, Expression, ExpressionKind, VariableId};
use howlframe_operations::{ErrorClass, Kinds, Operation};
use howlframe_syntax::{Form, Node, NodeKind};

/// What stands before a value in `let`.
enum Target {
    One(Name),
    /// The items of a sequence.
    Several(Vec<Name>),
}

/// The pairs in the first operand of `let`.
fn pairs(bindings: &Node) -> Option<Vec<(Target, &Node)>> {
    let (pairs, []) = bindings.list()?.as_chunks() else { return None };
    let target = |node: &Node| match node.list() {
        Some(names) => names.iter().map(Name::of).collect::<Option<_>>().map(Target::Several),
        None => Name::of(node).map(Target::One),
    };
    pairs.iter().map(|[node, value]| Some((target(node)?, value))).collect()
}

impl Resolver<'_> {
    pub(super) fn let_form(&mut self, form: Form) -> Option<Expression> {
        let (bindings, body) = form.operands.split_first()?;
        let (at, pairs) = (At(form.span), pairs(bindings)?);
        Some(self.scoped(|this| {
            let mut statements = Vec::with_capacity(pairs.len() + body.len());
            this.bind_pairs(at, &pairs, &mut statements);
            this.statements(body, form.span, &mut statements);
            at.block(statements)
        }))
    }

    /// Tells whether the node is a `let` without a body or a `store_open`, and if so binds its names
    /// in the scope of the body around it.
    pub(super) fn binding_form(&mut self, node: &Node, statements: &mut Vec<Expression>) -> bool {
        match node.form() {
            Some(Form { name: "let", operands: [bindings], span }) => pairs(bindings)
                .inspect(|pairs| self.bind_pairs(At(span), pairs, statements))
                .is_some(),
            Some(form @ Form { name: "store_open", .. }) if !self.is_hidden(form) => {
                self.store_open(form).map(|binding| statements.push(binding)).is_some()
            }
            _ => false,
        }
    }

    /// A `store_open` that is not one of a body's forms, so that nothing can see its name.
    pub(super) fn lone_store_open(&mut self, form: Form) -> Option<Expression> {
        let (at, binding) = (At(form.span), self.scoped(|this| this.store_open(form))?);
        Some(at.block([binding, at.nil()]))
    }

    fn store_open(&mut self, form: Form) -> Option<Expression> {
        let [name, uri] = form.operands else { return None };
        let (name, uri) = (Name::of(name)?, self.expression(uri));
        let store = self.helper_call(form, "store_open", Callee::Item, [uri]);
        Some(At(form.span).bind(self.declare(&name), store))
    }

    fn bind_pairs(&mut self, at: At, pairs: &[(Target, &Node)], statements: &mut Vec<Expression>) {
        for (target, value) in pairs {
            let value = self.expression(value);
            match target {
                Target::One(name) => statements.push(self.bind(at, name, value)),
                Target::Several(names) => self.take_apart(at, names, value, statements),
            }
        }
    }

    fn bind(&mut self, at: At, name: &Name, value: Expression) -> Expression {
        let variable = self.declare(name);
        if !self.in_library() {
            self.notes.private.push((Named::Variable(variable), name.span));
        }
        at.bind(variable, value)
    }

    fn take_apart(
        &mut self,
        at: At,
        names: &[Name],
        value: Expression,
        statements: &mut Vec<Expression>,
    ) {
        let items = self.temporary(at.expect("let", Kinds::SEQUENCE, value), statements);
        let length = || at.primitive(Operation::ListLen, [at.variable(items)]);
        let expected =
            at.string(&format!("let expected a sequence of length {}, got ", names.len()));
        let message = at.primitive(Operation::Concat, [expected, at.text(length())]);
        let fits = at.primitive(Operation::Equal, [length(), at.int(names.len() as i64)]);
        statements.push(at.branch(fits, at.nil(), at.fail(ErrorClass::ValueError, message)));
        for (name, index) in names.iter().zip(0..) {
            let item = at.primitive(Operation::ListGet, [at.variable(items), at.int(index)]);
            statements.push(self.bind(at, name, item));
        }
    }

    pub(super) fn set(&mut self, form: Form) -> Option<Expression> {
        let (at, [target, value]) = (At(form.span), form.operands) else { return None };
        if let NodeKind::Path(path) = &target.kind {
            let (owner, name) = path.rsplit_once('.')?;
            let receiver = Box::new(self.path(owner, target.span));
            let value = Box::new(self.expression(value));
            return Some(at.node(ExpressionKind::SetField { receiver, name: name.into(), value }));
        }
        let (name, value) = (Name::of(target)?, self.expression(value));
        Some(match self.assignable(&name) {
            Some(variable) => self.assign(at, variable, value),
            None => at.invalid([value]),
        })
    }

    /// `inc` and `dec`.
    pub(super) fn step(&mut self, form: Form, operation: Operation) -> Option<Expression> {
        let (at, [target]) = (At(form.span), form.operands) else { return None };
        Some(match self.assignable(&Name::of(target)?) {
            Some(variable) => {
                let value =
                    at.primitive(operation, [At(target.span).variable(variable), at.int(1)]);
                self.update(at, variable, value)
            }
            None => at.invalid([]),
        })
    }

    /// The value comes first, since evaluating it may change the variable.
    pub(super) fn append(&mut self, form: Form) -> Option<Expression> {
        let (at, [target, value]) = (At(form.span), form.operands) else { return None };
        let (name, value) = (Name::of(target)?, self.expression(value));
        let Some(variable) = self.assignable(&name) else { return Some(at.invalid([value])) };
        let mut statements = Vec::new();
        let value = self.evaluated(value, &mut statements);
        let longer = at.primitive(Operation::Append, [At(name.span).variable(variable), value]);
        statements.push(self.assign(at, variable, longer));
        Some(at.block(statements))
    }

    /// The variable of that name. Anything else is reported.
    fn assignable(&mut self, Name { text, span }: &Name) -> Option<VariableId> {
        self.variable(text, *span).or_else(|| {
            match self.item(text, *span) {
                None => _ = self.unknown_variable(text, *span),
                Some(Item::Invalid) => {}
                Some(_) => self.report.error(
                    ErrorClass::NameError,
                    *span,
                    format!("`{text}` is declared, and cannot be assigned"),
                    "bind a variable with `let`, and assign that",
                ),
            }
            None
        })
    }
}
