//! Arrays of bools, ints or floats. Boxing costs nothing here, so they are held as any other, and
//! these operations only spare the counting of references.

use super::sequences::{array_fill, array_push, out_of_bounds};
use crate::{Fault, Value};

pub fn array_pack(_: &Value, _: i64) {}

pub fn packed_fill(count: i64, value: &Value) -> Result<Value, Fault> {
    array_fill(count, value)
}

/// An item of another kind, which only forged bytecode can meet, counts as missing.
#[inline(always)]
fn access<T>(
    name: &str,
    items: &Value,
    index: i64,
    act: impl FnOnce(&mut Value) -> Option<T>,
) -> Result<T, Fault> {
    let found = if let Value::Array(buffer) = items { buffer.with_item(index, act) } else { None };
    found.ok_or_else(|| out_of_bounds(name, items, index))
}

macro_rules! accessors {
    ($variant:ident($scalar:ty): $get:ident, $set:ident, $push:ident) => {
        #[inline(always)]
        pub fn $get(items: &Value, index: i64) -> Result<$scalar, Fault> {
            access("get", items, index, |item| {
                if let Value::$variant(held) = item { Some(*held) } else { None }
            })
        }

        #[inline(always)]
        pub fn $set(items: &Value, index: i64, value: $scalar) -> Result<(), Fault> {
            access("set", items, index, |item| {
                let Value::$variant(held) = item else { return None };
                *held = value;
                Some(())
            })
        }

        #[inline]
        pub fn $push(items: &Value, value: $scalar) -> Result<(), Fault> {
            array_push(items, Value::$variant(value))
        }
    };
}

accessors!(Bool(bool): bool_array_get, bool_array_set, bool_array_push);
accessors!(Int(i64): int_array_get, int_array_set, int_array_push);
accessors!(Float(f64): float_array_get, float_array_set, float_array_push);
