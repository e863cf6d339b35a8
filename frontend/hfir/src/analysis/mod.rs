//! Facts about HFIR that passes and backends share. None of them changes the program.

mod calls;
mod dominators;
pub(crate) mod effects;
mod liveness;
mod loops;
mod moves;
mod ownership;
mod regions;
mod variables;

pub use calls::{CallGraph, only_offered};
pub use dominators::Dominators;
pub use liveness::Liveness;
pub use loops::Loops;
pub use moves::sequence_moves;
pub use ownership::{BlockOwnership, Events, Ownership};
pub use regions::Regions;
pub use variables::{Variable, VariableId, Variables};

use crate::{BlockId, Function, ValueId, table};
use cranelift_entity::PrimaryMap;

/// For each block, the source of every edge into it, in block order.
pub type Predecessors = PrimaryMap<BlockId, Vec<BlockId>>;

pub fn predecessors(function: &Function) -> Predecessors {
    let mut predecessors: Predecessors = table(function.blocks.len(), Vec::new());
    for (id, block) in function.blocks.iter() {
        block.terminator.edges().iter().for_each(|edge| predecessors[edge.target].push(id));
    }
    predecessors
}

/// How often each value is used.
pub fn use_counts(function: &Function) -> PrimaryMap<ValueId, u32> {
    let mut counts = table(function.values.len(), 0);
    function.blocks.values().flat_map(|block| block.uses()).for_each(|value| counts[value] += 1);
    counts
}
