//! The opcodes: those below for control and storage, and one for each operation of the table.

use crate::Bank;
use howlframe_hfir::Type;
use howlframe_operations::{Kinds, Operation, with_operations};

/// What one field of an instruction is. The verifier and the disassembler go by this alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Unused,
    /// A scalar register.
    Scalar,
    /// A value register, to be written.
    Value,
    /// A value to read: see [`crate::source`].
    Source,
    /// 32 bits that any pattern is right for.
    Bits,
    /// A position in the same function.
    Target,
    Function,
    Shape,
    Global,
    /// The start of a run in `lists`. The next field is its length.
    List,
    /// The register for the result of the function in the next field, in that result's bank.
    Result,
    /// The first scalar register, and the first value register, of a callee.
    ScalarBase,
    ValueBase,
}

macro_rules! opcodes {
    ($($(#[$doc:meta])* $name:ident($($field:ident),*))*; $($operation:ident)*) => {
        /// The opcode of an operation has the result in its first field, and the operands after it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[repr(u8)]
        pub enum Opcode {
            $($(#[$doc])* $name,)*
            $($operation,)*
        }

        impl Opcode {
            pub const ALL: &[Self] = &[$(Self::$name,)* $(Self::$operation,)*];

            pub const fn of(operation: Operation) -> Self {
                match operation { $(Operation::$operation => Self::$operation,)* }
            }

            pub const fn operation(self) -> Option<Operation> {
                match self {
                    $(Self::$name => None,)*
                    $(Self::$operation => Some(Operation::$operation),)*
                }
            }

            pub const fn fields(self) -> [Field; 4] {
                match self {
                    $(Self::$name => const { padded(&[$(Field::$field),*]) },)*
                    $(Self::$operation => const { operation_fields(Operation::$operation) },)*
                }
            }
        }
    };
}

macro_rules! define_opcodes {
    ($($operation:ident $function:ident)*) => { opcodes! {
        /// `a` = the 64 bits with `b` below `c`.
        LoadScalar(Scalar, Bits, Bits)
        /// `a = b`.
        CopyScalar(Scalar, Scalar)
        /// `a = b`.
        Assign(Value, Source)
        /// Lets go of what `a` holds.
        Release(Value)
        /// `a` = the bool `b`.
        BoxBool(Value, Scalar)
        /// `a` = the int `b`.
        BoxInt(Value, Scalar)
        /// `a` = the float `b`.
        BoxFloat(Value, Scalar)
        /// `a` = the bits of the bool, int or float `b`.
        Unbox(Scalar, Source)
        /// `a = b + c`, checked, for a signed `c`.
        AddImmediate(Scalar, Scalar, Bits)

        /// Goes to `a`.
        Jump(Target)
        /// Goes to `a` if `b` is true.
        JumpIf(Target, Scalar)
        /// Goes to `a` if `b` is false.
        JumpUnless(Target, Scalar)
        /// Goes to `a` if the ints have `b < c`.
        JumpIfLess(Target, Scalar, Scalar)
        /// The same for `b <= c`.
        JumpIfAtMost(Target, Scalar, Scalar)
        /// The same for `b = c`, bools too.
        JumpIfEqual(Target, Scalar, Scalar)
        /// The same for `b != c`, bools too.
        JumpIfUnequal(Target, Scalar, Scalar)
        /// Goes to `a` if the int `b` is less than the signed `c`.
        JumpIfLessImmediate(Target, Scalar, Bits)
        /// The same for `b > c`.
        JumpIfGreaterImmediate(Target, Scalar, Bits)
        /// The same for `b = c`.
        JumpIfEqualImmediate(Target, Scalar, Bits)
        /// The same for `b != c`.
        JumpIfUnequalImmediate(Target, Scalar, Bits)
        /// Goes to `a` if the floats have `b < c`.
        JumpIfFloatLess(Target, Scalar, Scalar)
        /// The same for `b <= c`.
        JumpIfFloatAtMost(Target, Scalar, Scalar)
        /// The same for `b = c`.
        JumpIfFloatEqual(Target, Scalar, Scalar)
        /// The same for `b != c`.
        JumpIfFloatUnequal(Target, Scalar, Scalar)
        /// Goes to `a` if the kind of `b` is in the set `c`.
        JumpIfKind(Target, Source, Bits)
        /// Goes to `a` if `b` is a struct of shape `c` (for `d` = 1) or is not (for `d` = 0).
        JumpIfRecord(Target, Source, Shape, Bits)
        /// `JumpIfLess` to a `Spend`, which it performs itself while steps are in hand.
        LoopIfLess(Target, Scalar, Scalar)
        /// The same for `JumpIfAtMost`.
        LoopIfAtMost(Target, Scalar, Scalar)

        /// Spends a step.
        Spend()
        /// Fails if too many calls are active.
        CheckDepth()
        /// `CheckDepth`, then `Spend`.
        Enter()
        /// `a` = what function `b` gives, with its registers starting at `c` and `d`.
        Call(Result, Function, ScalarBase, ValueBase)
        /// The same for the function value `b`, whose captures follow the arguments.
        CallClosure(Value, Source, ScalarBase, ValueBase)
        /// Returns nothing.
        Return()
        /// Returns `a`.
        ReturnScalar(Scalar)
        /// Returns `a`.
        ReturnValue(Source)
        /// `a` = the message of the error that led here.
        CaughtError(Value)
        /// Stands after an instruction that does not come back.
        Trap()

        /// `a` = function `b` as a value, with the listed captures.
        MakeClosure(Value, Function, List, Bits)
        /// `a` = a new cell that holds `b`.
        NewCell(Value, Source)
        /// `a` = what the cell `b` holds.
        ReadCell(Value, Source)
        /// The cell `a` now holds `b`.
        WriteCell(Source, Source)
        /// `a` = global `b`.
        ReadGlobal(Value, Global)
        /// Global `a` = `b`.
        WriteGlobal(Global, Source)
        /// `a` = a new struct of shape `b`, with the listed fields.
        NewRecord(Value, Shape, List, Bits)
        /// `a` = whether `b` is a struct of shape `c`.
        IsRecord(Scalar, Source, Shape)
        /// `a` = field number `c` of `b`.
        ReadField(Value, Source, Bits)
        /// The same, unboxed.
        ReadScalarField(Scalar, Source, Bits)
        /// Field number `c` of `a` = `b`.
        WriteField(Source, Source, Bits)
        ; $($operation)*
    } };
}
with_operations!(define_opcodes);

/// Whether the operation's operands are in a list, for want of room in the instruction.
pub const fn is_listed(operation: Operation) -> bool {
    operation.describe().variadic || operation.describe().operands.len() > 3
}

const fn padded(given: &[Field]) -> [Field; 4] {
    let mut fields = [Field::Unused; 4];
    fields.split_at_mut(given.len()).0.copy_from_slice(given);
    fields
}

const fn operation_fields(operation: Operation) -> [Field; 4] {
    let description = operation.describe();
    let mut fields = padded(&[match description.result {
        Kinds::NEVER | Kinds::NIL => Field::Unused,
        kinds if Type::of(kinds).is_scalar() => Field::Scalar,
        _ => Field::Value,
    }]);
    let mut index = 0;
    while index < description.operands.len() {
        let is_scalar = Type::of(description.operands[index].kinds).is_scalar();
        index += 1;
        if is_listed(operation) {
            assert!(!is_scalar, "a list holds values only");
            (fields[1], fields[2]) = (Field::List, Field::Bits);
        } else {
            fields[index] = if is_scalar { Field::Scalar } else { Field::Source };
        }
    }
    fields
}

impl Field {
    /// The bank of the register that the field names, if that is fixed.
    pub(crate) fn bank(self) -> Option<Bank> {
        match self {
            Self::Scalar | Self::ScalarBase => Some(Bank::Scalar),
            Self::Value | Self::Source | Self::ValueBase => Some(Bank::Value),
            _ => None,
        }
    }
}
