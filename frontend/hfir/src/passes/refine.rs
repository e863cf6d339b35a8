//! Picks the cheapest way to perform an operation on operands whose types are known.

use crate::{Constant, Function, Type, ValueId};
use howlframe_operations::{Kinds, Operation};
use std::sync::LazyLock;

pub(super) enum Refined {
    /// The result is the first operand.
    Operand,
    Constant(Constant),
    /// This operation of the operand at that index alone.
    Unary(Operation, usize),
    /// This operation of the same operands, after widening the ints among them if `widen`.
    Replace {
        operation: Operation,
        widen: bool,
    },
}

/// For each operation, those that refine it.
static REFINEMENTS: LazyLock<Vec<Vec<Operation>>> = LazyLock::new(|| {
    let mut refinements = vec![Vec::new(); Operation::ALL.len()];
    for special in Operation::ALL {
        special
            .describe()
            .refines
            .iter()
            .for_each(|&general| refinements[general as usize].push(special));
    }
    refinements
});

/// `tested` is the constant bit set of an `expect_kinds`.
pub(super) fn refine(
    function: &Function,
    operation: Operation,
    operands: &[ValueId],
    tested: Option<Kinds>,
) -> Refined {
    use Operation::*;
    let kinds = |index: usize| {
        operands.get(index).map_or(Kinds::NEVER, |&value| function.ty(value).kinds())
    };
    let first = kinds(0);
    match operation {
        ExpectBool | ExpectInt | ExpectFloat | ExpectString | ExpectList | ExpectArray
        | ExpectDict | ExpectKey | ToString | ToInt | ToFloat | BytesToString | ToBytes
            if first == operation.describe().result =>
        {
            return Refined::Operand;
        }
        ExpectKinds if tested.is_some_and(|tested| tested.contains(first)) => {
            return Refined::Operand;
        }
        ExpectFloat | ToFloat | IntToFloat if first == Kinds::INT => {
            return match function.constant(operands[0]) {
                Some(&Constant::Int(value)) => Refined::Constant(Constant::Float(value as f64)),
                _ => Refined::Unary(IntToFloat, 0),
            };
        }
        ExpectKey if first == Kinds::INT => return Refined::Unary(IntToString, 0),
        Equal if kinds(1) == Kinds::NIL => return Refined::Unary(IsNil, 0),
        Equal if first == Kinds::NIL => return Refined::Unary(IsNil, 1),
        AdmitCollection if !first.intersects(Kinds::SEQUENCE | Kinds::DICT) => {
            return Refined::Constant(Constant::Nil);
        }
        _ => {}
    }

    let mixed = first.is_single() && kinds(1).is_single() && first | kinds(1) == Kinds::NUMBER;
    let widen = mixed
        && match operation {
            Add | Subtract | Multiply | Remainder => true,
            // Comparisons go by exact value, so only an int that a float can hold may become one.
            Equal | Less | LessEqual | Greater | GreaterEqual => operands.iter().any(|&value| {
                matches!(function.constant(value), Some(Constant::Int(int)) if int.unsigned_abs() <= 1 << 53)
            }),
            _ => false,
        };
    let fits = |special: &&Operation| {
        let types =
            operands.iter().map(|&value| if widen { Type::FLOAT } else { function.ty(value) });
        types
            .zip(special.describe().operands)
            .all(|(ty, operand)| operand.kinds.contains(ty.kinds()))
    };
    let special = REFINEMENTS[operation as usize].iter().find(fits);
    Refined::Replace { operation: special.copied().unwrap_or(operation), widen }
}
