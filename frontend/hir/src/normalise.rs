//! Tidies the tree for lowering: `void` functions give nil, and needless blocks are gone.

use crate::build::At;
use crate::notes::Notes;
use crate::{Expression, ExpressionKind, Program};
use howlframe_operations::Kinds;

pub fn normalise(program: &mut Program, notes: &Notes) {
    for (id, function) in program.functions.iter_mut() {
        if notes.is_void(id) {
            discard_returns(&mut function.body);
            discard(&mut function.body);
        }
        flatten(&mut function.body);
    }
}

fn discard_returns(expression: &mut Expression) {
    expression.for_each_child_mut(discard_returns);
    if let ExpressionKind::Return(value) = &mut expression.kind {
        discard(value);
    }
}

/// Keeps the effects of an expression, and makes its value nil.
fn discard(value: &mut Expression) {
    if value.proven.kinds != Kinds::NIL {
        let at = At(value.span);
        *value = at.block([value.take(), at.nil()]).typed(Kinds::NIL.into());
    }
}

/// A block at the end of a block joins it, as their scopes end together: a chain of nested `let`s
/// becomes one block. A block of one statement that binds nothing becomes that statement.
fn flatten(expression: &mut Expression) {
    if let ExpressionKind::Block(statements) = &mut expression.kind {
        while let Some(Expression { kind: ExpressionKind::Block(inner), .. }) =
            statements.last_mut()
            && !inner.is_empty()
        {
            let inner = std::mem::take(inner);
            statements.pop();
            statements.extend(inner);
        }
        match &mut statements[..] {
            [] => *expression = At(expression.span).nil(),
            [only] if !matches!(only.kind, ExpressionKind::Bind(..)) => {
                *expression = only.take();
                return flatten(expression);
            }
            _ => {}
        }
    }
    expression.for_each_child_mut(flatten);
}
