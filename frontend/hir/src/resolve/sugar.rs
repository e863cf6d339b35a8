//! Library functions whose operands are not plain arguments. A program's `defun` hides them.

use super::Resolver;
use super::forms::Rule;
use crate::build::At;
use crate::header::type_spelling;
use crate::report::MANY;
use crate::symbols::Item;
use crate::{Callee, Expression, ExpressionKind};
use howlframe_operations::{ErrorClass, Operation};
use howlframe_syntax::{Form, Node};
use std::ops::RangeInclusive;

pub struct Sugar {
    pub name: &'static str,
    operands: &'static str,
    arity: RangeInclusive<usize>,
    rule: Rule,
}

const fn sugar(
    name: &'static str,
    operands: &'static str,
    arity: RangeInclusive<usize>,
    rule: Rule,
) -> Sugar {
    Sugar { name, operands, arity, rule }
}

pub const SUGAR: &[Sugar] = &[
    sugar("append", "variable value", 2..=2, |this, form| this.append(form)),
    sugar("dict", "(key value)…", 0..=MANY, |this, form| this.dict(form)),
    sugar("rec", "key value…", 0..=MANY, |this, form| this.rec(form)),
    sugar("str", "value…", 0..=MANY, |this, form| this.str(form)),
    sugar("min", "a b…", 1..=MANY, |this, form| this.extreme(form, "min_of_two")),
    sugar("max", "a b…", 1..=MANY, |this, form| this.extreme(form, "max_of_two")),
    sugar("range", "[from] to [step]", 1..=3, |this, form| this.range(form)),
    sugar("cli_args", "[index]", 0..=1, |this, form| this.cli_args(form)),
    sugar("parse_json", "[Type] text", 1..=2, |this, form| this.parse_json(form)),
    sugar("map_list", "name items value", 3..=3, |this, form| this.map_list(form)),
    sugar("filter", "name items condition", 3..=3, |this, form| this.filter(form)),
    sugar("all", "name items condition", 3..=3, |this, form| this.quantify(form, true)),
    sugar("any", "name items condition", 3..=3, |this, form| this.quantify(form, false)),
    sugar("reduce", "total start name items value", 5..=5, |this, form| this.reduce(form)),
    sugar("sort_by", "name items key", 3..=3, |this, form| this.sort_by(form)),
    sugar("min_by", "name items key", 3..=3, |this, form| this.best_by(form, Operation::Less)),
    sugar("max_by", "name items key", 3..=3, |this, form| this.best_by(form, Operation::Greater)),
    sugar("count_by", "name items key", 3..=3, |this, form| this.count_by(form)),
    sugar("group_by", "name items key", 3..=3, |this, form| this.group_by(form)),
    sugar("store_open", "name uri", 2..=2, |this, form| this.lone_store_open(form)),
    sugar("spawn", "[(grants entry…)] (lambda () body…)", 1..=2, |this, form| this.spawn(form)),
    sugar(
        "spawn_agent",
        "name [(grants entry…)] (task \"text\" body…)",
        2..=3,
        |this, form| this.spawn_agent(form),
    ),
];

