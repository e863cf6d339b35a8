//! The methods that several kinds of receiver share. Their errors start with a stable tag.

use howlframe_operations::{ErrorClass, Kinds};

use super::checks::as_int;
use super::sequences::length;
use super::{array_get, array_set, dict_get};
use crate::{Fault, Value};

#[inline]
pub fn method_size(receiver: &Value) -> Result<i64, Fault> {
    let size = match receiver {
        Value::List(..) | Value::Array(_) | Value::Bytes(_) => length(receiver),
        Value::Short(_) | Value::Text(..) => receiver.code_points(),
        Value::Dict(dict) => dict.len(),
        _ => return Err(unsupported("size", receiver)),
    };
    Ok(size as i64)
}

#[inline]
pub fn method_get(receiver: &Value, key: &Value) -> Result<Value, Fault> {
    match receiver {
        Value::List(..) | Value::Array(_) | Value::Bytes(_) => {
            array_get(receiver, strict_index(key)?)
        }
        Value::Dict(_) => Ok(dict_get(receiver, strict_key(key)?)),
        _ => Err(unsupported("get", receiver)),
    }
}

#[inline]
pub fn method_set(receiver: &Value, key: &Value, value: Value) -> Result<(), Fault> {
    match receiver {
        Value::Array(_) => array_set(receiver, strict_index(key)?, value),
        Value::Dict(dict) => dict.insert(strict_key(key)?, value),
        _ => Err(unsupported("set", receiver)),
    }
}

#[inline]
fn strict_index(index: &Value) -> Result<i64, Fault> {
    as_int(index)
        .ok_or_else(|| Fault::mismatch("[core/array/index_type] expected int index", index))
}

#[inline]
fn strict_key(key: &Value) -> Result<&Value, Fault> {
    if key.is(Kinds::STRING) {
        Ok(key)
    } else {
        Err(Fault::mismatch("[core/map/key_type] expected string key", key))
    }
}

#[cold]
#[inline(never)]
fn unsupported(method: &str, receiver: &Value) -> Fault {
    let message = format!(
        "[core/mir_call/method_unsupported] {} has no method .{method}",
        receiver.type_name()
    );
    Fault::error(ErrorClass::TypeError, message)
}
