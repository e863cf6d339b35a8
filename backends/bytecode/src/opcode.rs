//! The opcodes: those below for control and storage, and one for each operation of the table.
//!
//! A declaration is `Name(fields) [marks]`, in the words of [`Field`] and [`Mark`]. Its comment
//! calls the fields `a` to `d`, and becomes a row of `docs/bytecode.md`.

use crate::{Field, Mark};
use howlframe_hfir::Type;
use howlframe_operations::{Kinds, Operation, page_form, with_operations};

macro_rules! opcodes {
    ($($(#[doc = $doc:literal])* $name:ident($($field:ident),*) $([$($mark:ident),*])?)*;
     $($operation:ident)*) => {
        /// The opcode of an operation has the result in its first field, and the operands after it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[repr(u16)]
        pub enum Opcode {
            $($(#[doc = $doc])* $name,)*
            $($operation,)*
        }

        impl Opcode {
            pub const ALL: &[Self] = &[$(Self::$name,)* $(Self::$operation,)*];

            pub const fn of(operation: Operation) -> Self {
                match operation {
                    $(Operation::$operation => Self::$operation,)*
                    page_form!() => panic!("a page form is not feasible in bytecode"),
                }
            }

            pub const fn operation(self) -> Option<Operation> {
                match self {
                    $(Self::$name => None,)*
                    $(Self::$operation => Some(Operation::$operation),)*
                }
            }

            const DECLARATIONS: &[Declaration] = &[
                $(Declaration::new(&[$(Field::$field),*], &[$($(Mark::$mark),*)?]),)*
                $(Declaration::new(&operation_fields(Operation::$operation), &[]),)*
            ];

            pub fn meaning(self) -> &'static str {
                match self {
                    $(Self::$name => concat!($($doc),*).trim_start(),)*
                    $(Self::$operation => Operation::$operation.describe().doc,)*
                }
            }
        }
    };
}

macro_rules! define_opcodes {
    ($($operation:ident $function:ident)*) => { opcodes! {
        /// `a` = whether `b` is not 0.
        LoadBool(ToBool, Bits) [Sure]
        /// `a` = the int whose halves are `b` and `c`.
        LoadInt(ToInt, IntBits, Rest) [Sure]
        /// `a` = the float whose halves are `b` and `c`.
        LoadFloat(ToFloat, FloatBits, Rest) [Sure]
        /// `a = b`.
        CopyScalar(ToScalar, Scalar) [Sure]
        /// `a = b`.
        Assign(ToSame, Owned) [Sure]
        /// Lets go of what `a` holds.
        Release(Released) [Sure]
        /// `a` = the bool `b`.
        BoxBool(ToUncounted, Bool) [Sure]
        /// `a` = the int `b`.
        BoxInt(ToUncounted, Int) [Sure]
        /// `a` = the float `b`.
        BoxFloat(ToUncounted, Float) [Sure]
        /// `a` = the bool that `b` is, or else false.
        UnboxBool(ToBool, Owned) [Sure]
        /// `a` = the int that `b` is, or else 0.
        UnboxInt(ToInt, Owned) [Sure]
        /// `a` = the float that `b` is, or else 0.0.
        UnboxFloat(ToFloat, Owned) [Sure]
        /// `a = b + c`, checked, for a signed `c`.
        AddImmediate(ToInt, Int, Bits)

        /// Goes to `a`.
        Jump(Target) [Sure, Last]
        /// Goes to `a` if `b` is true.
        JumpIf(Target, Bool) [Sure]
        /// Goes to `a` if `b` is false.
        JumpUnless(Target, Bool) [Sure]
        /// Goes to `a` if `b < c`.
        JumpIfLess(Target, Int, Int) [Sure]
        /// Goes to `a` if `b <= c`.
        JumpIfAtMost(Target, Int, Int) [Sure]
        /// Goes to `a` if `b = c`.
        JumpIfEqual(Target, Int, Int) [Sure]
        /// Goes to `a` if `b != c`.
        JumpIfUnequal(Target, Int, Int) [Sure]
        /// Goes to `a` if `b < c`, for a signed `c`.
        JumpIfLessImmediate(Target, Int, Bits) [Sure]
        /// The same for `b > c`.
        JumpIfGreaterImmediate(Target, Int, Bits) [Sure]
        /// The same for `b = c`.
        JumpIfEqualImmediate(Target, Int, Bits) [Sure]
        /// The same for `b != c`.
        JumpIfUnequalImmediate(Target, Int, Bits) [Sure]
        /// Goes to `a` if `b < c`.
        JumpIfFloatLess(Target, Float, Float) [Sure]
        /// Goes to `a` if `b <= c`.
        JumpIfFloatAtMost(Target, Float, Float) [Sure]
        /// Goes to `a` if `b = c`.
        JumpIfFloatEqual(Target, Float, Float) [Sure]
        /// Goes to `a` if `b != c`.
        JumpIfFloatUnequal(Target, Float, Float) [Sure]
        /// Goes to `a` if the kind of `b` is in the set `c`.
        JumpIfKind(Target, Source, Bits) [Sure]
        /// Goes to `a` if `b` is a struct of shape `c` (for `d` = 1) or is not (for `d` = 0).
        JumpIfRecord(Target, Source, Shape, Bits) [Sure]
        /// `JumpIfLess` to a `Spend`, which it performs itself while steps are in hand.
        LoopIfLess(StepTarget, Int, Int) [Sure]
        /// The same for `JumpIfAtMost`.
        LoopIfAtMost(StepTarget, Int, Int) [Sure]
        /// `b = b + d`, checked, and then `LoopIfLess`.
        AddAndLoop(StepTarget, Int, Int, Bits)

        /// Spends a step.
        Spend() [Spends]
        /// Fails if too many calls are active.
        CheckDepth() [ChecksDepth]
        /// `CheckDepth`, then `Spend`.
        Enter() [ChecksDepth, Spends]
        /// `a` = what function `b` gives, with its registers starting at `c` and `d`.
        Call(ToResult, Function, ScalarBase, ValueBase)
        /// The same for the function value `b`, whose captures follow the arguments.
        CallClosure(ToValue, Callee, ScalarBase, ValueBase)
        /// Returns nothing.
        Return() [Sure, Last, Returns]
        /// Returns `a`.
        ReturnScalar(Scalar) [Sure, Last, Returns]
        /// Returns `a`.
        ReturnValue(Owned) [Sure, Last, Returns]
        /// `a` = the message of the error that led here.
        CaughtError(ToValue) [Sure]
        /// Stands where no run arrives, and fails.
        Trap() [Last]

        /// `a` = function `b` as a value, with the listed captures.
        MakeClosure(ToValue, Function, List, Rest)
        /// `a` = a new cell that holds `b`.
        NewCell(ToValue, Owned)
        /// `a` = what the cell `b` holds.
        ReadCell(ToValue, Source)
        /// The cell `a` now holds `b`.
        WriteCell(Source, Owned)
        /// `a` = global `b`.
        ReadGlobal(ToValue, Global)
        /// Global `a` = `b`.
        WriteGlobal(Global, Owned)
        /// `a` = a new struct of shape `b`, with the listed fields.
        NewRecord(ToValue, Shape, List, Rest)
        /// `a` = whether `b` is a struct of shape `c`.
        IsRecord(ToBool, Source, Shape)
        /// `a` = field number `c` of `b`.
        ReadField(ToValue, Source, Bits)
        /// The same, unboxed as by `UnboxBool`.
        ReadBoolField(ToBool, Source, Bits)
        /// The same, unboxed as by `UnboxInt`.
        ReadIntField(ToInt, Source, Bits)
        /// The same, unboxed as by `UnboxFloat`.
        ReadFloatField(ToFloat, Source, Bits)
        /// Field number `c` of `a` = `b`.
        WriteField(Source, Owned, Bits)
        /// The same for the int `b`.
        WriteIntField(Source, Int, Bits)
        /// The same for the float `b`.
        WriteFloatField(Source, Float, Bits)
        ; $($operation)*
    } };
}
with_operations!(define_opcodes);

/// A declaration, in the form that answers the verifier's questions at once.
struct Declaration {
    fields: [Field; 4],
    /// A bit for each [`Field`] that it has, and one for each [`Mark`].
    kinds: u64,
    marks: u8,
}

impl Declaration {
    const fn new(mut fields: &[Field], mut marks: &[Mark]) -> Self {
        let mut declaration = Self { fields: padded(fields), kinds: 0, marks: 0 };
        while let [kind, rest @ ..] = fields {
            declaration.kinds |= 1 << *kind as u8;
            fields = rest;
        }
        while let [mark, rest @ ..] = marks {
            declaration.marks |= 1 << *mark as u8;
            marks = rest;
        }
        declaration
    }
}

impl Opcode {
    #[inline]
    pub const fn fields(self) -> [Field; 4] {
        Self::DECLARATIONS[self as usize].fields
    }

    #[inline]
    pub const fn has(self, kind: Field) -> bool {
        Self::DECLARATIONS[self as usize].kinds >> kind as u8 & 1 == 1
    }

    #[inline]
    pub const fn is(self, mark: Mark) -> bool {
        Self::DECLARATIONS[self as usize].marks >> mark as u8 & 1 == 1
    }
}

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
        Kinds::BOOL => Field::ToBool,
        Kinds::INT => Field::ToInt,
        Kinds::FLOAT => Field::ToFloat,
        kinds if Type::UNCOUNTED.kinds().contains(kinds) => Field::ToUncounted,
        _ => Field::ToValue,
    }]);
    let mut index = 0;
    while index < description.operands.len() {
        let operand = &description.operands[index];
        index += 1;
        if is_listed(operation) {
            assert!(!Type::of(operand.kinds).is_scalar(), "a list holds values only");
            (fields[1], fields[2]) = (Field::List, Field::Rest);
        } else {
            fields[index] = match operand.kinds {
                Kinds::BOOL => Field::Bool,
                Kinds::INT => Field::Int,
                Kinds::FLOAT => Field::Float,
                _ if operand.owned => Field::Owned,
                _ => Field::Source,
            };
        }
    }
    fields
}
