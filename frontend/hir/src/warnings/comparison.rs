//! A comparison whose result does not depend on the values: most often a string against a number.

use super::Context;
use crate::{Expression, ExpressionKind, Type};
use howlframe_operations::{Kinds, Operation};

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
        (Operation::Equal, ..) => {
            let (own, other) = (possible(left), possible(right));
            (other.kinds != Kinds::NEVER && !own.may_fit(other)).then(|| {
                let [own, other] = [own, other].map(|ty| context.program.type_name(ty));
                format!("values of type {own} and {other} are never equal; convert one of them")
            })
        }
        (
            Operation::Less | Operation::Greater,
            ExpressionKind::Variable(own),
            ExpressionKind::Variable(other),
        ) if own == other => Some("both sides are the same variable".to_owned()),
        _ => None,
    }
}

/// Nil fits any hint, so a test for it is never pointless on the word of a hint.
fn possible(operand: &Expression) -> Type {
    if operand.hinted == operand.proven { operand.proven } else { operand.hinted.or_nil() }
}
