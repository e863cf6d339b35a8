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

fn field(
    program: &Program,
    Instruction { opcode, fields }: Instruction,
    index: usize,
) -> Option<String> {
    let (kinds, field) = (opcode.fields(), fields[index]);
    let register = |bank| format!("{}{field}", if bank == Bank::Scalar { 's' } else { 'v' });
    Some(match kinds[index] {
        Field::Unused => return None,
        Field::Bits if kinds.contains(&Field::List) => return None,
        Field::Bits => (field as i32).to_string(),
        Field::Scalar | Field::ScalarBase => register(Bank::Scalar),
        Field::Value | Field::ValueBase => register(Bank::Value),
        Field::Result => register(program.functions[fields[1] as usize].result?),
        Field::Source => read(program, field),
        Field::Target => format!("@{field}"),
        Field::Function => format!("{}.f{field}", program.functions[field as usize].name),
        Field::Shape => program.shapes[field as usize].name.clone(),
        Field::Global => format!("global{field}"),
        Field::List => {
            let list = &program.lists[field as usize..][..fields[index + 1] as usize];
            format!(
                "[{}]",
                list.iter().map(|&each| read(program, each)).collect::<Vec<_>>().join(", ")
            )
        }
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
