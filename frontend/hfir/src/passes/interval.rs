//! Intervals of ints, and what each operation makes of them.

use howlframe_operations::Operation;

/// The largest int that every host holds as a plain number.
const MAX_SMALL: i128 = (1 << 53) - 1;
/// No string, bytes, sequence or dict is longer.
const MAX_LENGTH: i128 = 1 << 28;

/// Both ends are included. Wide enough to hold the exact result of an operation that overflows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const FULL: Self = Self::new(i64::MIN as i128, i64::MAX as i128);
    pub const EMPTY: Self = Self::new(Self::FULL.high, Self::FULL.low);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn within(self, other: Self) -> Self {
        Some(Self::new(self.low.max(other.low), self.high.min(other.high)))
            .filter(|both| !both.is_empty())
            .unwrap_or(Self::EMPTY)
    }

    /// Leaps past `grown` to one of a few bounds, so that a loop is not followed turn by turn.
    pub fn widened(self, grown: Self) -> Self {
        let high =
            [1 << 32, MAX_SMALL, Self::FULL.high].into_iter().find(|&bound| bound >= grown.high);
        let low = [0, -1 << 32, Self::FULL.low].into_iter().find(|&bound| bound <= grown.low);
        Self::new(
            low.filter(|_| grown.low < self.low).unwrap_or(self.low),
            high.filter(|_| grown.high > self.high).unwrap_or(self.high),
        )
    }

    fn is_small(self) -> bool {
        -MAX_SMALL <= self.low && self.high <= MAX_SMALL
    }

    fn corners(self, other: Self, combine: fn(i128, i128) -> i128) -> Self {
        let values = [self.low, self.high]
            .into_iter()
            .flat_map(|left| [other.low, other.high].map(|right| combine(left, right)));
        values.fold(Self::new(i128::MAX, i128::MIN), |all, value| all.hull(Self::new(value, value)))
    }
}

/// The exact results of an operation on ints. An operand that is absent, or no int, is `FULL`.
pub(super) fn result(operation: Operation, left: Interval, right: Interval) -> Interval {
    use Operation::*;
    match operation {
        _ if left.is_empty() || right.is_empty() => Interval::EMPTY,
        IntAdd => left.corners(right, |a, b| a + b),
        IntSubtract => left.corners(right, |a, b| a - b),
        IntMultiply => left.corners(right, |a, b| a * b),
        IntIncrement => Interval::new(left.low + 1, left.high + 1),
        IntNegate => Interval::new(-left.high, -left.low),
        IntFloorDivide if right.low > 0 => left.corners(right, i128::div_euclid),
        IntRemainder if right.low >= 0 => Interval::new(0, (right.high - 1).max(0)),
        ShiftRight if right.low >= 0 && right.high < 64 => left.corners(right, |a, b| a >> b),
        BitAnd if left.low >= 0 || right.low >= 0 => Interval::new(
            0,
            [left, right]
                .iter()
                .filter(|side| side.low >= 0)
                .map(|side| side.high)
                .min()
                .unwrap_or(0),
        ),
        BitOr | BitXor if left.low >= 0 && right.low >= 0 => Interval::new(
            0,
            (left.high.max(right.high) as u128 + 1).next_power_of_two() as i128 - 1,
        ),
        StrLen | ListLen | ListLength | ArrayLength | MethodSize | MapLen => {
            Interval::new(0, MAX_LENGTH)
        }
        StringFind | StringFindLast => Interval::new(-1, MAX_LENGTH),
        CharCode | CodePointAt => Interval::new(0, u32::from(char::MAX).into()),
        _ => Interval::FULL,
    }
}

/// The form of the operation that needs no check and no BigInt, if these operands allow it.
pub(super) fn unchecked(
    operation: Operation,
    left: Interval,
    right: Interval,
) -> Option<Operation> {
    use Operation::*;
    let small = left.is_small() && right.is_small() && result(operation, left, right).is_small();
    // With a negative operand a host's `%` and `/` differ from ours, and JavaScript's `*` can give -0.
    Some(match operation {
        _ if !small => return None,
        IntAdd => SmallAdd,
        IntSubtract => SmallSubtract,
        IntMultiply if left.low >= 0 && right.low >= 0 => SmallMultiply,
        IntRemainder if left.low >= 0 && right.low > 0 => {
            if left.high.max(right.high) <= i32::MAX.into() {
                ShortRemainder
            } else {
                SmallRemainder
            }
        }
        IntFloorDivide if left.low >= 0 && right.low > 0 => SmallDivide,
        _ => return None,
    })
}
