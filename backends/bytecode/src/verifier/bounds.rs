//! Everything that an instruction names exists. The VM relies on these rules to read code and
//! registers unchecked:
//!
//! 1. The functions cover the code, end to end, and each ends in an instruction that does not go on.
//! 2. Every register is inside its function's frame, and the parameters fit that frame.
//! 3. Every jump and handler stays inside its function.
//! 4. Every constant, list, function, shape, global and place exists. Floats are finite.
//! 5. A function value takes and gives values, and has the captures that its function expects.
//!
//! No two instructions share a list, and a frame is no larger than its code could use, so a small
//! artifact cannot ask for much time or memory.

use super::{Rejection, Rule, at, require};
use crate::{Bank, Field, Function, Holds, Instruction, Mark, Program, is_listed, source};
use howlframe_hfir::Constant;

const MAX_REGISTERS: usize = 1 << 24;
const MAX_GLOBALS: u32 = 1 << 22;
const MAX_STRING_BYTES: usize = 1 << 28;

/// More than an instruction has fields, since fusing leaves some registers unnamed.
const MAX_REGISTERS_PER_INSTRUCTION: usize = 8;

pub(super) fn check(program: &Program) -> Result<(), Rejection> {
    check_functions(program)?;
    check_tables(program)?;
    let dynamic = |function: &Function| {
        function.parameters.iter().take_while(|&&holds| holds == Holds::Counted).count()
    };
    let mut bounds =
        Bounds { program, arities: program.functions.iter().map(dynamic).collect(), listed: 0 };
    for function in &program.functions {
        for position in function.code.clone() {
            bounds.instruction(function, program.code[position as usize]).map_err(at(position))?;
        }
    }
    Ok(require(bounds.listed == program.lists.len(), "a list belongs to no instruction")?)
}

fn check_functions(program: &Program) -> Rule {
    let mut end = 0;
    for function in &program.functions {
        let inside = function.code.start == end && function.code.end as usize <= program.code.len();
        require(inside && !function.code.is_empty(), "a function's code is out of place")?;
        end = function.code.end;
        let last = program.code[end as usize - 1].opcode;
        require(last.is(Mark::Last), "a function runs past its end")?;
        for bank in [Bank::Scalar, Bank::Value] {
            let parameters = function.parameters.iter().filter(|it| it.bank() == bank).count();
            let most = parameters + MAX_REGISTERS_PER_INSTRUCTION * function.code.len();
            let fits = (parameters..=most.min(MAX_REGISTERS)).contains(&(function.size(bank) as _));
            require(fits, "a frame has an impossible size")?;
        }
    }
    require(end as usize == program.code.len(), "some code belongs to no function")?;
    let main = program.functions.get(program.main as usize);
    require(main.is_some_and(|main| main.parameters.is_empty()), "there is no main function")
}

fn check_tables(program: &Program) -> Rule {
    require(program.globals <= MAX_GLOBALS, "there are too many globals")?;
    let mut end = 0;
    for handler in &program.handlers {
        let owner = program.function_at(handler.target).map_or(0..0, |it| it.code.clone());
        let inside = handler.code.start >= end.max(owner.start) && handler.code.end <= owner.end;
        require(inside && !handler.code.is_empty(), "a handler is out of place")?;
        end = handler.code.end;
    }
    let placed = program.sites.iter().flatten().all(|&it| (it as usize) < program.places.len());
    let complete = program.sites.len() == program.code.len();
    require(placed && complete, "the source map does not fit the code")?;
    let known = program.uncounted.iter().all(|&it| (it as usize) < program.code.len());
    require(known, "an uncounted result belongs to no instruction")?;
    program.constants.iter().try_for_each(|constant| match constant {
        Constant::Float(value) => require(value.is_finite(), "a float is not finite"),
        Constant::String(text) => require(text.len() <= MAX_STRING_BYTES, "a string is too long"),
        _ => Ok(()),
    })
}

struct Bounds<'a> {
    program: &'a Program,
    /// For each function, the most arguments that it could take as a value.
    arities: Vec<usize>,
    /// How much of `lists` the instructions so far have used.
    listed: usize,
}

impl Bounds<'_> {
    fn instruction(&mut self, function: &Function, instruction: Instruction) -> Rule {
        if let Some(list) = instruction.list() {
            let next = list.start == self.listed && list.end <= self.program.lists.len();
            require(next, "a list is out of place")?;
            self.listed = list.end;
        }
        let check = |kind, field| self.operand(function, instruction, kind, field);
        self.program.try_each_operand(instruction, check)?;

        let (Some(_), Some(count)) = (instruction.get(Field::List), instruction.get(Field::Rest))
        else {
            return Ok(());
        };
        let count = count as usize;
        if let Some(index) = instruction.get(Field::Function) {
            let callee = self.callee(instruction)?;
            let arity = callee.parameters.len().checked_sub(count);
            let fits = arity.is_some_and(|arity| arity <= self.arities[index as usize]);
            require(fits, "a function value has the wrong number of captures")?;
            require(callee.result == Some(Holds::Counted), "a function value gives no value")
        } else if let Some(shape) = instruction.get(Field::Shape) {
            let fields = self.program.shapes[shape as usize].fields.len();
            require(fields == count, "a struct has the wrong number of fields")
        } else {
            let operation = instruction.opcode.operation().filter(|&it| is_listed(it));
            let fits = operation.is_none_or(|operation| operation.takes(count));
            require(fits, "an operation has the wrong number of operands")
        }
    }

    fn operand(&self, function: &Function, whole: Instruction, kind: Field, field: u32) -> Rule {
        use Field::*;
        let program = self.program;
        let register = |bank, index| require(index < function.size(bank), "a register is unknown");
        match kind {
            Unused | Bits | IntBits | Rest | List | Callee => Ok(()),
            Bool | Int | Float | Scalar | ToBool | ToInt | ToFloat | ToScalar => {
                register(Bank::Scalar, field)
            }
            Released | ToValue | ToUncounted | ToSame => register(Bank::Value, field),
            ToResult => self.callee(whole)?.result.map_or(Ok(()), |it| register(it.bank(), field)),
            Source | Owned => match (field & !source::INDEX, field & source::INDEX) {
                (source::CONSTANT, index) => {
                    require((index as usize) < program.constants.len(), "a constant is unknown")
                }
                (0, index) => register(Bank::Value, index),
                (source::MOVE, index) if kind == Owned => register(Bank::Value, index),
                _ => Err("an operand is moved that cannot be"),
            },
            FloatBits => {
                let finite = f64::from_bits(whole.wide(FloatBits)).is_finite();
                require(finite, "a float is not finite")
            }
            Target | StepTarget => {
                require(function.code.contains(&field), "a jump leaves its function")?;
                let target = program.code[field as usize].opcode;
                let is_step = target == crate::Opcode::Spend;
                require(kind == Target || is_step, "a loop leads to no step")
            }
            Function => self.callee(whole).map(drop),
            Shape => require((field as usize) < program.shapes.len(), "a struct is unknown"),
            Global => require(field < program.globals, "a global is unknown"),
            ScalarBase => require(field <= function.scalars, "a call starts outside its frame"),
            ValueBase => require(field <= function.values, "a call starts outside its frame"),
        }
    }

    fn callee(&self, instruction: Instruction) -> Rule<&Function> {
        self.program.callee(instruction).ok_or("a function is unknown")
    }
}
