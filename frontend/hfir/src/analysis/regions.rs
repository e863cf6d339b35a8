//! Which protected region each block is in. A region is named by the block that ends in its guard.

use crate::{BlockId, Function, Terminator, table};
use cranelift_entity::PrimaryMap;

pub struct Regions {
    guards: PrimaryMap<BlockId, Option<BlockId>>,
    exits: PrimaryMap<BlockId, Option<BlockId>>,
}

impl Regions {
    pub fn new(function: &Function) -> Self {
        let none = table(function.blocks.len(), None);
        let mut regions = Self { guards: none.clone(), exits: none };
        for (id, block) in function.blocks.iter() {
            let edges = block.terminator.edges().iter().enumerate();
            for (index, edge) in edges.filter(|(_, edge)| edge.target > id) {
                regions.guards[edge.target] = regions.guard_along(function, id, index);
            }
            if let (Terminator::Leave(edge), Some(guard)) = (&block.terminator, regions.guards[id])
            {
                regions.exits[guard] = Some(edge.target);
            }
        }
        regions
    }

    /// The innermost region that holds the block.
    pub fn guard_of(&self, block: BlockId) -> Option<BlockId> {
        self.guards[block]
    }

    /// Where the region's `leave`s go, if it has any.
    pub fn exit_of(&self, guard: BlockId) -> Option<BlockId> {
        self.exits[guard]
    }

    /// Where an error in the block goes.
    pub fn handler_of(&self, function: &Function, block: BlockId) -> Option<BlockId> {
        self.guards[block].map(|guard| function.blocks[guard].terminator.edges()[1].target)
    }

    /// The region in force after the block's edge number `index`.
    pub(crate) fn guard_along(
        &self,
        function: &Function,
        block: BlockId,
        index: usize,
    ) -> Option<BlockId> {
        match function.blocks[block].terminator {
            Terminator::Guard(_) if index == 0 => Some(block),
            Terminator::Leave(_) => self.guards[block].and_then(|guard| self.guards[guard]),
            _ => self.guards[block],
        }
    }
}