impl Resolver<'_> {
    /// `None` if none of them has that name.
    pub(super) fn sugar(&mut self, form: Form) -> Option<Expression> {
        let Sugar { name, operands, arity, rule } =
            SUGAR.iter().find(|sugar| sugar.name == form.name)?;
        let usage = || format!("({name} {operands})");
        if !self.report.check_arity(form.span, name, arity.clone(), form.operands.len(), usage) {
            return Some(At(form.span).invalid([]));
        }
        Some(rule(self, form).unwrap_or_else(|| self.malformed(form, &usage())))
    }

    fn dict(&mut self, form: Form) -> Option<Expression> {
        let pairs = form.operands.iter().map(|pair| pair.list().filter(|pair| pair.len() == 2));
        let pairs: Vec<_> = pairs.collect::<Option<_>>()?;
        let entries: Vec<_> =
            pairs.into_iter().flatten().map(|node| self.expression(node)).collect();
        Some(At(form.span).primitive(Operation::Dict, entries))
    }

    fn rec(&mut self, form: Form) -> Option<Expression> {
        let (pairs, []) = form.operands.as_chunks() else {
            let message = format!("rec expected pairs of arguments, got {}", form.operands.len());
            let class = ErrorClass::ArityError;
            return Some(self.error(class, form.span, message, "give the last key a value"));
        };
        let entry = |[key, value]: &[Node; 2]| match key.name() {
            Some(name) => [At(key.span).string(name), self.expression(value)],
            None => [self.expression(key), self.expression(value)],
        };
        let entries: Vec<_> = pairs.iter().flat_map(entry).collect();
        Some(At(form.span).primitive(Operation::Dict, entries))
    }

    /// Statements that evaluate all the operands, and an expression that reads each result.
    fn evaluate_all(&mut self, operands: &[Node]) -> (Vec<Expression>, Vec<Expression>) {
        let mut statements = Vec::new();
        let values = self.expressions(operands).into_iter();
        let values = values.map(|value| self.evaluated(value, &mut statements)).collect();
        (statements, values)
    }

    fn str(&mut self, form: Form) -> Option<Expression> {
        let at = At(form.span);
        Some(match form.operands {
            [] => at.string(""),
            [value] => at.text(self.expression(value)),
            operands => {
                let (mut statements, values) = self.evaluate_all(operands);
                let texts = values.into_iter().map(|value| at.text(value)).collect();
                statements.push(at.fold(Operation::Concat, texts));
                at.block(statements)
            }
        })
    }

    /// `min` and `max`. The fold is a sequence of statements, so that the tree stays shallow.
    fn extreme(&mut self, form: Form, of_two: &str) -> Option<Expression> {
        if let [_] | [_, _] = form.operands {
            let name = if form.operands.len() == 1 { form.name } else { of_two };
            let arguments = self.expressions(form.operands);
            return Some(self.helper_call(form, name, Callee::Item, arguments));
        }
        let (mut statements, values) = self.evaluate_all(form.operands);
        let best = values.into_iter().reduce(|best, value| {
            let better = self.helper_call(form, of_two, Callee::Item, [best, value]);
            self.evaluated(better, &mut statements)
        });
        statements.extend(best);
        Some(At(form.span).block(statements))
    }

    fn range(&mut self, form: Form) -> Option<Expression> {
        let bounds = self.range_bounds(form);
        Some(self.helper_call(form, "range", Callee::Item, bounds))
    }

    /// `from`, `to` and `step` of a `range` with one to three operands.
    pub(super) fn range_bounds(&mut self, form: Form) -> [Expression; 3] {
        let at = At(form.span);
        let mut bounds = [at.int(0), at.int(0), at.int(1)];
        let first = usize::from(form.operands.len() == 1);
        for (bound, operand) in bounds[first..].iter_mut().zip(form.operands) {
            *bound = self.expression(operand);
        }
        bounds
    }

    fn cli_args(&mut self, form: Form) -> Option<Expression> {
        let arguments = self.expressions(form.operands);
        Some(match arguments[..] {
            [] => At(form.span).primitive(Operation::Arguments, []),
            _ => self.helper_call(form, "cli_argument", Callee::Item, arguments),
        })
    }

    fn parse_json(&mut self, form: Form) -> Option<Expression> {
        let (text, ty) = form.operands.split_last()?;
        let item = ty.first().and_then(|ty| self.item(type_spelling(ty)?, ty.span));
        let text = self.expression(text);
        let value = self.helper_call(form, "parse_json", Callee::Item, [text]);
        Some(match item {
            Some(Item::Struct(structure)) => {
                self.mention(ty[0].span, structure);
                At(form.span).node(ExpressionKind::Decode { structure, value: Box::new(value) })
            }
            _ => value,
        })
    }
}
