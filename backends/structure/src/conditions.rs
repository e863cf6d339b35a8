//! Finds `&&` and `||` again in the branches that they were lowered to.

use crate::Expression;
use crate::fold::{Exit, Nodes, Way};
use cranelift_entity::PrimaryMap;
use howlframe_hfir::{BlockId, table};

/// A longer chain goes on as further branches.
const MAX_TESTS: u32 = 12;

/// A branch to a block that only branches, and that shares the first branch's other target, becomes
/// one branch. The absorbed block is left closed, with nothing leading to it.
pub(crate) fn merge_conditions(nodes: &mut Nodes) {
    let mut entries: PrimaryMap<BlockId, u32> = table(nodes.len(), 0);
    nodes.values().flat_map(|node| node.exit.targets()).for_each(|target| entries[target] += 1);
    let mut tests: PrimaryMap<BlockId, u32> = table(nodes.len(), 1);
    for id in nodes.keys().rev() {
        while let Some((side, inner_side)) = absorbable(nodes, id, |inner| {
            entries[inner] == 1 && tests[id] + tests[inner] <= MAX_TESTS
        }) {
            let Exit::Branch(first, ways) = std::mem::replace(&mut nodes[id].exit, Exit::Closed)
            else {
                break;
            };
            let inner = ways[side].target;
            let Exit::Branch(second, inner_ways) =
                std::mem::replace(&mut nodes[inner].exit, Exit::Closed)
            else {
                break;
            };
            entries[ways[1 - side].target] -= 1;
            tests[id] += tests[inner];
            // The shared target is taken when `first` is `side == 1`, or `second` is `inner_side == 0`.
            let first = if side == inner_side { first.negated() } else { first };
            let condition =
                Expression::Logical { all: inner_side == 1, operands: Box::new([first, second]) };
            nodes[id].exit = Exit::Branch(condition, inner_ways);
        }
    }
}

/// The side of the block's branch that leads to a block to absorb, and the side of that block's
/// branch that leads to the shared target.
fn absorbable(
    nodes: &Nodes,
    id: BlockId,
    allowed: impl Fn(BlockId) -> bool,
) -> Option<(usize, usize)> {
    let bare = |way: &Way| way.moves.is_empty();
    let Exit::Branch(_, ways) = &nodes[id].exit else { return None };
    (0..2).filter(|_| ways.iter().all(bare)).find_map(|side| {
        let inner = ways[side].target;
        let Exit::Branch(_, inner_ways) = &nodes[inner].exit else { return None };
        let shared =
            inner_ways.iter().position(|way| bare(way) && way.target == ways[1 - side].target)?;
        (inner > id && allowed(inner) && nodes[inner].statements.is_empty())
            .then_some((side, shared))
    })
}
