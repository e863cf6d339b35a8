//! What each instruction takes and gives: the one source for the verifier and for placing casts.

use crate::{InstructionKind, Program, Type};
use howlframe_operations::Kinds;

impl Program {
    /// The type of the operand at `index` of `count`, or `None` if the instruction cannot have
    /// that many or names something that the program lacks.
    pub fn operand_type(&self, kind: InstructionKind, index: usize, count: usize) -> Option<Type> {
        use InstructionKind::*;
        Some(match kind {
            Primitive(operation) => match operation.operand(index) {
                operand if operand.is_checked_first() && operand.kinds != Kinds::STRUCT => {
                    Type::of(operand.kinds)
                }
                _ => Type::ANY,
            },
            Call(function) | MakeClosure(function) => {
                let function = self.functions.get(function)?;
                let skipped = function.parameters().len().checked_sub(count)?;
                function.ty(function.parameters()[skipped + index])
            }
            CallClosure if index == 0 => Type::FUNCTION,
            Cast | CallClosure | IsRecord(_) => Type::ANY,
            ReadCell(cell) | WriteCell(cell) if index == 0 => Type::cell(cell),
            NewCell(cell) | WriteCell(cell) => *self.cells.get(cell)?,
            WriteGlobal(global) => self.globals.get(global)?.ty,
            NewRecord(structure) => self.structs.get(structure)?.fields.get(index)?.ty,
            ReadField(structure, _) | WriteField(structure, _) if index == 0 => {
                Type::record(structure)
            }
            WriteField(structure, field) => {
                self.structs.get(structure)?.fields.get(field as usize)?.ty
            }
            ReadCell(_) | ReadField(..) | ReadGlobal(_) | CaughtError | CheckDepth => return None,
        })
    }

    /// The type of the result, or `None` as for [`Self::operand_type`]. A cast's is its own affair.
    pub fn result_type(&self, kind: InstructionKind, count: usize) -> Option<Type> {
        use InstructionKind::*;
        let field = |structure, field| self.structs.get(structure)?.fields.get(field as usize);
        let (fits, result) = match kind {
            Primitive(operation) => (operation.takes(count), Type::of(operation.describe().result)),
            Cast => (count == 1, Type::ANY),
            Call(function) => {
                let function = self.functions.get(function)?;
                (count == function.parameters().len(), function.result)
            }
            CallClosure => (count > 0, Type::ANY),
            MakeClosure(function) => {
                let function = self.functions.get(function)?;
                let arity = function.parameters().len().checked_sub(count)?;
                let passed = function.parameters()[..arity].iter().map(|&value| function.ty(value));
                (passed.chain([function.result]).all(|ty| ty == Type::ANY), Type::FUNCTION)
            }
            NewCell(cell) => (count == 1, Type::cell(cell)),
            ReadCell(cell) => (count == 1, *self.cells.get(cell)?),
            WriteCell(_) => (count == 2, Type::NIL),
            ReadGlobal(global) => (count == 0, self.globals.get(global)?.ty),
            WriteGlobal(_) => (count == 1, Type::NIL),
            NewRecord(id) => (count == self.structs.get(id)?.fields.len(), Type::record(id)),
            IsRecord(structure) => (count == 1 && self.structs.is_valid(structure), Type::BOOL),
            ReadField(structure, index) => (count == 1, field(structure, index)?.ty),
            WriteField(..) => (count == 2, Type::NIL),
            CaughtError => (count == 0, Type::STRING),
            CheckDepth => (count == 0, Type::NIL),
        };
        fits.then_some(result)
    }
}

impl InstructionKind {
    /// Whether the instruction keeps the operand at `index`, where the others only look at it.
    pub fn consumes(self, index: usize) -> bool {
        use InstructionKind::*;
        match self {
            Primitive(operation) => {
                operation.operand(index).owned || index >= operation.fixed_operands()
            }
            Cast | Call(_) | MakeClosure(_) | NewCell(_) | WriteGlobal(_) | NewRecord(_) => true,
            CallClosure | WriteCell(_) | WriteField(..) => index > 0,
            ReadCell(_) | ReadGlobal(_) | IsRecord(_) | ReadField(..) | CaughtError
            | CheckDepth => false,
        }
    }
}
