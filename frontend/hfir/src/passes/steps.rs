//! Adds the steps without which a program could run on for ever, or as good as. Lowered code has
//! nearly all of them already; HFIR from elsewhere may have none.

use super::meter::open_with;
use crate::analysis::{CallGraph, predecessors};
use crate::{BlockId, Function, FunctionId, InstructionKind, Program, table};
use cranelift_entity::PrimaryMap;
use howlframe_operations::Operation;

const STEP: InstructionKind = InstructionKind::Primitive(Operation::Step);

/// Without a loop or a recursion, sixty functions that each call the next twice never end.
const MAX_FREE_CALLS: u32 = 1000;

pub(super) fn add_missing_steps(program: &mut Program) {
    let free_calls = free_calls(program);
    for (id, function) in program.functions.iter_mut() {
        free_loops(function).into_iter().for_each(|header| open_with(function, header, STEP));
        if id != program.main && free_calls[id] == 0 && !function.opens_with_step() {
            open_with(function, Function::ENTRY, STEP);
        }
    }
}

/// For a function that costs no step, how many such calls one call of it can come to.
/// For every other function, 0.
fn free_calls(program: &Program) -> PrimaryMap<FunctionId, u32> {
    let mut counts = table(program.functions.len(), 0);
    for id in
        CallGraph::new(program).bottom_up().filter(|&id| !program.functions[id].opens_with_step())
    {
        let calls =
            program.functions[id].instructions().map(|instruction| match instruction.kind {
                InstructionKind::Call(callee) => counts[callee],
                InstructionKind::CallClosure => MAX_FREE_CALLS,
                InstructionKind::Primitive(it) if it.describe().starts => MAX_FREE_CALLS,
                _ => 0,
            });
        let count = calls.fold(1, u32::saturating_add);
        counts[id] = if count <= MAX_FREE_CALLS { count } else { 0 };
    }
    counts
}

/// The headers of the loops that can turn without a step.
fn free_loops(function: &Function) -> Vec<BlockId> {
    let predecessors = predecessors(function);
    // For each block, the earliest one from whose start its end is reached with no step.
    let mut free_since: PrimaryMap<BlockId, Option<BlockId>> = PrimaryMap::new();
    for (id, block) in function.blocks.iter() {
        let earlier = predecessors[id].iter().filter_map(|&from| *free_since.get(from)?).min();
        let is_free = block.instructions.iter().all(|instruction| instruction.kind != STEP);
        free_since.push(is_free.then_some(earlier.unwrap_or(id)));
    }
    let closes = |header, from| from >= header && free_since[from].is_some_and(|at| at <= header);
    predecessors
        .keys()
        .filter(|&id| predecessors[id].iter().any(|&from| closes(id, from)))
        .collect()
}
