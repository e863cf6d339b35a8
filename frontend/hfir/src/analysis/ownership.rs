//! Places every retain, move and release for a host that counts references.
//!
//! Each live value owns one reference. A use that keeps the value takes that reference if the value
//! ends there (a move), and a new one otherwise (a retain). A value that ends in any other way is
//! released. A function owns its parameters and hands over its result.

use super::{Liveness, Regions};
use crate::{BlockId, Function, Terminator, ValueId, table};
use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;

pub struct Ownership {
    blocks: PrimaryMap<BlockId, BlockOwnership>,
}

#[derive(Clone, Default)]
pub struct BlockOwnership {
    /// Unused parameters. In a handler: whatever its region may have held when the error came.
    pub on_entry: Vec<ValueId>,
    pub instructions: Vec<Events>,
    pub edges: Vec<Events>,
}

/// What happens at one instruction or edge. A kept operand that is not moved is retained.
#[derive(Clone, Default)]
pub struct Events {
    /// Sorted.
    moved: SmallVec<[ValueId; 4]>,
    /// Released afterwards.
    pub releases: SmallVec<[ValueId; 4]>,
}

impl Events {
    pub fn moves(&self, value: ValueId) -> bool {
        self.moved.binary_search(&value).is_ok()
    }

    /// `ending` holds each use of a value that ends here, with whether that use keeps it.
    fn new(ending: &mut [(ValueId, bool)]) -> Self {
        let mut events = Self::default();
        ending.sort_unstable();
        for uses in ending.chunk_by(|left, right| left.0 == right.0) {
            match *uses {
                [(value, true)] => events.moved.push(value),
                _ => events.releases.push(uses[0].0),
            }
        }
        events
    }
}

impl Ownership {
    pub fn new(function: &Function, regions: &Regions, liveness: &Liveness) -> Self {
        let counted = |&value: &ValueId| {
            function.constant(value).is_none() && function.ty(value).is_counted()
        };
        let mut blocks: PrimaryMap<_, BlockOwnership> =
            table(function.blocks.len(), Default::default());
        // A value is live, on the way up through a block, while its entry here names that block.
        let mut live: PrimaryMap<ValueId, Option<BlockId>> = table(function.values.len(), None);
        let mut ending = Vec::new();
        for (id, block) in function.blocks.iter() {
            let mut held: Vec<_> = block.terminator.uses().filter(counted).collect();
            held.extend(liveness.live_out(id).iter().copied().filter(counted));
            held.iter().for_each(|&value| live[value] = Some(id));

            for (index, edge) in block.terminator.edges().iter().enumerate() {
                ending.clear();
                if index == 0 || !matches!(block.terminator, Terminator::Guard(_)) {
                    let mut passed: Vec<_> =
                        edge.arguments.iter().copied().filter(counted).collect();
                    passed.sort_unstable();
                    let dropped = held.iter().filter(|value| passed.binary_search(value).is_err());
                    ending.extend(dropped.map(|&value| (value, false)));
                    ending.extend(passed.iter().map(|&value| (value, true)));
                    ending.retain(|&(value, _)| !liveness.is_live_in(edge.target, value));
                }
                blocks[id].edges.push(Events::new(&mut ending));
            }

            for instruction in block.instructions.iter().rev() {
                let operands = instruction.operands.iter().enumerate();
                let uses =
                    operands.map(|(index, &value)| (value, instruction.kind.consumes(index)));
                ending.clear();
                ending.extend(uses.chain([(instruction.result, false)]));
                ending.retain(|(value, _)| counted(value) && live[*value] != Some(id));
                ending.iter().for_each(|&(value, _)| live[value] = Some(id));
                blocks[id].instructions.push(Events::new(&mut ending));
            }
            blocks[id].instructions.reverse();

            let unused = block.parameters.iter().copied().filter(|&value| live[value] != Some(id));
            blocks[id].on_entry.extend(unused.filter(counted));
            if let Some(handler) = regions.handler_of(function, id) {
                let here = liveness.live_in(id).iter().copied().chain(block.definitions());
                let lost =
                    here.filter(counted).filter(|&value| !liveness.is_live_in(handler, value));
                blocks[handler].on_entry.extend(lost);
            }
        }
        for block in blocks.values_mut() {
            block.on_entry.sort_unstable();
            block.on_entry.dedup();
        }
        Self { blocks }
    }

    pub fn block(&self, block: BlockId) -> &BlockOwnership {
        &self.blocks[block]
    }
}
