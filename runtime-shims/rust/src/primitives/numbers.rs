//! Arithmetic and bits.

use howlframe_operations::{ErrorClass, Kinds};

use super::checks::as_float;
use crate::{Fault, Value};

/// 2^63: the least float above every int, and the negative of the least int.
pub(super) const INT_BOUND: f64 = -(i64::MIN as f64);

/// The int that is exactly `value`, if there is one.
#[inline]
pub(super) fn whole(value: f64) -> Option<i64> {
    (value < INT_BOUND && value as i64 as f64 == value).then_some(value as i64)
}

#[cold]
#[inline(never)]
fn integer_overflow() -> Fault {
    Fault::error(ErrorClass::RuntimeError, "integer overflow")
}

#[inline]
fn finite(result: f64) -> Result<f64, Fault> {
    if result.is_finite() {
        Ok(result)
    } else {
        Err(Fault::error(ErrorClass::RuntimeError, "float overflow"))
    }
}

#[inline]
fn divisor<T: Default + PartialEq>(value: T) -> Result<T, Fault> {
    if value == T::default() {
        Err(Fault::error(ErrorClass::DivisionByZero, "division by zero"))
    } else {
        Ok(value)
    }
}

#[cold]
#[inline(never)]
fn not_a_number(symbol: &str, value: &Value) -> Fault {
    Fault::mismatch(&format!("{symbol} expected number"), value)
}

#[cold]
#[inline(never)]
pub(super) fn unlike_operands(symbol: &str, left: &Value, right: &Value) -> Fault {
    Fault::mismatched_pair(&format!("{symbol} expected two numbers or two strings"), left, right)
}

/// The operands of an operator, widened.
#[inline]
fn floats(symbol: &str, left: &Value, right: &Value) -> Result<(f64, f64), Fault> {
    let widen = |value| as_float(value).ok_or_else(|| not_a_number(symbol, value));
    Ok((widen(left)?, widen(right)?))
}

/// Applies `on_ints` to two ints, and `on_floats` to any other two numbers.
#[inline]
fn arithmetic(
    symbol: &str,
    (left, right): (&Value, &Value),
    on_ints: impl Fn(i64, i64) -> Result<i64, Fault>,
    on_floats: impl Fn(f64, f64) -> Result<f64, Fault>,
) -> Result<Value, Fault> {
    if let (&Value::Int(left), &Value::Int(right)) = (left, right) {
        return on_ints(left, right).map(Value::Int);
    }
    let (left, right) = floats(symbol, left, right)?;
    on_floats(left, right).map(Value::Float)
}

#[inline]
pub fn add(left: Value, right: &Value) -> Result<Value, Fault> {
    if left.is(Kinds::NUMBER) && right.is(Kinds::NUMBER) {
        arithmetic("+", (&left, right), int_add, float_add)
    } else if left.is(Kinds::STRING) && right.is(Kinds::STRING) {
        left.append_text(right)
    } else {
        Err(unlike_operands("+", &left, right))
    }
}

#[inline]
pub fn subtract(left: &Value, right: &Value) -> Result<Value, Fault> {
    arithmetic("-", (left, right), int_subtract, float_subtract)
}

#[inline]
pub fn multiply(left: &Value, right: &Value) -> Result<Value, Fault> {
    arithmetic("*", (left, right), int_multiply, float_multiply)
}

#[inline]
pub fn remainder(left: &Value, right: &Value) -> Result<Value, Fault> {
    arithmetic("%", (left, right), int_remainder, float_remainder)
}

#[inline]
pub fn negate(value: &Value) -> Result<Value, Fault> {
    match *value {
        Value::Int(int) => int_negate(int).map(Value::Int),
        Value::Float(float) => Ok(Value::Float(-float)),
        _ => Err(not_a_number("-", value)),
    }
}

#[inline]
pub fn divide(left: f64, right: f64) -> Result<f64, Fault> {
    finite(left / divisor(right)?)
}

pub fn floor_divide(left: &Value, right: &Value) -> Result<i64, Fault> {
    if let (&Value::Int(left), &Value::Int(right)) = (left, right) {
        return int_floor_divide(left, right);
    }
    let (left, right) = floats("//", left, right)?;
    // Taking the remainder off first keeps a quotient just under a whole number from rounding up.
    let rest = left % divisor(right)?;
    let quotient = (left - rest) / right - f64::from(opposes(rest, right));
    let floor = quotient.floor();
    float_floor(floor + f64::from(quotient - floor > 0.5))
}

/// Whether a truncated remainder lies on the other side of zero from its divisor.
#[inline]
fn opposes<T: Default + PartialOrd>(rest: T, divisor: T) -> bool {
    rest != T::default() && (rest < T::default()) != (divisor < T::default())
}

