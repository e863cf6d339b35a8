//! Settles which limits a program enforces, before any optimisation, so that all hosts stop alike.

use crate::analysis::CallGraph;
use crate::{BlockId, Function, Instruction, InstructionKind, Operands, Type, Verified};
use howlframe_operations::Operation;

/// The optional checks to keep. Call depth is always checked.
#[derive(Clone, Copy, Debug)]
pub struct Metering {
    pub steps: bool,
    /// The checks of `--no-collections`.
    pub collections: bool,
}

pub fn meter(program: Verified, metering: Metering) -> Verified {
    let mut program = program.into_program();
    if metering.steps {
        super::steps::add_missing_steps(&mut program);
    }
    let chains = CallGraph::new(&program).heaviest_chains(|_| 0);
    let is_kept = |instruction: &Instruction| match instruction.kind {
        InstructionKind::Primitive(Operation::Step) => metering.steps,
        InstructionKind::Primitive(Operation::AdmitCollection) => metering.collections,
        _ => true,
    };
    for (id, function) in program.functions.iter_mut() {
        if !(metering.steps && metering.collections) {
            function.blocks.values_mut().for_each(|block| block.instructions.retain(is_kept));
            super::simplify::remove_dead_code(function);
        }
        if chains[id].is_none() && id != program.main && !function.checks_depth() {
            open_with(function, Function::ENTRY, InstructionKind::CheckDepth);
        }
    }
    super::verified(program, "metering")
}

pub(super) fn open_with(function: &mut Function, block: BlockId, kind: InstructionKind) {
    let (result, site) = (function.new_value(Type::NIL), function.site);
    let instruction = Instruction { result, kind, operands: Operands::new(), site };
    function.blocks[block].instructions.insert(0, instruction);
}
