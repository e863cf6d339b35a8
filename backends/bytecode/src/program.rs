//! A compiled program, as an artifact holds it. Nothing here is trusted until it is verified.

use crate::Opcode;
use howlframe_hfir::{Constant, Place, Type};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    /// Their code lies end to end in `code`.
    pub functions: Vec<Function>,
    pub main: u32,
    pub code: Vec<Instruction>,
    /// The operands of instructions that have too many to hold, as [`source`]s.
    pub lists: Vec<u32>,
    pub constants: Vec<Constant>,
    pub shapes: Vec<Shape>,
    pub globals: u32,
    /// In order, and apart from each other.
    pub handlers: Vec<Handler>,
    /// For each instruction, its index in `places`. Library code has none.
    pub sites: Vec<Option<u32>>,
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
    pub parameters: Vec<Bank>,
    pub result: Option<Bank>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
        (!ty.is_void()).then_some(if ty.is_scalar() { Self::Scalar } else { Self::Value })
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
        self.sites[position as usize].map(|place| &self.places[place as usize])
    }
}
