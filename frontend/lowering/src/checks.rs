//! The type checks that run with the program. Inference later removes those that cannot fail.

use crate::builder::Builder;
use howlframe_hfir::{InstructionKind, Operands, Type, ValueId};
use howlframe_hir::Cast;
use howlframe_operations::{Kinds, Operation};

impl Builder<'_, '_> {
    /// Emits an operation, after a check of each operand that it declares with a single kind.
    pub fn checked_operation(&mut self, operation: Operation, arguments: &[ValueId]) -> ValueId {
        let checked = arguments.iter().enumerate().map(|(index, &value)| {
            let (operand, what) = (operation.operand(index), || operation.expectation(index));
            match operand.kinds {
                _ if operand.key => self.key(value, what),
                kinds if operand.is_checked_first() => self.check(value, kinds, what),
                _ => value,
            }
        });
        let checked: Operands = checked.collect();
        self.operation(operation, &checked)
    }

    pub fn cast(&mut self, cast: &Cast, value: ValueId) -> ValueId {
        match cast {
            Cast::Widen => self.checked_operation(Operation::IntToFloat, &[value]),
            Cast::Check { kinds, what } => self.check(value, *kinds, || what.to_string()),
            Cast::Key { what } => self.key(value, || what.to_string()),
        }
    }

    pub fn key(&mut self, value: ValueId, what: impl FnOnce() -> String) -> ValueId {
        if self.function.ty(value) == Type::STRING {
            return value;
        }
        let what = self.text(&what());
        self.operation(Operation::ExpectKey, &[value, what])
    }

    /// The value as one of `kinds`, or a `TYPE_ERROR` that starts with `what`.
    pub fn check(
        &mut self,
        value: ValueId,
        kinds: Kinds,
        what: impl FnOnce() -> String,
    ) -> ValueId {
        if kinds.contains(self.function.ty(value).kinds()) {
            return value;
        }
        let what = self.text(&what());
        let operation = match kinds {
            Kinds::BOOL => Operation::ExpectBool,
            Kinds::INT => Operation::ExpectInt,
            Kinds::FLOAT => Operation::ExpectFloat,
            Kinds::STRING => Operation::ExpectString,
            Kinds::LIST => Operation::ExpectList,
            Kinds::ARRAY => Operation::ExpectArray,
            Kinds::DICT => Operation::ExpectDict,
            _ => {
                let bits = self.int(kinds.bits());
                let passed = self.operation(Operation::ExpectKinds, &[value, bits, what]);
                if kinds == Kinds::NEVER {
                    self.terminate(howlframe_hfir::Terminator::Unreachable);
                }
                return self.narrow(passed, Type::of(kinds));
            }
        };
        self.operation(operation, &[value, what])
    }

    pub fn has_kind(&mut self, value: ValueId, kinds: Kinds) -> ValueId {
        let bits = self.int(kinds.bits());
        self.operation(Operation::HasKind, &[value, bits])
    }

    /// The value under a type that a test has just shown it to have.
    pub fn narrow(&mut self, value: ValueId, ty: Type) -> ValueId {
        self.emit(InstructionKind::Cast, &[value], ty)
    }
}
