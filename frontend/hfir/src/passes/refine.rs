//! Picks the cheapest way to perform an operation on operands whose types are known.

use super::heap::Port;
use super::infer::tested_kinds;
use super::specialise::Rewriter;
use crate::{Constant, Instruction, InstructionKind, Operands, Type, ValueId};
use howlframe_operations::{Kinds, Operation};
use std::sync::LazyLock;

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

impl Rewriter<'_> {
    /// Emits what stands for the primitive, and gives its result.
    pub fn primitive(
        &mut self,
        old: &Instruction,
        operation: Operation,
        mut operands: Operands,
    ) -> ValueId {
        if let Some(result) = self.shortcut(old, operation, &operands) {
            return result;
        }
        self.check_misses(operation, &mut operands);
        self.widen_mixed(operation, &mut operands);
        let fits = |special: &&Operation| {
            operands
                .iter()
                .zip(special.describe().operands)
                .all(|(&value, operand)| operand.kinds.contains(self.kinds(value)))
        };
        let operation =
            REFINEMENTS[operation as usize].iter().find(fits).copied().unwrap_or(operation);
        self.by_power_of_two(operation, &operands)
            .or_else(|| self.packed(old, operation, &operands))
            .unwrap_or_else(|| self.operation(operation, &operands))
    }

    fn kinds(&self, value: ValueId) -> Kinds {
        self.target.ty(value).kinds()
    }

    fn operation(&mut self, operation: Operation, operands: &[ValueId]) -> ValueId {
        self.emit(
            InstructionKind::Primitive(operation),
            operands,
            Type::of(operation.describe().result),
        )
    }

    /// Checks and conversions that the types make needless, or simpler.
    fn shortcut(
        &mut self,
        old: &Instruction,
        operation: Operation,
        operands: &[ValueId],
    ) -> Option<ValueId> {
        use Operation::*;
        let value = *operands.first()?;
        let kinds = self.kinds(value);
        Some(match operation {
            ExpectBool | ExpectInt | ExpectFloat | ExpectString | ExpectList | ExpectArray
            | ExpectDict | ExpectKey | ToString | ToInt | ToFloat | BytesToString | ToBytes
                if kinds == operation.describe().result =>
            {
                value
            }
            ExpectKinds
                if tested_kinds(self.source, old).is_some_and(|tested| tested.contains(kinds)) =>
            {
                value
            }
            ExpectFloat | ToFloat | IntToFloat if kinds == Kinds::INT => self.widen(value),
            ExpectFunction if kinds == Kinds::FUNCTION && self.arity_is_certain(old) => value,
            ExpectKey if kinds == Kinds::INT => self.operation(IntToString, &[value]),
            Equal if self.kinds(operands[1]) == Kinds::NIL => self.operation(IsNil, &[value]),
            Equal if kinds == Kinds::NIL => self.operation(IsNil, &[operands[1]]),
            AdmitCollection if !kinds.intersects(Kinds::SEQUENCE | Kinds::DICT) => {
                self.target.new_constant(Constant::Nil)
            }
            _ => return None,
        })
    }

    fn arity_is_certain(&self, check: &Instruction) -> bool {
        match (
            self.instance.facts[check.operands[0]].class,
            self.source.constant(check.operands[1]),
        ) {
            (Some(class), Some(&Constant::Int(arity))) => {
                self.inference.heap.arity(class) == Some(arity as usize)
            }
            _ => false,
        }
    }

    /// An operand such as "an int, or what `list_get` gives on a miss" is checked by itself, with the
    /// operator's own message, so that the operator can work unboxed.
    fn check_misses(&mut self, operation: Operation, operands: &mut [ValueId]) {
        let (Some(expectation), &mut [left, right]) =
            (operation.describe().expected, &mut *operands)
        else {
            return;
        };
        let accepted = operation.operand(0).kinds;
        let [first, second] = [left, right].map(|value| self.kinds(value));
        let (usable, messages) = match accepted {
            Kinds::NUMBER => (accepted, [expectation.to_owned(), expectation.to_owned()]),
            // These name both operands, so the other one has to be certain.
            _ if accepted == Kinds::NUMBER | Kinds::STRING
                && first.is_single() != second.is_single() =>
            {
                let certain = if first.is_single() { first } else { second };
                let usable = if certain == Kinds::STRING { certain } else { Kinds::NUMBER };
                (
                    usable,
                    [
                        format!("{expectation}, got {{}} and {certain}"),
                        format!("{expectation}, got {certain} and {{}}"),
                    ],
                )
            }
            _ => return,
        };
        // Beside a float, arithmetic widens any number.
        let widens = [first, second].contains(&Kinds::FLOAT) && widens_ints(operation);
        let fits = |kinds: Kinds| (kinds & usable).is_single() || widens && kinds.contains(usable);
        if !fits(first) || !fits(second) {
            return;
        }
        for (operand, message) in operands.iter_mut().zip(messages) {
            let check = match self.kinds(*operand) {
                kinds if kinds.is_single() => continue,
                kinds if kinds & usable == Kinds::INT => Operation::ExpectInt,
                kinds if kinds & usable == Kinds::STRING => Operation::ExpectString,
                _ => Operation::ExpectFloat,
            };
            let what = self.target.new_constant(Constant::String(message.into()));
            *operand = self.operation(check, &[*operand, what]);
        }
    }

    fn widen_mixed(&mut self, operation: Operation, operands: &mut [ValueId]) {
        use Operation::*;
        let position = match *operands {
            [left, right]
                if [self.kinds(left), self.kinds(right)] == [Kinds::INT, Kinds::FLOAT] =>
            {
                0
            }
            [left, right]
                if [self.kinds(left), self.kinds(right)] == [Kinds::FLOAT, Kinds::INT] =>
            {
                1
            }
            _ => return,
        };
        // Comparisons go by exact value, so only an int that a float can hold may become one.
        let is_exact = matches!(self.target.constant(operands[position]), Some(Constant::Int(int)) if int.unsigned_abs() <= 1 << 53);
        if widens_ints(operation)
            || is_exact && matches!(operation, Equal | Less | LessEqual | Greater | GreaterEqual)
        {
            operands[position] = self.widen(operands[position]);
        }
    }

    fn widen(&mut self, value: ValueId) -> ValueId {
        match self.target.constant(value) {
            Some(&Constant::Int(int)) => self.target.new_constant(Constant::Float(int as f64)),
            _ => self.operation(Operation::IntToFloat, &[value]),
        }
    }

    /// Floor division and its remainder are a shift and a mask, for negative ints too.
    fn by_power_of_two(&mut self, operation: Operation, operands: &[ValueId]) -> Option<ValueId> {
        let &Constant::Int(divisor @ 1..) = self.target.constant(*operands.get(1)?)? else {
            return None;
        };
        let (operation, operand) = match operation {
            _ if divisor.count_ones() != 1 => return None,
            Operation::IntRemainder => (Operation::BitAnd, divisor - 1),
            Operation::IntFloorDivide => (Operation::ShiftRight, divisor.ilog2().into()),
            _ => return None,
        };
        let operand = self.target.new_constant(Constant::Int(operand));
        Some(self.operation(operation, &[operands[0], operand]))
    }

    /// Every array of a class that only ever holds bools, ints or floats is made packed, so the
    /// accesses that know their receiver to be an array can go straight to the bare values.
    fn packed(
        &mut self,
        old: &Instruction,
        operation: Operation,
        operands: &[ValueId],
    ) -> Option<ValueId> {
        use Operation::*;
        let makes = matches!(operation, Array | ToArray | ArrayFill);
        let array = if makes { old.result } else { *old.operands.first()? };
        let content = self.inference.heap.through(self.instance.facts[array].class?, Port::Content);
        let [get, set, push] = match content {
            Type::BOOL => [BoolArrayGet, BoolArraySet, BoolArrayPush],
            Type::INT => [IntArrayGet, IntArraySet, IntArrayPush],
            Type::FLOAT => [FloatArrayGet, FloatArraySet, FloatArrayPush],
            _ => return None,
        };
        let is_array = operands.first().is_some_and(|&first| self.kinds(first) == Kinds::ARRAY);
        Some(match operation {
            ArrayGet => self.operation(get, operands),
            ArraySet => self.operation(set, operands),
            ArrayPush => self.operation(push, operands),
            Append if is_array => {
                self.operation(push, operands);
                operands[0]
            }
            ArrayFill => self.operation(PackedFill, operands),
            Array | ToArray => {
                let operands = [
                    self.operation(operation, operands),
                    self.target.new_constant(Constant::Int(content.kinds().bits())),
                ];
                self.operation(ArrayPack, &operands);
                operands[0]
            }
            _ => return None,
        })
    }
}

/// Whether, given an int and a float, the operation works on two floats and gives one.
fn widens_ints(operation: Operation) -> bool {
    matches!(
        operation,
        Operation::Add | Operation::Subtract | Operation::Multiply | Operation::Remainder
    )
}
