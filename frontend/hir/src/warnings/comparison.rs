//! A comparison whose result does not depend on the values: most often a string against a number.

use super::Context;
use crate::{Expression, ExpressionKind, Literal, Type};
use howlframe_operations::{Kinds, Operation};
use std::cmp::Ordering;

pub fn check(context: &mut Context) {
    for (_, tree) in context.trees() {
        // `!=` is a `not` around an `=`, and both have its span.
        let mut negated = None;
        tree.walk(&mut |node| {
            let ExpressionKind::Primitive { operation, arguments } = &node.kind else { return };
            match (operation, &arguments[..]) {
                (Operation::Not, _) => negated = Some(node.span),
                (_, [left, right]) => {
                    if let Some(hint) = why_false(context, *operation, left, right) {
                        let result = negated == Some(node.span);
                        context.warn(
                            node.span,
                            format!("this comparison is always {result}"),
                            hint,
                        );
                    }
                }
                _ => {}
            }
        });
    }
}

fn why_false(
    context: &Context,
    operation: Operation,
    left: &Expression,
    right: &Expression,
) -> Option<String> {
    match (operation, &left.kind, &right.kind) {
        (_, ExpressionKind::Literal(own), ExpressionKind::Literal(other))
            if order(own, other).is_some_and(|order| is_false(operation, order)) =>
        {
            Some("both sides are literals".to_owned())
        }
        (Operation::Equal, ..) => {
            let (own, other) = (possible(left), possible(right));
            (other.kinds != Kinds::NEVER && !own.may_fit(other)).then(|| {
                let [own, other] = [own, other].map(|ty| context.program.type_name(ty));
                format!("values of type {own} and {other} are never equal; convert one of them")
            })
        }
        (_, ExpressionKind::Variable(own), ExpressionKind::Variable(other))
            if own == other && is_false(operation, Ordering::Equal) =>
        {
            Some("both sides are the same variable".to_owned())
        }
        _ => None,
    }
}

fn order(left: &Literal, right: &Literal) -> Option<Ordering> {
    match (left, right) {
        (Literal::Int(left), Literal::Int(right)) => left.partial_cmp(right),
        (Literal::Float(left), Literal::Float(right)) => left.partial_cmp(right),
        (Literal::String(left), Literal::String(right)) => left.partial_cmp(right),
        _ => None,
    }
}

/// Whether the operation is a comparison that is false for operands in that order.
fn is_false(operation: Operation, order: Ordering) -> bool {
    match operation {
        Operation::Equal => order.is_ne(),
        Operation::Less => order.is_ge(),
        Operation::LessEqual => order.is_gt(),
        Operation::Greater => order.is_le(),
        Operation::GreaterEqual => order.is_lt(),
        _ => false,
    }
}

/// Nil fits any hint, so a test for it is never pointless on the word of a hint.
fn possible(operand: &Expression) -> Type {
    if operand.hinted == operand.proven { operand.proven } else { operand.hinted.or_nil() }
}
