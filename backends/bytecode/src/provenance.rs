//! What the compiler records about its work, for the second and third stages of the verifier.

use crate::{Bank, Program};
use cranelift_entity::PrimaryMap;
use howlframe_hfir::analysis::{Liveness, Ownership};
use howlframe_hfir::{BlockId, Function, FunctionId, ValueId};
use std::ops::Range;

/// Bytecode that has not been verified, with its account of where it came from.
pub struct Draft {
    pub program: Program,
    pub functions: PrimaryMap<FunctionId, Provenance>,
}

pub struct Provenance {
    /// They cover the function's code, in order. A block's span is followed by those of its edges,
    /// the one that a branch jumps along last. A loop's header can appear more than once.
    pub spans: Vec<Span>,
    /// The register of each value. A constant has none, nor has a value that exists only inside a
    /// fused instruction.
    pub homes: PrimaryMap<ValueId, Option<Register>>,
    /// The registers of each bank that are no value's home. The arguments of calls come after them.
    pub scratch: [Range<u32>; 2],
    pub(crate) liveness: Liveness,
    pub(crate) ownership: Ownership,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub origin: Origin,
    pub code: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The loading of the constants that loops keep in registers.
    Prologue,
    /// A block's instructions, with its test or its return.
    Block(BlockId),
    /// The block's edge of this number. The edge to a handler has no code, and no span.
    Edge(BlockId, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    pub bank: Bank,
    pub index: u32,
}

impl Provenance {
    /// Each argument of the block's edge number `index`, with the register that it must end up in.
    pub(crate) fn assignments(
        &self,
        function: &Function,
        block: BlockId,
        index: usize,
    ) -> impl Iterator<Item = (Register, ValueId)> {
        let edge = function.blocks.get(block).and_then(|it| it.terminator.edges().get(index));
        let pairs = edge
            .into_iter()
            .flat_map(|edge| function.blocks[edge.target].parameters.iter().zip(&edge.arguments));
        pairs.filter_map(|(&to, &from)| Some((self.home(to)?, from)))
    }

    pub(crate) fn home(&self, value: ValueId) -> Option<Register> {
        *self.homes.get(value)?
    }
}

impl Span {
    /// Its instructions, if the program has them.
    pub(crate) fn of<'a>(&self, program: &'a Program) -> &'a [crate::Instruction] {
        program.code.get(self.code.start as usize..self.code.end as usize).unwrap_or_default()
    }
}
