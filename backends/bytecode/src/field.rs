//! The words in which opcodes are declared. The verifier, the assembler, the disassembler and the
//! reference go by these, so a new opcode needs no change to them.

use crate::Bank;

/// What one field of an instruction is. An instruction reads all its operands before it writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Unused,
    /// A scalar register that holds this type. The instruction may leave another of the type there.
    Bool,
    Int,
    Float,
    /// A scalar register that holds any of the three.
    Scalar,
    /// A value to look at: a register or a constant. See [`crate::source`].
    Source,
    /// A value to keep: a constant, or a register to retain or to move from.
    Owned,
    /// A value register to empty.
    Released,
    /// A scalar register that gets this type.
    ToBool,
    ToInt,
    ToFloat,
    /// A scalar register that gets the type of the operand.
    ToScalar,
    /// A value register that gets a value.
    ToValue,
    /// A value register that gets nil, a bool or a number, which need no release.
    ToUncounted,
    /// A value register that gets the operand itself.
    ToSame,
    /// The register for the result of the [`Self::Function`], in that result's bank.
    ToResult,
    /// 32 bits that any pattern is right for.
    Bits,
    /// The lower half of an int. [`Self::Rest`] is the upper.
    IntBits,
    /// The lower half of a finite float. [`Self::Rest`] is the upper.
    FloatBits,
    /// The start of a run of operands in `lists`. [`Self::Rest`] is its length.
    List,
    /// Completes the field before it.
    Rest,
    /// A position in the same function.
    Target,
    /// The same, where a step is spent: the instruction may spend it and go on behind it.
    StepTarget,
    /// A function. With a [`Self::List`] it becomes a value, and the list is its captures.
    Function,
    /// The start of two entries in `lists`: a function value to look at, and its count of arguments.
    Callee,
    /// A struct. A [`Self::List`] has one value for each of its fields.
    Shape,
    Global,
    /// The first scalar register of a callee. Its arguments start there.
    ScalarBase,
    /// The same for value registers. The callee takes over the arguments' references.
    ValueBase,
}

/// What an opcode does that its fields do not show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It cannot fail. Any other instruction is taken to have an edge to its handler.
    Sure,
    /// It never goes on to the next instruction.
    Last,
    /// It gives its operand, if any, to the caller.
    Returns,
    /// It spends a step, whichever way it goes on.
    Spends,
    ChecksDepth,
}

impl Field {
    /// The bank of the register that the field names, if that is fixed.
    pub(crate) const fn bank(self) -> Option<Bank> {
        use Field::*;
        match self {
            Bool | Int | Float | Scalar | ToBool | ToInt | ToFloat | ToScalar | ScalarBase => {
                Some(Bank::Scalar)
            }
            Source | Owned | Released | ToValue | ToUncounted | ToSame | ValueBase => {
                Some(Bank::Value)
            }
            Unused | ToResult | Bits | IntBits | FloatBits | List | Rest | Target | StepTarget
            | Function | Callee | Shape | Global => None,
        }
    }

    pub const fn is_result(self) -> bool {
        use Field::*;
        matches!(
            self,
            ToBool | ToInt | ToFloat | ToScalar | ToValue | ToUncounted | ToSame | ToResult
        )
    }

    pub const fn is_target(self) -> bool {
        matches!(self, Self::Target | Self::StepTarget)
    }
}
