//! A compiled program, as an artifact holds it. Nothing here is trusted until it is verified.

use crate::{Field, Mark, Opcode};
use howlframe_hfir::{Constant, InstructionKind, Place, Type};
use howlframe_operations::Kinds;
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    /// Their code lies end to end in `code`.
    pub functions: Vec<Function>,
    pub main: u32,
    pub code: Vec<Instruction>,
    /// The operands of instructions that have too many to hold, in the order of the code.
    pub lists: Vec<u32>,
    /// The instructions whose result is known to need no release, though their opcode allows one
    /// that does. A false entry only keeps a value alive until its register is next written.
    pub uncounted: Vec<u32>,
    pub constants: Vec<Constant>,
    pub shapes: Vec<Shape>,
    pub globals: u32,
    /// In order, and apart from each other.
    pub handlers: Vec<Handler>,
    /// For each instruction, its index in `places`. Library code has none.
    pub sites: Vec<Option<u32>>,
    #[serde(with = "crate::artifact::places")]
    pub places: Vec<Place>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub code: Range<u32>,
    /// How many registers of each bank it uses, counting those for its calls' arguments.
    pub scalars: u32,
    pub values: u32,
    /// They arrive in the first registers of their banks. A closure's captures come last.
    pub parameters: Vec<Holds>,
    pub result: Option<Holds>,
}

/// The type of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Holds {
    Bool,
    Int,
    Float,
    /// A value that is nil, a bool or a number, and so needs no release.
    Uncounted,
    /// Any value.
    Counted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bank {
    Scalar,
    Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(C)]
pub struct Instruction {
    pub opcode: Opcode,
    /// [`Opcode::fields`] says what each is.
    pub fields: [u32; 4],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shape {
    pub name: String,
    pub fields: Vec<String>,
}

/// An error in `code` goes on at `target`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Handler {
    pub code: Range<u32>,
    pub target: u32,
}

/// The flags of a field that reads a value. Without either it is a register that keeps its value.
pub mod source {
    /// The rest is an index into the constants.
    pub const CONSTANT: u32 = 1 << 31;
    /// The register's reference may be moved out, since this is its last use.
    pub const MOVE: u32 = 1 << 30;
    pub const INDEX: u32 = MOVE - 1;
}

impl Bank {
    /// `None` for a type with nothing to hold.
    pub(crate) fn of(ty: Type) -> Option<Self> {
        Holds::of(ty).map(Holds::bank)
    }
}

impl Holds {
    /// `None` for a type with nothing to hold.
    pub(crate) fn of(ty: Type) -> Option<Self> {
        (!ty.is_void()).then(|| match ty.kinds() {
            Kinds::BOOL => Self::Bool,
            Kinds::INT => Self::Int,
            Kinds::FLOAT => Self::Float,
            _ if ty.is_counted() => Self::Counted,
            _ => Self::Uncounted,
        })
    }

    #[inline]
    pub const fn bank(self) -> Bank {
        match self {
            Self::Bool | Self::Int | Self::Float => Bank::Scalar,
            Self::Uncounted | Self::Counted => Bank::Value,
        }
    }
}

impl Function {
    pub(crate) fn size(&self, bank: Bank) -> u32 {
        if bank == Bank::Scalar { self.scalars } else { self.values }
    }
}

impl Instruction {
    /// Its first field of that kind.
    #[inline]
    pub fn get(self, kind: Field) -> Option<u32> {
        if !self.opcode.has(kind) {
            return None;
        }
        Some(self.fields[self.opcode.fields().iter().position(|&each| each == kind)?])
    }

    /// The 64 bits of the field of that kind and its [`Field::Rest`].
    pub(crate) fn wide(self, kind: Field) -> u64 {
        let [lower, upper] = [kind, Field::Rest].map(|kind| self.get(kind).map_or(0, u64::from));
        upper << 32 | lower
    }

    /// Its entries in `lists`.
    #[inline]
    pub(crate) fn list(self) -> Option<Range<usize>> {
        let (start, length) = match self.get(Field::List) {
            Some(start) => (start, self.get(Field::Rest)?),
            None => (self.get(Field::Callee)?, 2),
        };
        Some(start as usize..start as usize + length as usize)
    }

    /// Where the callee's banks start, if it is a call.
    #[inline]
    pub(crate) fn bases(self) -> Option<[u32; 2]> {
        Some([self.get(Field::ScalarBase)?, self.get(Field::ValueBase)?])
    }

    /// Where it can jump.
    #[inline]
    pub(crate) fn target(self) -> Option<u32> {
        self.get(Field::Target).or(self.get(Field::StepTarget))
    }
}

impl Program {
    /// The function that the instruction at `position` belongs to.
    pub fn function_at(&self, position: u32) -> Option<&Function> {
        self.functions.get(self.functions.partition_point(|function| function.code.end <= position))
    }

    /// Where an error in the instruction at `position` goes.
    pub fn handler_at(&self, position: u32) -> Option<u32> {
        let handler = self
            .handlers
            .get(self.handlers.partition_point(|handler| handler.code.end <= position))?;
        handler.code.contains(&position).then_some(handler.target)
    }

    pub fn place_at(&self, position: u32) -> Option<&Place> {
        self.places.get((*self.sites.get(position as usize)?)? as usize)
    }

    /// The handler of the instruction at `position`, if it has one and can fail.
    #[inline]
    pub(crate) fn error_edge(&self, position: u32) -> Option<u32> {
        self.handler_at(position).filter(|_| !self.code[position as usize].opcode.is(Mark::Sure))
    }

    /// Where the same call can go on after the instruction at `position`.
    #[inline]
    pub(crate) fn successors(&self, position: u32) -> impl Iterator<Item = u32> {
        let instruction = self.code[position as usize];
        let next = (!instruction.opcode.is(Mark::Last)).then_some(position + 1);
        [instruction.target(), next, self.error_edge(position)].into_iter().flatten()
    }

    /// The function that the instruction names.
    pub(crate) fn callee(&self, instruction: Instruction) -> Option<&Function> {
        self.functions.get(instruction.get(Field::Function)? as usize)
    }

    /// How many arguments the instruction passes, if it calls a function value.
    pub(crate) fn arity(&self, instruction: Instruction) -> Option<u32> {
        self.lists.get(instruction.get(Field::Callee)? as usize + 1).copied()
    }

    /// Visits the instruction's fields in order. For one that points into `lists` it visits the
    /// values there, each as a [`Field::Source`] or a [`Field::Owned`].
    #[inline]
    pub(crate) fn try_each_operand<Error>(
        &self,
        instruction: Instruction,
        mut visit: impl FnMut(Field, u32) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Instruction { opcode, fields } = instruction;
        for (kind, field) in opcode.fields().into_iter().zip(fields) {
            let length = match kind {
                Field::Unused => continue,
                Field::List => instruction.list().map_or(0, |list| list.len()),
                Field::Callee => 1,
                _ => {
                    visit(kind, field)?;
                    continue;
                }
            };
            let values = self.lists.iter().skip(field as usize).take(length);
            for (index, &value) in values.enumerate() {
                let is_kept = match opcode.operation() {
                    Some(operation) => InstructionKind::Primitive(operation).consumes(index),
                    None => kind == Field::List,
                };
                visit(if is_kept { Field::Owned } else { Field::Source }, value)?;
            }
        }
        Ok(())
    }
}
