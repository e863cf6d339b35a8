//! The grants that each function may need, through all the functions that it names.

use crate::{Callee, ExpressionKind, FunctionId, Program};
use cranelift_entity::SecondaryMap;
use howlframe_operations::Family;

pub fn needed(program: &Program) -> SecondaryMap<FunctionId, Vec<Family>> {
    let mut users = SecondaryMap::<FunctionId, Vec<FunctionId>>::new();
    let mut pending = Vec::new();
    for (id, function) in program.functions.iter() {
        function.body.walk(&mut |expression| match expression.kind {
            ExpressionKind::Primitive { operation, .. } => {
                pending.extend(operation.describe().family.map(|family| (id, family)));
            }
            ExpressionKind::Function(used)
            | ExpressionKind::Lambda(used)
            | ExpressionKind::Call { callee: Callee::Item(used) | Callee::Method(used), .. } => {
                users[used].push(id);
            }
            _ => {}
        });
    }
    let mut needs = SecondaryMap::<FunctionId, Vec<Family>>::new();
    while let Some((id, family)) = pending.pop() {
        if !needs[id].contains(&family) {
            needs[id].push(family);
            pending.extend(users[id].iter().map(|&user| (user, family)));
        }
    }
    needs
}