#[inline]
pub fn int_add(left: i64, right: i64) -> Result<i64, Fault> {
    left.checked_add(right).ok_or_else(integer_overflow)
}

#[inline]
pub fn int_subtract(left: i64, right: i64) -> Result<i64, Fault> {
    left.checked_sub(right).ok_or_else(integer_overflow)
}

#[inline]
pub fn int_multiply(left: i64, right: i64) -> Result<i64, Fault> {
    left.checked_mul(right).ok_or_else(integer_overflow)
}

#[inline]
pub fn int_negate(value: i64) -> Result<i64, Fault> {
    value.checked_neg().ok_or_else(integer_overflow)
}

#[inline]
pub fn int_floor_divide(left: i64, right: i64) -> Result<i64, Fault> {
    let quotient = left.checked_div(divisor(right)?).ok_or_else(integer_overflow)?;
    Ok(quotient - i64::from(opposes(left % right, right)))
}

#[inline]
pub fn int_remainder(left: i64, right: i64) -> Result<i64, Fault> {
    let rest = left.wrapping_rem(divisor(right)?);
    Ok(if opposes(rest, right) { rest + right } else { rest })
}

#[inline]
pub fn int_increment(value: i64) -> i64 {
    value.wrapping_add(1)
}

#[inline]
pub fn small_add(left: i64, right: i64) -> i64 {
    left.wrapping_add(right)
}

#[inline]
pub fn small_subtract(left: i64, right: i64) -> i64 {
    left.wrapping_sub(right)
}

#[inline]
pub fn small_multiply(left: i64, right: i64) -> i64 {
    left.wrapping_mul(right)
}

/// Only forged bytecode divides by zero here, or in the next two.
#[inline]
pub fn small_divide(left: i64, right: i64) -> i64 {
    (left as u64).checked_div(right as u64).unwrap_or(0) as i64
}

#[inline]
pub fn small_remainder(left: i64, right: i64) -> i64 {
    (left as u64).checked_rem(right as u64).unwrap_or(0) as i64
}

#[inline]
pub fn short_remainder(left: i64, right: i64) -> i64 {
    (left as u32).checked_rem(right as u32).unwrap_or(0).into()
}

#[inline]
pub fn range_next(current: i64, stride: i64, end: i64) -> i64 {
    current.checked_add(stride).unwrap_or(end)
}

#[inline]
pub fn number_of(is_int: bool, whole: i64, real: f64) -> Value {
    if is_int { Value::Int(whole) } else { Value::Float(real) }
}

#[inline]
pub fn int_to_float(value: i64) -> f64 {
    value as f64
}

#[inline]
pub fn float_add(left: f64, right: f64) -> Result<f64, Fault> {
    finite(left + right)
}

#[inline]
pub fn float_subtract(left: f64, right: f64) -> Result<f64, Fault> {
    finite(left - right)
}

#[inline]
pub fn float_multiply(left: f64, right: f64) -> Result<f64, Fault> {
    finite(left * right)
}

#[inline]
pub fn float_negate(value: f64) -> f64 {
    -value
}

#[inline]
pub fn float_remainder(left: f64, right: f64) -> Result<f64, Fault> {
    let rest = left % divisor(right)?;
    Ok(if opposes(rest, right) { rest + right } else { rest })
}

#[inline]
pub fn float_floor(value: f64) -> Result<i64, Fault> {
    whole(value.floor()).ok_or_else(integer_overflow)
}

#[inline]
pub fn sqrt(value: f64) -> Result<f64, Fault> {
    if value < 0.0 {
        return Err(Fault::error(
            ErrorClass::ValueError,
            "sqrt expected a number that is not negative",
        ));
    }
    Ok(value.sqrt())
}

#[inline]
pub fn bit_and(left: i64, right: i64) -> i64 {
    left & right
}

#[inline]
pub fn bit_or(left: i64, right: i64) -> i64 {
    left | right
}

#[inline]
pub fn bit_xor(left: i64, right: i64) -> i64 {
    left ^ right
}

#[inline]
pub fn shift_left(value: i64, count: i64) -> Result<i64, Fault> {
    if (0..64).contains(&count) { Ok(value << count) } else { Err(bad_shift("shift_left", count)) }
}

#[inline]
pub fn shift_right(value: i64, count: i64) -> Result<i64, Fault> {
    if (0..64).contains(&count) { Ok(value >> count) } else { Err(bad_shift("shift_right", count)) }
}

#[cold]
#[inline(never)]
fn bad_shift(name: &str, count: i64) -> Fault {
    Fault::error(
        ErrorClass::ValueError,
        format!("{name} expected a count from 0 to 63, got {count}"),
    )
}
