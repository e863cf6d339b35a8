//! The verifier, which alone makes a [`VerifiedProgram`]. The VM relies on these rules to read code
//! and registers unchecked:
//!
//! 1. The functions cover the code, end to end, and each ends in an instruction that does not go on.
//! 2. Every register is inside its function's frame, and the parameters fit that frame.
//! 3. Every jump and handler stays inside its function. A `LoopIf…` leads to a `Spend`.
//! 4. Every constant, list, function, shape, global and place exists. Floats are finite.
//! 5. A function returns in the bank that it declares, and a closure takes and gives values.
//!
//! The content of a register needs no rule: any bits are a scalar, and every primitive accepts any value.

use crate::{Bank, Field, Function, Instruction, Opcode, Program, is_listed, source};
use howlframe_hfir::Constant;
use howlframe_operations::Operation;

const MAX_REGISTERS: u32 = 1 << 24;

/// A program that has passed the verifier.
#[derive(Clone, Debug)]
pub struct VerifiedProgram(Program);

impl std::ops::Deref for VerifiedProgram {
    type Target = Program;
    fn deref(&self) -> &Program {
        &self.0
    }
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(otherwise) }
}

pub(crate) fn verify(program: Program) -> Result<VerifiedProgram, String> {
    check_tables(&program)?;
    for function in &program.functions {
        for position in function.code.clone() {
            check_instruction(&program, function, program.code[position as usize])
                .map_err(|why| format!("instruction {position}, in {:?}, {why}", function.name))?;
        }
    }
    Ok(VerifiedProgram(program))
}

fn check_tables(program: &Program) -> Result<(), &'static str> {
    let mut end = 0;
    for function in &program.functions {
        let inside = function.code.start == end && function.code.end as usize <= program.code.len();
        require(inside && !function.code.is_empty(), "a function's code is out of place")?;
        end = function.code.end;
        let last = program.code[end as usize - 1].opcode;
        let ends = matches!(
            last,
            Opcode::Jump
                | Opcode::Return
                | Opcode::ReturnScalar
                | Opcode::ReturnValue
                | Opcode::Trap
        );
        require(ends, "a function runs past its end")?;
        for (bank, size) in [(Bank::Scalar, function.scalars), (Bank::Value, function.values)] {
            let parameters = function.parameters.iter().filter(|&&each| each == bank).count();
            require(
                parameters <= size as usize && size <= MAX_REGISTERS,
                "a frame has an impossible size",
            )?;
        }
    }
    require(end as usize == program.code.len(), "some code belongs to no function")?;
    let main = program.functions.get(program.main as usize);
    require(main.is_some_and(|main| main.parameters.is_empty()), "there is no main function")?;
    require(program.globals <= MAX_REGISTERS, "there are too many globals")?;

    let mut end = 0;
    for handler in &program.handlers {
        let owner =
            program.function_at(handler.target).map_or(0..0, |function| function.code.clone());
        let inside = handler.code.start >= end.max(owner.start) && handler.code.end <= owner.end;
        require(inside && !handler.code.is_empty(), "a handler is out of place")?;
        end = handler.code.end;
    }
    let placed =
        program.sites.iter().flatten().all(|&place| (place as usize) < program.places.len());
    require(
        placed && program.sites.len() == program.code.len(),
        "the source map does not fit the code",
    )?;
    let infinite =
        |constant: &Constant| matches!(constant, Constant::Float(value) if !value.is_finite());
    require(!program.constants.iter().any(infinite), "a constant is not finite")
}

fn check_instruction(
    program: &Program,
    function: &Function,
    instruction: Instruction,
) -> Result<(), &'static str> {
    let Instruction { opcode, fields } = instruction;
    let size = |bank| if bank == Bank::Scalar { function.scalars } else { function.values };
    let readable = |field: u32| match field & !source::INDEX {
        source::CONSTANT => ((field & source::INDEX) as usize) < program.constants.len(),
        0 | source::MOVE => field & source::INDEX < function.values,
        _ => false,
    };
    let callee = || program.functions.get(fields[1] as usize).ok_or("names no function");
    for (index, (kind, field)) in opcode.fields().into_iter().zip(fields).enumerate() {
        match kind {
            Field::Unused | Field::Bits => {}
            Field::Scalar => require(field < function.scalars, "names no register")?,
            Field::Value => require(field < function.values, "names no register")?,
            Field::Source => require(readable(field), "reads no register or constant")?,
            Field::Target => require(function.code.contains(&field), "jumps out of its function")?,
            Field::Function => _ = callee()?,
            Field::Shape => require((field as usize) < program.shapes.len(), "names no struct")?,
            Field::Global => require(field < program.globals, "names no global")?,
            Field::List => {
                let list =
                    program.lists.get(field as usize..field as usize + fields[index + 1] as usize);
                require(
                    list.is_some_and(|list| list.iter().copied().all(readable)),
                    "has a bad list of operands",
                )?;
            }
            Field::Result => require(
                callee()?.result.is_none_or(|bank| field < size(bank)),
                "names no register",
            )?,
            Field::ScalarBase => {
                require(field <= function.scalars, "starts a call outside its frame")?
            }
            Field::ValueBase => {
                require(field <= function.values, "starts a call outside its frame")?
            }
        }
    }
    let returns = |bank| require(function.result == bank, "returns in the wrong bank");
    match opcode {
        Opcode::Return => returns(None),
        Opcode::ReturnScalar => returns(Some(Bank::Scalar)),
        Opcode::ReturnValue => returns(Some(Bank::Value)),
        Opcode::LoopIfLess | Opcode::LoopIfAtMost => {
            require(program.code[fields[0] as usize].opcode == Opcode::Spend, "loops to no step")
        }
        Opcode::MakeClosure => {
            let Function { parameters, result, .. } = callee()?;
            let arity =
                parameters.len().checked_sub(fields[3] as usize).ok_or("captures too much")?;
            let dynamic = parameters[..arity].iter().all(|&bank| bank == Bank::Value);
            require(
                dynamic && *result == Some(Bank::Value),
                "makes a value of a function that cannot be one",
            )
        }
        Opcode::NewRecord => require(
            program.shapes[fields[1] as usize].fields.len() == fields[3] as usize,
            "has the wrong number of fields",
        ),
        _ => {
            let fits =
                |operation: Operation| !is_listed(operation) || operation.takes(fields[2] as usize);
            require(opcode.operation().is_none_or(fits), "has the wrong number of operands")
        }
    }
}
