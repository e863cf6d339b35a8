//! The dominator tree. Blocks are in topological order but for loops, so one pass finds it.

use super::Predecessors;
use crate::{BlockId, Function, table};
use cranelift_entity::PrimaryMap;

pub struct Dominators {
    parents: PrimaryMap<BlockId, BlockId>,
    /// The tree in preorder: a block dominates the `sizes[block]` numbers that start at its own.
    numbers: PrimaryMap<BlockId, u32>,
    sizes: PrimaryMap<BlockId, u32>,
}

impl Dominators {
    /// A block without predecessors counts as a child of the entry.
    pub fn new(predecessors: &Predecessors) -> Self {
        let mut parents = table(predecessors.len(), Function::ENTRY);
        for (block, from) in predecessors.iter() {
            // From the last, so that a chain of arms is climbed once and not once for each arm.
            let forward = from.iter().rev().copied().filter(|&from| from < block);
            let common = forward.reduce(|mut left, mut right| {
                while left != right {
                    let later = if left > right { &mut left } else { &mut right };
                    *later = parents[*later];
                }
                left
            });
            parents[block] = common.unwrap_or(Function::ENTRY);
        }
        let mut sizes = table(parents.len(), 1);
        for (block, &parent) in parents.iter().skip(1).rev() {
            sizes[parent] += sizes[block];
        }
        let mut numbers = table(parents.len(), 0);
        let mut unused: PrimaryMap<BlockId, u32> = table(parents.len(), 1);
        for (block, &parent) in parents.iter().skip(1) {
            numbers[block] = numbers[parent] + unused[parent];
            unused[parent] += sizes[block];
        }
        Self { parents, numbers, sizes }
    }

    pub fn parent(&self, block: BlockId) -> BlockId {
        self.parents[block]
    }

    /// How many blocks this one dominates, itself included.
    pub fn size(&self, block: BlockId) -> u32 {
        self.sizes[block]
    }

    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        self.numbers[below].wrapping_sub(self.numbers[above]) < self.sizes[above]
    }
}
