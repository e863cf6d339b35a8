//! Which values are still needed at the borders of each block. Constants are never live.

use super::{Regions, predecessors};
use crate::{BlockId, Function, ValueId, table};
use cranelift_entity::PrimaryMap;

/// Both lists of a block are sorted. What a handler needs is live throughout its region.
pub struct Liveness {
    live_in: PrimaryMap<BlockId, Vec<ValueId>>,
    live_out: PrimaryMap<BlockId, Vec<ValueId>>,
}

impl Liveness {
    pub fn new(function: &Function, regions: &Regions) -> Self {
        let mut predecessors = predecessors(function);
        let mut homes = table(function.values.len(), Function::ENTRY);
        let mut uses = Vec::new();
        for (id, block) in function.blocks.iter() {
            if let Some(handler) = regions.handler_of(function, id) {
                predecessors[handler].push(id);
            }
            block.definitions().for_each(|value| homes[value] = id);
            let foreign = block.uses().filter(|&value| homes[value] != id);
            uses.extend(
                foreign
                    .filter(|&value| function.constant(value).is_none())
                    .map(|value| (value, id)),
            );
        }
        uses.sort_unstable();

        let empty = table(function.blocks.len(), Vec::new());
        let (mut live_in, mut live_out) = (empty.clone(), empty);
        let mut pending = Vec::new();
        for (value, block) in uses {
            pending.push(block);
            while let Some(block) = pending.pop() {
                if block != homes[value] && add(&mut live_in[block], value) {
                    let from = predecessors[block].iter();
                    pending.extend(from.filter(|&&from| add(&mut live_out[from], value)));
                }
            }
        }
        Self { live_in, live_out }
    }

    /// Without the block's own parameters.
    pub fn live_in(&self, block: BlockId) -> &[ValueId] {
        &self.live_in[block]
    }

    /// Without the values that only the terminator uses.
    pub fn live_out(&self, block: BlockId) -> &[ValueId] {
        &self.live_out[block]
    }

    pub fn is_live_in(&self, block: BlockId, value: ValueId) -> bool {
        self.live_in[block].binary_search(&value).is_ok()
    }
}

/// Values arrive in order, so one that is in the list already is its last.
fn add(list: &mut Vec<ValueId>, value: ValueId) -> bool {
    let new = list.last() != Some(&value);
    if new {
        list.push(value);
    }
    new
}
