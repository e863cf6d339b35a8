//! Dicts, and structs where they are read as dicts.

use howlframe_operations::Operation;

use crate::{Fault, Record, Value, limits};

fn field_index(record: &Record, key: &Value) -> Option<usize> {
    let key = key.utf8();
    record.shape().fields.iter().position(|field| field.as_bytes() == &*key)
}

pub fn dict(entries: Vec<Value>) -> Value {
    let count = entries.len() / 2;
    let mut entries = entries.into_iter();
    let mut next = || entries.next().unwrap_or_default();
    Value::dict((0..count).map(|_| (next(), next())))
}

#[inline]
pub fn map_get(source: &Value, key: &Value) -> Result<Value, Fault> {
    match source {
        Value::Dict(_) => Ok(dict_get(source, key)),
        Value::Record(record) => {
            Ok(field_index(record, key).map_or(Value::Nil, |index| record.get(index)))
        }
        _ => Err(Fault::operand(Operation::MapGet, 0, source)),
    }
}

#[inline]
pub fn dict_get(source: &Value, key: &Value) -> Value {
    match source {
        Value::Dict(dict) => dict.get(key).unwrap_or_default(),
        _ => Value::Nil,
    }
}

#[inline]
pub fn map_has(source: &Value, key: &Value) -> Result<bool, Fault> {
    match source {
        Value::Dict(dict) => Ok(dict.contains(key)),
        Value::Record(record) => Ok(field_index(record, key).is_some()),
        _ => Err(Fault::operand(Operation::MapHas, 0, source)),
    }
}

#[inline]
pub fn map_set(target: &Value, key: &Value, value: Value) -> Result<(), Fault> {
    match target {
        Value::Dict(dict) => dict.insert(key, value),
        _ => Ok(()),
    }
}

#[inline]
pub fn map_delete(target: &Value, key: &Value) {
    if let Value::Dict(dict) = target {
        dict.remove(key);
    }
}

#[inline]
pub fn map_len(source: &Value) -> Result<i64, Fault> {
    match source {
        Value::Dict(dict) => Ok(dict.len() as i64),
        Value::Record(record) => Ok(record.shape().fields.len() as i64),
        _ => Err(Fault::operand(Operation::MapLen, 0, source)),
    }
}

pub fn map_keys(source: &Value) -> Result<Value, Fault> {
    match source {
        Value::Dict(dict) => {
            limits::admit_items(dict.len())?;
            Ok(Value::list(dict.sorted_keys()))
        }
        Value::Record(record) => {
            let mut keys: Vec<_> =
                record.shape().fields.iter().map(|field| Value::string(field)).collect();
            keys.sort_unstable_by(Value::compare_text);
            Ok(Value::list(keys))
        }
        _ => Err(Fault::operand(Operation::MapKeys, 0, source)),
    }
}
