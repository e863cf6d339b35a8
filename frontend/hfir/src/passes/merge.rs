//! Merges the instances of a function that came out the same, and drops functions that nothing calls.

use crate::{Function, FunctionId, InstructionKind, Program, table};
use cranelift_entity::{EntityRef, PrimaryMap};
use foldhash::HashMap;

fn callees(function: &mut Function) -> impl Iterator<Item = &mut FunctionId> {
    let instructions = function.blocks.values_mut().flat_map(|block| &mut block.instructions);
    instructions.filter_map(|instruction| match &mut instruction.kind {
        InstructionKind::Call(callee) | InstructionKind::MakeClosure(callee) => Some(callee),
        _ => None,
    })
}

/// Functions that differ only in whom they call start out as twins, and are parted until the
/// callees of twins are twins.
pub(super) fn merge_twins(program: &mut Program) {
    let blank = |callee: &mut FunctionId| std::mem::replace(callee, FunctionId::new(0));
    let calls: PrimaryMap<FunctionId, Vec<_>> =
        program.functions.values_mut().map(|each| callees(each).map(blank).collect()).collect();
    let mut distinct = HashMap::<_, Vec<FunctionId>>::default();
    let leaders = program.functions.iter().map(|(id, function)| {
        let known =
            distinct.entry((&function.name, function.site, function.values.len())).or_default();
        known.iter().copied().find(|&other| program.functions[other] == *function).unwrap_or_else(
            || {
                known.push(id);
                id
            },
        )
    });
    let mut leaders: PrimaryMap<FunctionId, FunctionId> = leaders.collect();
    loop {
        let called = |id: FunctionId| calls[id].iter().map(|&callee| leaders[callee]);
        let parted =
            leaders.iter().filter(|&(id, &leader)| id != leader && !called(id).eq(called(leader)));
        let mut groups = HashMap::default();
        let parted = parted.map(|(id, &leader)| {
            (id, *groups.entry((leader, called(id).collect::<Vec<_>>())).or_insert(id))
        });
        let parted: Vec<_> = parted.collect();
        if parted.is_empty() {
            break;
        }
        parted.into_iter().for_each(|(id, leader)| leaders[id] = leader);
    }
    for (id, function) in program.functions.iter_mut() {
        callees(function)
            .zip(&calls[id])
            .for_each(|(callee, &original)| *callee = leaders[original]);
    }
    remove_unused_functions(program);
}

/// What is left is in the order in which a walk from `main` finds it.
pub(super) fn remove_unused_functions(program: &mut Program) {
    let old = std::mem::take(&mut program.functions).into_iter();
    let mut old: PrimaryMap<FunctionId, _> = old.map(|each| Some(each.1)).collect();
    let mut ids: PrimaryMap<FunctionId, Option<FunctionId>> = table(old.len(), None);
    let mut order = PrimaryMap::new();
    let mut rename =
        |order: &mut PrimaryMap<_, _>, id| *ids[id].get_or_insert_with(|| order.push(id));
    program.main = rename(&mut order, program.main);
    while let Some(mut function) =
        order.get(program.functions.next_key()).and_then(|&id| old[id].take())
    {
        callees(&mut function).for_each(|callee| *callee = rename(&mut order, *callee));
        program.functions.push(function);
    }
}
