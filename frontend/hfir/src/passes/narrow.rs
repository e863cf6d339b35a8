//! Gives a value a new name on each side of a test of its kind, so that inference, which has one
//! type for each name, learns what the test showed.

use super::infer::tested_kinds;
use crate::analysis::{Dominators, predecessors};
use crate::{
    Block, BlockId, Edge, Function, Instruction, InstructionKind, Terminator, Type, ValueId, table,
};
use cranelift_entity::PrimaryMap;
use foldhash::HashMap;
use howlframe_operations::{Kinds, Operation};
use smallvec::smallvec;

/// A use looks at this many of the latest tests of its value.
const MAX_TESTS: usize = 8;

pub(super) fn narrow(function: &mut Function) {
    let Some(openings) = split_tested_edges(function) else { return };
    let dominators = Dominators::new(&predecessors(function));
    let mut names = HashMap::<ValueId, Vec<(BlockId, ValueId)>>::default();
    for (id, block) in function.blocks.iter_mut() {
        let name_here = |names: &HashMap<_, Vec<(_, _)>>, value| {
            let mut latest = names.get(&value).into_iter().flatten().rev().take(MAX_TESTS);
            latest.find(|name| dominators.dominates(name.0, id)).map_or(value, |name| name.1)
        };
        if openings[id] {
            let Instruction { result, ref operands, .. } = block.instructions[0];
            let (tested, outer) = (operands[0], name_here(&names, operands[0]));
            names.entry(tested).or_default().push((id, result));
            block.replace_uses(|value| name_here(&names, value));
            block.instructions[0].operands[0] = outer;
        } else {
            block.replace_uses(|value| name_here(&names, value));
        }
    }
}

/// The value that the block's branch tests, and the kinds for which it takes its first edge.
fn test(function: &Function, block: &Block) -> Option<(ValueId, Kinds)> {
    let last = block.instructions.last()?;
    let Terminator::Branch(condition, _) = block.terminator else { return None };
    let kinds = match last.kind {
        InstructionKind::Primitive(Operation::IsNil) => Kinds::NIL,
        InstructionKind::Primitive(Operation::HasKind) => tested_kinds(function, last)?,
        InstructionKind::Primitive(Operation::Equal)
            if function.ty(last.operands[1]) == Type::NIL =>
        {
            Kinds::NIL
        }
        _ => return None,
    };
    (last.result == condition && function.constant(last.operands[0]).is_none())
        .then_some((last.operands[0], kinds))
}

/// Puts a block with one cast on each edge out of a test, and tells which blocks those are.
fn split_tested_edges(function: &mut Function) -> Option<PrimaryMap<BlockId, bool>> {
    let count = function.blocks.len();
    // Each new block goes just before its target, or at the end of its loop, to keep the order.
    let mut order: Vec<_> = function.blocks.keys().map(|id| ((id, 1), id)).collect();
    for id in function.blocks.keys() {
        let Some((value, kinds)) = test(function, &function.blocks[id]) else { continue };
        let site = function.blocks[id].instructions.last()?.site;
        for (side, kinds) in [kinds, Kinds::ANY - kinds].into_iter().enumerate() {
            let result = function.new_value(Type::of(kinds));
            function.values[result].name = function.values[value].name.clone();
            let opening = Edge::to(function.blocks.next_key());
            let edge =
                std::mem::replace(&mut function.blocks[id].terminator.edges_mut()[side], opening);
            order.push((
                if edge.target > id { (edge.target, 0) } else { (id, 2) },
                function.blocks.next_key(),
            ));
            let cast = Instruction {
                result,
                kind: InstructionKind::Cast,
                operands: smallvec![value],
                site,
            };
            function.blocks.push(Block {
                parameters: Vec::new(),
                instructions: vec![cast],
                terminator: Terminator::Jump(edge),
            });
        }
    }
    if order.len() == count {
        return None;
    }
    order.sort_unstable();
    let mut old = std::mem::take(&mut function.blocks);
    let mut renamed = table(old.len(), Function::ENTRY);
    order
        .iter()
        .for_each(|&(_, id)| renamed[id] = function.blocks.push(std::mem::take(&mut old[id])));
    let edges = function.blocks.values_mut().flat_map(|block| block.terminator.edges_mut());
    edges.for_each(|edge| edge.target = renamed[edge.target]);
    Some(order.iter().map(|(_, id)| id.as_u32() as usize >= count).collect())
}
