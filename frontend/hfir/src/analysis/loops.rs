//! The natural loops of a reducible graph, each named by its header.

use super::Predecessors;
use crate::{BlockId, table};
use cranelift_entity::PrimaryMap;

pub struct Loops {
    /// For a header, the loop around its own; for any other block, its innermost loop.
    outer: PrimaryMap<BlockId, Option<BlockId>>,
    headers: PrimaryMap<BlockId, bool>,
}

impl Loops {
    pub fn new(predecessors: &Predecessors) -> Self {
        let mut outer: PrimaryMap<_, Option<_>> = table(predecessors.len(), None);
        let mut headers = table(predecessors.len(), false);
        for (header, from) in predecessors.iter().rev() {
            let mut pending: Vec<_> = from.iter().copied().filter(|&from| from >= header).collect();
            headers[header] = !pending.is_empty();
            while let Some(mut block) = pending.pop() {
                while let Some(around) = outer[block] {
                    block = around;
                }
                if block != header {
                    outer[block] = Some(header);
                    pending.extend(&predecessors[block]);
                }
            }
        }
        Self { outer, headers }
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.headers[block]
    }

    /// The loops that hold the block, from the innermost.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let innermost = if self.headers[block] { Some(block) } else { self.outer[block] };
        std::iter::successors(innermost, |&header| self.outer[header])
    }
}
