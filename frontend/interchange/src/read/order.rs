//! Puts a function's blocks in an order where only the edges that close a loop lead backwards, and
//! refuses a graph that has no such order.

use super::declarations::Ids;
use crate::document::{Block, Function};
use crate::{Result, require};
use cranelift_entity::{EntityRef, PrimaryMap};
use howlframe_hfir::analysis::{Dominators, Predecessors};
use howlframe_hfir::{BlockId, table};

pub struct Order<'a> {
    pub blocks: PrimaryMap<BlockId, &'a Block>,
    pub ids: Ids<'a, BlockId>,
    pub dominators: Dominators,
}

/// For each block as it is written, the targets of its edges.
type Successors = PrimaryMap<BlockId, Vec<BlockId>>;

impl<'a> Order<'a> {
    pub fn new(function: &'a Function) -> Result<Self> {
        let written: PrimaryMap<BlockId, _> = function.blocks.iter().collect();
        let ids = Ids::in_order("block", function.blocks.iter().map(|block| &block.id))?;
        let targets = |block: &Block| {
            let edges = block.terminator.edges.exactly("edge", block.terminator.op.roles()[1])?;
            edges.iter().map(|edge| ids.get(&edge.to)).collect::<Result<Vec<_>>>()
        };
        let successors = written.values().map(|block| {
            targets(block).map_err(|why| why.within(format_args!("block `{}`", block.id)))
        });
        let successors: Successors = successors.collect::<Result<_>>()?;
        let entry = ids.get(&function.entry)?;
        let is_plain = written[entry].parameters.is_empty()
            && !successors.values().flatten().any(|&target| target == entry);
        require!(is_plain, "the entry block has parameters, or an edge leads to it");

        let mut order = reverse_postorder(&successors, entry);
        let mut positions = table(written.len(), None);
        order.iter().enumerate().for_each(|(index, &id)| positions[id] = Some(BlockId::new(index)));
        for (id, block) in written.iter() {
            require!(positions[id].is_some(), "no path leads to the block `{}`", block.id);
        }
        // The order of a lowered program is that of its source, which generated code follows.
        let agrees = |(from, targets): (BlockId, &Vec<BlockId>)| {
            targets.iter().all(|&to| (from < to) == (positions[from] < positions[to]))
        };
        if successors.iter().all(agrees) {
            order = written.keys().collect();
        }

        let blocks: PrimaryMap<BlockId, _> = order.iter().map(|&id| written[id]).collect();
        let ids = Ids::in_order("block", blocks.values().map(|block| &block.id))?;
        let mut predecessors: Predecessors = table(blocks.len(), Vec::new());
        for (from, &id) in blocks.keys().zip(&order) {
            for &target in &successors[id] {
                predecessors[ids.get(&written[target].id)?].push(from);
            }
        }
        let dominators = Dominators::new(&predecessors);
        for (to, sources) in predecessors.iter() {
            for &from in sources.iter().filter(|&&from| from >= to) {
                require!(
                    dominators.dominates(to, from),
                    "the graph is irreducible: the loop through `{}` and `{}` has two ways in",
                    blocks[to].id,
                    blocks[from].id
                );
            }
        }
        Ok(Self { blocks, ids, dominators })
    }
}

/// Goes down a block's last edge first, so that `then` comes out before `else`.
fn reverse_postorder(successors: &Successors, entry: BlockId) -> Vec<BlockId> {
    let mut seen = table(successors.len(), false);
    let (mut path, mut finished) = (vec![(entry, successors[entry].iter())], Vec::new());
    while let Some((block, targets)) = path.last_mut() {
        match targets.rfind(|&&target| !seen[target]) {
            Some(&target) => {
                seen[target] = true;
                path.push((target, successors[target].iter()));
            }
            None => {
                finished.push(*block);
                path.pop();
            }
        }
    }
    finished.reverse();
    finished
}
