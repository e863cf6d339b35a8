//! A form after one that never ends normally, or a clause after a pattern that matches anything.

use super::Context;
use crate::{Case, Expression, ExpressionKind};
use howlframe_operations::Kinds;

pub fn check(context: &mut Context) {
    for (_, function) in context.functions() {
        leaves(context, &function.body);
    }
}

/// Checks a tree, and tells whether every way through it jumps, returns, raises or exits.
fn leaves(context: &mut Context, node: &Expression) -> bool {
    match &node.kind {
        ExpressionKind::Block(statements) => {
            let Some(exit) = statements.iter().position(|statement| leaves(context, statement))
            else {
                return false;
            };
            // What desugaring adds to a block has the block's own span.
            if let Some(next) = statements.get(exit + 1).filter(|next| next.span != node.span) {
                let hint = "the form before it always jumps, returns, raises or exits";
                context.warn(next.span, "this form is never reached", hint);
            }
            true
        }
        ExpressionKind::If { arms, otherwise } => {
            arms.iter().for_each(|arm| _ = leaves(context, &arm.condition));
            all_leave(context, arms.iter().map(|arm| &arm.body), otherwise)
        }
        ExpressionKind::Match { subject, cases, otherwise } => {
            check_cases(context, node, subject, cases, otherwise);
            all_leave(context, cases.iter().map(|case| &case.body), otherwise)
        }
        ExpressionKind::Variable(_) => false,
        _ => {
            node.for_each_child(|child| _ = leaves(context, child));
            node.proven.kinds == Kinds::NEVER
        }
    }
}

fn all_leave<'a>(
    context: &mut Context,
    bodies: impl Iterator<Item = &'a Expression>,
    otherwise: &'a Expression,
) -> bool {
    bodies.chain([otherwise]).filter(|body| !leaves(context, body)).count() == 0
}

fn check_cases(
    context: &mut Context,
    node: &Expression,
    subject: &Expression,
    cases: &[Case],
    otherwise: &Expression,
) {
    for operand in cases.iter().flat_map(|case| &case.patterns).flatten().chain([subject]) {
        leaves(context, operand);
    }
    if let Some(wildcard) = cases.iter().position(|case| case.patterns.iter().any(Option::is_none))
    {
        let next = cases.get(wildcard + 1).map_or(otherwise, |case| &case.body);
        if next.span != node.span {
            let hint = "a pattern before it matches anything; move that clause to the end";
            context.warn(next.span, "this clause is never reached", hint);
        }
    }
}
