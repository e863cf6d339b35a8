//! Type checks and failures.

use howlframe_operations::{ErrorClass, Kinds};

use super::numbers::whole;
use super::to_string;
use crate::{Fault, Value};

#[cold]
#[inline(never)]
fn unexpected(value: &Value, what: &Value) -> Fault {
    Fault::mismatch(&what.text(), value)
}

#[inline]
fn expect(value: Value, kinds: Kinds, what: &Value) -> Result<Value, Fault> {
    if value.is(kinds) { Ok(value) } else { Err(unexpected(&value, what)) }
}

/// An int, or a float that stands for one.
#[inline]
pub(super) fn as_int(value: &Value) -> Option<i64> {
    match *value {
        Value::Int(int) => Some(int),
        Value::Float(float) => whole(float),
        _ => None,
    }
}

/// A float, or an int widened to one.
#[inline]
pub(super) fn as_float(value: &Value) -> Option<f64> {
    match *value {
        Value::Int(int) => Some(int as f64),
        Value::Float(float) => Some(float),
        _ => None,
    }
}

#[inline]
pub fn expect_bool(value: &Value, what: &Value) -> Result<bool, Fault> {
    match *value {
        Value::Bool(value) => Ok(value),
        _ => Err(unexpected(value, what)),
    }
}

#[inline]
pub fn expect_int(value: &Value, what: &Value) -> Result<i64, Fault> {
    as_int(value).ok_or_else(|| unexpected(value, what))
}

#[inline]
pub fn expect_float(value: &Value, what: &Value) -> Result<f64, Fault> {
    as_float(value).ok_or_else(|| unexpected(value, what))
}

#[inline]
pub fn expect_string(value: Value, what: &Value) -> Result<Value, Fault> {
    expect(value, Kinds::STRING, what)
}

#[inline]
pub fn expect_list(value: Value, what: &Value) -> Result<Value, Fault> {
    expect(value, Kinds::LIST, what)
}

#[inline]
pub fn expect_array(value: Value, what: &Value) -> Result<Value, Fault> {
    expect(value, Kinds::ARRAY, what)
}

#[inline]
pub fn expect_dict(value: Value, what: &Value) -> Result<Value, Fault> {
    expect(value, Kinds::DICT, what)
}

#[inline]
pub fn expect_key(value: Value, what: &Value) -> Result<Value, Fault> {
    if value.is(Kinds::STRING) { Ok(value) } else { to_string(&expect(value, Kinds::KEY, what)?) }
}

#[inline]
pub fn expect_kinds(value: Value, kinds: i64, what: &Value) -> Result<Value, Fault> {
    expect(value, Kinds::from_bits(kinds), what)
}

#[inline]
pub fn expect_function(value: Value, arity: i64) -> Result<Value, Fault> {
    match &value {
        Value::Function(closure) if i64::from(closure.arity) == arity => Ok(value),
        _ => Err(uncallable(&value, arity)),
    }
}

#[cold]
fn uncallable(value: &Value, given: i64) -> Fault {
    let Value::Function(closure) = value else {
        return Fault::mismatch("call expected function", value);
    };
    let (arity, plural) = (closure.arity, if closure.arity == 1 { "" } else { "s" });
    Fault::error(
        ErrorClass::ArityError,
        format!("function expected {arity} argument{plural}, got {given}"),
    )
}

#[inline]
pub fn has_kind(value: &Value, kinds: i64) -> bool {
    value.is(Kinds::from_bits(kinds))
}

#[inline]
pub fn is_nil(value: &Value) -> bool {
    matches!(value, Value::Nil)
}

pub fn type_of(value: &Value) -> Value {
    Value::string(value.type_name())
}

pub fn fail(class: &Value, message: &Value) -> Fault {
    let class = ErrorClass::from_name(&class.text()).unwrap_or(ErrorClass::RuntimeError);
    Fault::error(class, &*message.text())
}
