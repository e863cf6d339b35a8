//! Bytecode written by hand.

use howlframe_bytecode::{Function, Holds, Instruction, Opcode, Program, source};
use howlframe_hfir::Constant;

/// The one constant of every program, a string.
pub const TEXT: u32 = source::CONSTANT;

/// The registers in each bank of each function.
pub const FRAME: u32 = 8;

pub type Code<'a> = &'a [(Opcode, &'a [u32])];

/// A program of one function.
pub fn main(code: Code) -> Program {
    let constants = vec![Constant::String("some text too long to be inline".into())];
    with(Program { constants, ..Program::default() }, &[], None, code)
}

/// Adds a function. Its jumps count from its own start.
pub fn with(mut program: Program, takes: &[Holds], gives: Option<Holds>, code: Code) -> Program {
    let start = program.code.len() as u32;
    for &(opcode, given) in code {
        let fields = std::array::from_fn(|index| {
            let is_target = opcode.fields()[index].is_target();
            given.get(index).map_or(0, |field| field + if is_target { start } else { 0 })
        });
        program.code.push(Instruction { opcode, fields });
        program.sites.push(None);
    }
    program.functions.push(Function {
        name: "forged".into(),
        code: start..program.code.len() as u32,
        scalars: FRAME,
        values: FRAME,
        parameters: takes.to_vec(),
        result: gives,
    });
    program
}
