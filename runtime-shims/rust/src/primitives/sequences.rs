//! Lists and arrays.

use howlframe_operations::{ErrorClass, Kinds, Operation};

use crate::{Fault, Value, View, limits};

/// The items of the operand of `operation` at `index`, which must be a sequence.
#[inline]
fn sequence(operation: Operation, index: usize, value: &Value) -> Result<View<'_, [Value]>, Fault> {
    if value.is(Kinds::SEQUENCE) {
        Ok(value.items())
    } else {
        Err(Fault::operand(operation, index, value))
    }
}

/// The number of items in a sequence or bytes.
#[inline]
pub(super) fn length(items: &Value) -> usize {
    match items {
        Value::List(length, _) => *length as usize,
        Value::Array(buffer) => buffer.len(),
        _ => items.octets().len(),
    }
}

/// The item of a sequence or bytes at `index`.
#[inline]
pub(super) fn item(items: &Value, index: i64) -> Option<Value> {
    let index = usize::try_from(index).ok()?;
    match items {
        Value::List(length, buffer) if index < *length as usize => {
            buffer.items().get(index).cloned()
        }
        Value::Array(buffer) => buffer.items().get(index).cloned(),
        _ => items.octets().get(index).map(|&byte| Value::Int(byte.into())),
    }
}

fn copy(items: &[Value]) -> Result<Vec<Value>, Fault> {
    limits::admit_items(items.len())?;
    Ok(items.to_vec())
}

#[inline]
pub fn list(values: Vec<Value>) -> Value {
    Value::list(values)
}

#[inline]
pub fn array(values: Vec<Value>) -> Value {
    Value::array(values)
}

pub fn array_fill(count: i64, value: &Value) -> Result<Value, Fault> {
    if count < 0 {
        return Err(Fault::error(
            ErrorClass::ValueError,
            format!("array_fill expected a count that is not negative, got {count}"),
        ));
    }
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    limits::admit_items(count)?;
    Ok(Value::array(vec![value.clone(); count]))
}

pub fn to_array(items: &Value) -> Result<Value, Fault> {
    copy(&sequence(Operation::ToArray, 0, items)?).map(Value::array)
}

#[inline]
pub fn append(target: Value, value: Value) -> Result<Value, Fault> {
    match target {
        Value::List(..) => list_append(target, value),
        Value::Array(_) => array_push(&target, value).map(|()| target),
        _ => Err(Fault::operand(Operation::Append, 0, &target)),
    }
}

#[inline]
pub fn list_append(target: Value, value: Value) -> Result<Value, Fault> {
    Ok(target.into_open_buffer(1)?.into_list([value]))
}

pub fn list_extend(target: Value, items: &Value) -> Result<Value, Fault> {
    let count = sequence(Operation::ListExtend, 1, items)?.len();
    if count == 0 {
        return Ok(target);
    }
    // The items may lie in the buffer that is growing, so no view of them stays open.
    Ok(target
        .into_open_buffer(count)?
        .into_list((0..count as i64).filter_map(|index| item(items, index))))
}

#[inline]
pub fn list_len(value: &Value) -> Result<i64, Fault> {
    match value {
        Value::List(..) | Value::Array(_) | Value::Bytes(_) => Ok(length(value) as i64),
        Value::Short(_) | Value::Text(..) => Ok(value.utf8_len() as i64),
        _ => Err(Fault::operand(Operation::ListLen, 0, value)),
    }
}

#[inline]
pub fn list_length(items: &Value) -> i64 {
    length(items) as i64
}

#[inline]
pub fn array_length(items: &Value) -> i64 {
    length(items) as i64
}

#[inline]
pub fn list_get(items: &Value, index: i64) -> Result<Value, Fault> {
    if items.is(Kinds::SEQUENCE | Kinds::BYTES) {
        Ok(list_item(items, index))
    } else {
        Err(Fault::operand(Operation::ListGet, 0, items))
    }
}

#[inline]
pub fn list_item(items: &Value, index: i64) -> Value {
    item(items, index).unwrap_or_else(|| Value::string(""))
}

pub fn sequence_slice(items: &Value, from: i64, to: i64) -> Result<Value, Fault> {
    let all = sequence(Operation::SequenceSlice, 0, items)?;
    let to = to.clamp(0, all.len() as i64);
    let (from, to) = (from.clamp(0, to) as usize, to as usize);
    match items {
        // A prefix shares its buffer, unless most of what it would keep alive is not its own.
        Value::List(_, buffer) if from == 0 && to * 2 > buffer.len() => {
            Ok(Value::List(to as u32, buffer.clone()))
        }
        _ => copy(&all[from..to]).map(Value::list),
    }
}

#[inline]
pub fn array_get(items: &Value, index: i64) -> Result<Value, Fault> {
    item(items, index).ok_or_else(|| out_of_bounds("get", items, index))
}

#[inline]
pub fn list_at(items: &Value, index: i64) -> Result<Value, Fault> {
    array_get(items, index)
}

#[inline]
pub fn array_set(items: &Value, index: i64, value: Value) -> Result<(), Fault> {
    match (items, usize::try_from(index)) {
        (Value::Array(buffer), Ok(index)) if buffer.set(index, value) => Ok(()),
        _ => Err(out_of_bounds("set", items, index)),
    }
}

#[cold]
#[inline(never)]
pub(super) fn out_of_bounds(access: &str, items: &Value, index: i64) -> Fault {
    let message = format!(
        "[core/array/oob_{access}] index {index} is out of range for length {}",
        length(items)
    );
    Fault::error(ErrorClass::ValueError, message)
}

#[inline]
pub fn array_push(items: &Value, value: Value) -> Result<(), Fault> {
    if let Value::Array(buffer) = items {
        buffer.reserve(1)?;
        buffer.push(value);
    }
    Ok(())
}

#[inline]
pub fn array_pop(items: &Value) -> Value {
    match items {
        Value::Array(buffer) => buffer.pop().unwrap_or_default(),
        _ => Value::Nil,
    }
}

pub fn array_clear(items: &Value) {
    if let Value::Array(buffer) = items {
        buffer.clear();
    }
}
