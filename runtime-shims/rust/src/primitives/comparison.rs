//! Equality and the ordering operators.

use std::cmp::Ordering;
use std::rc::Rc;

use howlframe_operations::Kinds;

use super::numbers::{INT_BOUND, unlike_operands};
use crate::{Dict, Fault, Value, limits};

/// The order of two numbers, by exact value, or of two strings.
#[inline]
pub(super) fn scalar_order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => Some(left.cmp(right)),
        (&Value::Float(left), &Value::Float(right)) => Some(float_order(left, right)),
        (&Value::Int(left), &Value::Float(right)) => Some(mixed_order(left, right)),
        (&Value::Float(left), &Value::Int(right)) => Some(mixed_order(right, left).reverse()),
        _ => (left.is(Kinds::STRING) && right.is(Kinds::STRING)).then(|| left.compare_text(right)),
    }
}

/// Adding zero makes the two zeros one. The order stays total even for a forged NaN.
#[inline]
fn float_order(left: f64, right: f64) -> Ordering {
    (left + 0.0).total_cmp(&(right + 0.0))
}

/// Widening may round the int, but only to a whole float, which then narrows exactly.
fn mixed_order(int: i64, float: f64) -> Ordering {
    float_order(int as f64, float).then(if float == INT_BOUND {
        Ordering::Less
    } else {
        int.cmp(&(float as i64))
    })
}

#[inline]
pub fn equal(left: &Value, right: &Value) -> Result<bool, Fault> {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => Ok(left == right),
        (Value::Short(left), Value::Short(right)) => Ok(left == right),
        _ => equal_at(left, right, 0),
    }
}

fn equal_at(left: &Value, right: &Value, depth: usize) -> Result<bool, Fault> {
    match (left, right) {
        (Value::Nil, Value::Nil) => Ok(true),
        (Value::Bool(left), Value::Bool(right)) => Ok(left == right),
        (Value::Text(..), Value::Text(..)) => Ok(left.same_text(right)),
        (Value::Bytes(_), Value::Bytes(_)) => Ok(left.octets() == right.octets()),
        (Value::List(..), Value::List(..)) | (Value::Array(_), Value::Array(_)) => {
            equal_items(&left.items(), &right.items(), depth)
        }
        (Value::Dict(left), Value::Dict(right)) => equal_dicts(left, right, depth),
        (Value::Record(left), Value::Record(right)) if left.shape().id == right.shape().id => {
            equal_items(&left.values(), &right.values(), depth)
        }
        (Value::Function(left), Value::Function(right)) => Ok(Rc::ptr_eq(left, right)),
        (Value::Handle(left), Value::Handle(right)) => Ok(Rc::ptr_eq(left, right)),
        _ => Ok(scalar_order(left, right) == Some(Ordering::Equal)),
    }
}

fn equal_items(left: &[Value], right: &[Value], depth: usize) -> Result<bool, Fault> {
    limits::admit_nesting(depth)?;
    if left.len() != right.len() {
        return Ok(false);
    }
    for (left, right) in left.iter().zip(right) {
        if !equal_at(left, right, depth + 1)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Walks in key order, which decides whether a difference or a cycle is met first.
fn equal_dicts(left: &Dict, right: &Dict, depth: usize) -> Result<bool, Fault> {
    limits::admit_nesting(depth)?;
    if left.len() != right.len() {
        return Ok(false);
    }
    for (key, value) in left.sorted_entries() {
        match right.get(&key) {
            Some(other) if equal_at(&value, &other, depth + 1)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// Declares an ordering operator, and its refinements on ints, floats and strings.
macro_rules! ordering {
    ($symbol:tt: $general:ident, $on_ints:ident, $on_floats:ident, $on_strings:ident) => {
        #[inline]
        pub fn $general(left: &Value, right: &Value) -> Result<bool, Fault> {
            match scalar_order(left, right) {
                Some(order) => Ok(order $symbol Ordering::Equal),
                None => Err(unlike_operands(stringify!($symbol), left, right)),
            }
        }

        #[inline]
        pub fn $on_ints(left: i64, right: i64) -> bool {
            left $symbol right
        }

        #[inline]
        pub fn $on_floats(left: f64, right: f64) -> bool {
            left $symbol right
        }

        #[inline]
        pub fn $on_strings(left: &Value, right: &Value) -> bool {
            left.compare_text(right) $symbol Ordering::Equal
        }
    };
}

ordering!(<: less, int_less, float_less, string_less);
ordering!(<=: less_equal, int_less_equal, float_less_equal, string_less_equal);
ordering!(>: greater, int_greater, float_greater, string_greater);
ordering!(>=: greater_equal, int_greater_equal, float_greater_equal, string_greater_equal);

#[inline]
pub fn not(value: bool) -> bool {
    !value
}

#[inline]
pub fn bool_equal(left: bool, right: bool) -> bool {
    left == right
}

#[inline]
pub fn int_equal(left: i64, right: i64) -> bool {
    left == right
}

#[inline]
pub fn float_equal(left: f64, right: f64) -> bool {
    left == right
}
