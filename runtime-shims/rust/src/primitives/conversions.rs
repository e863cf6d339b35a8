//! Conversions between numbers and text.

use howlframe_operations::ErrorClass;

use super::json::excerpt;
use crate::text_form::Writer;
use crate::{Fault, Value};

/// No more digits than this decide which way a decimal rounds to a float.
const DECISIVE_DIGITS: usize = 770;

pub fn to_string(value: &Value) -> Result<Value, Fault> {
    match value {
        Value::Short(_) | Value::Text(..) => Ok(value.clone()),
        Value::Int(value) => Ok(int_to_string(*value)),
        Value::Float(value) => Ok(Value::string(ryu_js::Buffer::new().format(*value))),
        _ => Writer::collect(0, |writer| writer.text_form(value)),
    }
}

#[inline]
pub fn int_to_string(value: i64) -> Value {
    Value::string(itoa::Buffer::new().format(value))
}

pub fn to_int(value: &Value) -> Result<i64, Fault> {
    let bound = -(i64::MIN as f64);
    let converted = match value {
        Value::Int(value) => Some(*value),
        Value::Float(value) => (-bound..bound).contains(value).then_some(*value as i64),
        _ => value.text().trim().parse().ok(),
    };
    converted.ok_or_else(|| unconvertible("to_int expected a 64-bit integer", value))
}

pub fn to_float(value: &Value) -> Result<f64, Fault> {
    let converted = match value {
        Value::Int(value) => Some(*value as f64),
        Value::Float(value) => Some(*value),
        _ => read_float(value.text().trim()),
    };
    converted.ok_or_else(|| unconvertible("to_float expected a finite decimal number", value))
}

pub fn float_fixed(value: f64, places: i64) -> Value {
    let text = format!("{value:.*}", places.clamp(0, 20) as usize);
    let is_zero = text.bytes().all(|byte| matches!(byte, b'-' | b'0' | b'.'));
    Value::string(if is_zero { text.trim_start_matches('-') } else { &text })
}

/// The float nearest to a decimal, unless that is malformed or too large.
pub(super) fn read_float(text: &str) -> Option<f64> {
    let value = if text.len() > DECISIVE_DIGITS { shorten(text)?.parse() } else { text.parse() };
    // The only words that `parse` takes beyond Howl's grammar are those for infinity and NaN.
    value.ok().filter(|value: &f64| value.is_finite())
}

/// A short decimal that rounds as a long one does. `parse` caps the exponent that it reads, which
/// is wrong when as many digits make up for it.
#[cold]
fn shorten(text: &str) -> Option<String> {
    let (sign, unsigned) = split_sign(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (exponent_sign, exponent) = split_sign(exponent);
    let digits = [whole, fraction].concat();
    if !is_digits(&digits) || !is_digits(exponent) {
        return None;
    }
    let exponent = format!("{exponent_sign}{}", exponent.parse().unwrap_or(i32::MAX));
    let digits = digits.trim_start_matches('0');
    let scale = exponent.parse::<i64>().ok()? + digits.len() as i64 - fraction.len() as i64;
    let (kept, dropped) = digits.split_at(digits.len().min(DECISIVE_DIGITS));
    let inexact = u8::from(dropped.bytes().any(|digit| digit != b'0'));
    Some(format!("{sign}0.{kept}{inexact}e{scale}"))
}

fn split_sign(text: &str) -> (&str, &str) {
    text.split_at(usize::from(text.starts_with(['+', '-'])))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cold]
fn unconvertible(expectation: &str, value: &Value) -> Fault {
    let found = match value {
        Value::Short(_) | Value::Text(..) => excerpt(&value.text()),
        Value::Float(value) => ryu_js::Buffer::new().format(*value).to_owned(),
        _ => value.type_name().to_owned(),
    };
    Fault::error(ErrorClass::ConversionError, format!("{expectation}, got {found}"))
}
