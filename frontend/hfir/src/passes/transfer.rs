//! What the types of an operation's operands say about its result.

use crate::Type;
use howlframe_operations::{Kinds, Operation};

/// `kinds` is the constant bit set of `has_kind` and `expect_kinds`. A wider operand never gives a
/// narrower result, and `never` means that the operation is sure to fail.
pub(super) fn result_type(
    operation: Operation,
    operand: impl Fn(usize) -> Type,
    kinds: Option<Kinds>,
) -> Type {
    use Operation::*;
    let declared = Type::of(operation.describe().result);
    let given = |accepted: Kinds| {
        if operand(0).kinds().intersects(accepted) { declared } else { Type::NEVER }
    };
    match (operation, kinds) {
        (ExpectBool | ExpectString | ExpectList | ExpectArray | ExpectDict | ExpectFunction, _) => {
            operand(0).meet(declared)
        }
        (ExpectInt | ExpectFloat, _) => given(Kinds::NUMBER),
        (ExpectKey, _) => given(Kinds::KEY),
        (ExpectKinds, Some(kinds)) => operand(0).meet(Type::of(kinds)),
        (HasKind, Some(kinds)) => membership(operand(0), Type::of(kinds)),
        (IsNil, _) => membership(operand(0), Type::NIL),
        (Not, _) => operand(0).truth().map_or(Type::BOOL, |truth| Type::exactly(!truth)),
        (JsonParse, _) => Type::of(super::flow::JSON),
        (Negate | Append, _) => operand(0).meet(declared),
        (Add | Subtract | Multiply | Remainder, _) => {
            let (left, right) = (operand(0).kinds(), operand(1).kinds());
            let both_numbers = left.intersects(Kinds::NUMBER) && right.intersects(Kinds::NUMBER);
            let widened = if both_numbers { (left | right) & Kinds::FLOAT } else { Kinds::NEVER };
            Type::of((left & right | widened) & declared.kinds())
        }
        _ => declared,
    }
}

/// The answer to "is a value of type `actual` in `set`?".
pub(super) fn membership(actual: Type, set: Type) -> Type {
    if set.contains(actual) {
        Type::exactly(true)
    } else if actual.meet(set) == Type::NEVER {
        Type::exactly(false)
    } else {
        Type::BOOL
    }
}
