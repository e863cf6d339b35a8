//! Inlines the library's small functions, which specialisation has often cut to one operation.
//! The program's own functions stay whole, so that generated code keeps their names.

use super::simplify::simplify;
use crate::analysis::CallGraph;
use crate::{Block, BlockId, Edge, Function, FunctionId, Instruction, InstructionKind, Program};
use crate::{Terminator, Value, ValueId, table};
use cranelift_entity::{EntityRef, PrimaryMap};
use smallvec::smallvec;

/// Counted in instructions and blocks.
const MAX_SIZE: usize = 20;

pub(super) fn inline_library(program: &mut Program) {
    let mut small: PrimaryMap<FunctionId, bool> = table(program.functions.len(), false);
    let graph = CallGraph::new(program);
    let library =
        graph.bottom_up().filter(|&id| program.functions[id].is_library()).collect::<Vec<_>>();
    for id in library.into_iter().chain(program.functions.keys()) {
        let inlined = |instruction: &Instruction| match instruction.kind {
            InstructionKind::Call(callee) if small[callee] => Some(callee),
            _ => None,
        };
        if program.functions[id].instructions().any(|instruction| inlined(instruction).is_some()) {
            let mut function = program.functions[id].clone();
            expand(&mut function, |instruction| {
                inlined(instruction).map(|id| &program.functions[id])
            });
            simplify(&mut function);
            program.functions[id] = function;
        }
        small[id] = is_small(&program.functions[id]);
    }
    super::merge::remove_unused_functions(program);
}

/// One that never returns builds an error message, which is better kept out of line.
fn is_small(function: &Function) -> bool {
    let returns =
        function.blocks.values().any(|block| matches!(block.terminator, Terminator::Return(_)));
    let size = function.blocks.len() + function.instructions().count();
    function.is_library() && !function.checks_depth() && returns && size <= MAX_SIZE
}

/// Replaces each call that `callee_of` names by the callee's blocks, keeping the blocks in order.
fn expand<'a>(function: &mut Function, callee_of: impl Fn(&Instruction) -> Option<&'a Function>) {
    let old = std::mem::take(&mut function.blocks);
    let mut next = 0;
    let starts = old.values().map(|block| {
        let start = BlockId::new(next);
        next += 1 + block
            .instructions
            .iter()
            .filter_map(&callee_of)
            .map(|each| each.blocks.len() + 1)
            .sum::<usize>();
        start
    });
    let starts: PrimaryMap<BlockId, BlockId> = starts.collect();
    for (_, Block { parameters, instructions, mut terminator }) in old {
        let mut current = Block { parameters, ..Block::default() };
        for instruction in instructions {
            let Some(callee) = callee_of(&instruction) else {
                current.instructions.push(instruction);
                continue;
            };
            let target = BlockId::new(function.blocks.len() + 1);
            current.terminator =
                Terminator::Jump(Edge { target, arguments: instruction.operands.clone() });
            function.blocks.push(current);
            copy_body(function, callee, &instruction);
            current = Block { parameters: vec![instruction.result], ..Block::default() };
        }
        terminator.edges_mut().iter_mut().for_each(|edge| edge.target = starts[edge.target]);
        function.blocks.push(Block { terminator, ..current });
    }
}

/// Appends the callee's blocks. Its returns jump to the block that comes after them.
fn copy_body(function: &mut Function, callee: &Function, call: &Instruction) {
    let (first_value, first_block) = (function.values.len(), function.blocks.len());
    for value in callee.values.values() {
        function.values.push(Value { name: None, ..value.clone() });
    }
    let shift = |value: ValueId| ValueId::new(first_value + value.index());
    for mut block in callee.blocks.values().cloned() {
        block.replace_uses(shift);
        block.parameters.iter_mut().for_each(|parameter| *parameter = shift(*parameter));
        for instruction in &mut block.instructions {
            (instruction.result, instruction.site) = (shift(instruction.result), call.site);
        }
        for edge in block.terminator.edges_mut() {
            edge.target = BlockId::new(first_block + edge.target.index());
        }
        if let Terminator::Return(value) = block.terminator {
            let target = BlockId::new(first_block + callee.blocks.len());
            block.terminator = Terminator::Jump(Edge { target, arguments: smallvec![value] });
        }
        function.blocks.push(block);
    }
}
