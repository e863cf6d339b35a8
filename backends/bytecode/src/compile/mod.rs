//! Compiles HFIR to bytecode. It transcribes what the ownership analysis decided, and chooses only
//! registers and encodings. It records what it emitted for each block and edge.

mod assembler;
mod control;
mod instructions;
mod registers;

pub(crate) use registers::outgoing;

use crate::{Bank, Draft, Function, Holds, Program, Provenance, Shape};
use assembler::{Assembler, Constants};
use cranelift_entity::{EntityRef, PrimaryMap};
use foldhash::HashSet;
use howlframe_hfir::analysis::{
    Liveness, Loops, Ownership, Regions, only_offered, predecessors, use_counts,
};
use howlframe_hfir::{self as hfir, ValueId, Verified};
use registers::Registers;

pub fn draft(source: &Verified) -> Draft {
    let shapes = source.structs.values().map(|structure| Shape {
        name: structure.name.to_string(),
        fields: structure.fields.iter().map(|field| field.name.to_string()).collect(),
    });
    let mut program = Program {
        main: source.main.index() as u32,
        shapes: shapes.collect(),
        globals: source.globals.len() as u32,
        places: source.places.values().cloned().collect(),
        ..Program::default()
    };
    let (mut constants, mut functions) = (Constants::default(), PrimaryMap::new());
    for function in source.functions.values() {
        let regions = Regions::new(function);
        let liveness = Liveness::new(function, &regions);
        let ownership = Ownership::new(function, &regions, &liveness);
        let uses = use_counts(function);
        let mut compiler = Compiler {
            source,
            function,
            ownership: &ownership,
            regions: &regions,
            loops: Loops::new(&predecessors(function)),
            registers: Registers::new(source, function, &liveness, &uses),
            uses,
            offered: only_offered(function),
            out: Assembler::new(function.blocks.len()),
            constants: &mut constants,
            in_loop: false,
        };
        compiler.blocks();
        let Compiler { out, registers, .. } = compiler;
        let (code, spans) = out.finish(&mut program, &registers);
        let parameters =
            function.parameters().iter().filter_map(|&value| Holds::of(function.ty(value)));
        program.functions.push(Function {
            name: function.name.to_string(),
            code,
            scalars: registers.frame_size(Bank::Scalar),
            values: registers.frame_size(Bank::Value),
            parameters: parameters.collect(),
            result: Holds::of(function.result),
        });
        let homes = function.values.keys().map(|value| registers.settled(value)).collect();
        let scratch = [Bank::Scalar, Bank::Value].map(|bank| registers.scratch_range(bank));
        functions.push(Provenance { spans, homes, scratch, liveness, ownership });
    }
    program.constants = constants.into_pool();
    Draft { program, functions }
}

/// The state of compiling one function.
struct Compiler<'a> {
    source: &'a hfir::Program,
    function: &'a hfir::Function,
    ownership: &'a Ownership,
    regions: &'a Regions,
    loops: Loops,
    uses: PrimaryMap<ValueId, u32>,
    offered: HashSet<ValueId>,
    registers: Registers,
    out: Assembler,
    constants: &'a mut Constants,
    in_loop: bool,
}
