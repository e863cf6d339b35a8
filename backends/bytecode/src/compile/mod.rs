//! Compiles HFIR to bytecode. It transcribes what the ownership analysis decided, and chooses only
//! registers and encodings.

mod assembler;
mod control;
mod instructions;
mod registers;

use crate::verifier::verify;
use crate::{Bank, Function, Program, Shape, VerifiedProgram};
use assembler::{Assembler, Constants};
use cranelift_entity::{EntityRef, PrimaryMap};
use howlframe_hfir::analysis::{Liveness, Loops, Ownership, Regions, predecessors, use_counts};
use howlframe_hfir::{self as hfir, ValueId, Verified};
use registers::Registers;

pub fn compile(source: &Verified) -> VerifiedProgram {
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
    let mut constants = Constants::default();
    for function in source.functions.values() {
        let regions = Regions::new(function);
        let liveness = Liveness::new(function, &regions);
        let uses = use_counts(function);
        let mut compiler = Compiler {
            source,
            function,
            ownership: &Ownership::new(function, &regions, &liveness),
            regions: &regions,
            loops: Loops::new(&predecessors(function)),
            registers: Registers::new(source, function, &liveness, &uses),
            uses,
            out: Assembler::new(function.blocks.len()),
            constants: &mut constants,
            in_loop: false,
        };
        compiler.blocks();
        let Compiler { out, registers, .. } = compiler;
        let code = out.finish(&mut program, &registers);
        let parameters =
            function.parameters().iter().filter_map(|&value| Bank::of(function.ty(value)));
        program.functions.push(Function {
            name: function.name.to_string(),
            code,
            scalars: registers.frame_size(Bank::Scalar),
            values: registers.frame_size(Bank::Value),
            parameters: parameters.collect(),
            result: Bank::of(function.result),
        });
    }
    program.constants = constants.into_pool();
    verify(program).unwrap_or_else(|why| panic!("the compiler wrote bad bytecode: {why}"))
}

/// The state of compiling one function.
struct Compiler<'a> {
    source: &'a hfir::Program,
    function: &'a hfir::Function,
    ownership: &'a Ownership,
    regions: &'a Regions,
    loops: Loops,
    uses: PrimaryMap<ValueId, u32>,
    registers: Registers,
    out: Assembler,
    constants: &'a mut Constants,
    in_loop: bool,
}
