//! A `let` variable, or a private `defun` or constant, that nothing reads.

use super::Context;
use crate::notes::Named;
use crate::{Callee, ExpressionKind};
use foldhash::HashSet;

pub fn check(context: &mut Context) {
    let mut used = HashSet::default();
    for (owner, tree) in context.trees() {
        tree.walk(&mut |node| {
            used.extend(match node.kind {
                ExpressionKind::Variable(variable) => Some(Named::Variable(variable)),
                ExpressionKind::Constant(constant) => Some(Named::Constant(constant)),
                ExpressionKind::Function(id)
                | ExpressionKind::Call { callee: Callee::Item(id) | Callee::Method(id), .. } => {
                    (Some(id) != owner).then_some(Named::Function(id))
                }
                _ => None,
            });
        });
    }
    let program = context.program;
    for &(named, span) in context.notes.private.iter().filter(|(named, _)| !used.contains(named)) {
        let (what, name) = match named {
            Named::Variable(variable) => ("variable", &program.variables[variable].name),
            Named::Function(function) => ("function", &program.functions[function].name),
            Named::Constant(constant) => ("constant", &program.constants[constant].name),
        };
        if !name.starts_with('_') {
            let hint = format!("remove it, or call it `_{name}` to say that this is meant");
            context.warn(span, format!("the {what} `{name}` is never used"), hint);
        }
    }
}
