//! Conversions between bytes and strings, and the digest of either.

use std::borrow::Cow;

use howlframe_operations::Operation;
use sha2::{Digest, Sha256};

use crate::{Fault, Value, View, limits};

impl Value {
    /// Decodes UTF-8, with U+FFFD for each maximal invalid subpart. A valid vector is not copied.
    pub fn from_utf8_lossy<'a>(data: impl Into<Cow<'a, [u8]>>) -> Result<Value, Fault> {
        let data = data.into();
        limits::admit_bytes(data.len())?;
        match data {
            Cow::Borrowed(data) => {
                str::from_utf8(data).map(Value::string).or_else(|_| repair(data))
            }
            Cow::Owned(data) => {
                String::from_utf8(data).map(Value::from).or_else(|error| repair(error.as_bytes()))
            }
        }
    }
}

#[cold]
fn repair(data: &[u8]) -> Result<Value, Fault> {
    let replacement = char::REPLACEMENT_CHARACTER.len_utf8();
    let lengths = data
        .utf8_chunks()
        .map(|chunk| chunk.valid().len() + usize::from(!chunk.invalid().is_empty()) * replacement);
    limits::admit_bytes(lengths.sum())?;
    Ok(String::from_utf8_lossy(data).into_owned().into())
}

/// The contents of bytes, or the UTF-8 of a string.
fn contents(operation: Operation, data: &Value) -> Result<View<'_, [u8]>, Fault> {
    match data {
        Value::Bytes(_) => Ok(View::Plain(data.octets())),
        Value::Short(_) | Value::Text(..) => Ok(data.utf8()),
        _ => Err(Fault::operand(operation, 0, data)),
    }
}

pub fn bytes_to_string(data: &Value) -> Result<Value, Fault> {
    match data {
        Value::Short(_) | Value::Text(..) => Ok(data.clone()),
        _ => Value::from_utf8_lossy(&*contents(Operation::BytesToString, data)?),
    }
}

pub fn to_bytes(data: &Value) -> Result<Value, Fault> {
    if let Value::Bytes(_) = data {
        return Ok(data.clone());
    }
    let utf8 = contents(Operation::ToBytes, data)?;
    limits::admit_bytes(utf8.len())?;
    Ok(Value::bytes(&*utf8))
}

pub fn utf8_valid(data: &Value) -> Result<bool, Fault> {
    Ok(str::from_utf8(&contents(Operation::Utf8Valid, data)?).is_ok())
}

pub fn sha256_hex(data: &Value) -> Result<Value, Fault> {
    let digest = Sha256::digest(&*contents(Operation::Sha256Hex, data)?);
    let digits = digest.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    Ok(digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect::<String>().into())
}
