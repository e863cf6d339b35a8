//! The disassembler. `s3` is a scalar register and `v3` a value register.

use crate::{Bank, Field, Instruction, Program, VerifiedProgram, source};
use std::fmt;

impl fmt::Display for VerifiedProgram {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, function) in self.functions.iter().enumerate() {
            writeln!(
                f,
                "function {}.f{index}: {} scalars, {} values",
                function.name, function.scalars, function.values
            )?;
            for position in function.code.clone() {
                let instruction = self.code[position as usize];
                let fields: Vec<_> =
                    (0..4).filter_map(|index| field(self, instruction, index)).collect();
                let line = format!("{position:>6}  {:?} {}", instruction.opcode, fields.join(", "));
                match self.handler_at(position) {
                    Some(handler) => writeln!(f, "{line:<56} ; errors go to @{handler}")?,
                    None => writeln!(f, "{}", line.trim_end())?,
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

fn field(program: &Program, instruction: Instruction, index: usize) -> Option<String> {
    let (kind, field) = (instruction.opcode.fields()[index], instruction.fields[index]);
    let register = |bank| format!("{}{field}", if bank == Bank::Scalar { 's' } else { 'v' });
    Some(match kind {
        Field::Bits => (field as i32).to_string(),
        Field::IntBits => (instruction.wide(kind) as i64).to_string(),
        Field::FloatBits => format!("{:?}", f64::from_bits(instruction.wide(kind))),
        Field::ToResult => register(program.callee(instruction)?.result?.bank()),
        Field::Source | Field::Owned => read(program, field),
        Field::Target | Field::StepTarget => format!("@{field}"),
        Field::Function => format!("{}.f{field}", program.callee(instruction)?.name),
        Field::Callee => {
            format!(
                "{}/{}",
                read(program, program.lists[field as usize]),
                program.arity(instruction)?
            )
        }
        Field::Shape => program.shapes[field as usize].name.clone(),
        Field::Global => format!("global{field}"),
        Field::List => {
            let list = program.lists[instruction.list()?].iter().map(|&each| read(program, each));
            format!("[{}]", list.collect::<Vec<_>>().join(", "))
        }
        _ => register(kind.bank()?),
    })
}

fn read(program: &Program, field: u32) -> String {
    let index = field & source::INDEX;
    match field & !source::INDEX {
        source::CONSTANT => program.constants[index as usize].to_string(),
        source::MOVE => format!("move v{index}"),
        _ => format!("v{index}"),
    }
}
