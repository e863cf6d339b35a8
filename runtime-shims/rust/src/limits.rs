//! The sizes that no value may exceed. Each `admit_` function is called before the memory is taken.

use howlframe_operations::ErrorClass;

use crate::{Fault, Value, heap};

pub const MAX_BYTES: usize = 256 << 20;
pub const MAX_ITEMS: usize = 1 << 26;
pub const MAX_ENTRIES: usize = (1 << 24) - 1;
/// A collection inside this many others is too deep to compare, print, encode or parse.
pub const MAX_NESTING: usize = 1000;

/// Admits a new string or bytes of `length` bytes.
#[inline]
pub fn admit_bytes(length: usize) -> Result<(), Fault> {
    if length > MAX_BYTES { Err(too_many_bytes()) } else { heap::reserve(length) }
}

/// Admits a new sequence of `count` items.
#[inline]
pub fn admit_items(count: usize) -> Result<(), Fault> {
    if count > MAX_ITEMS {
        Err(too_many_items())
    } else {
        heap::reserve(count * size_of::<Value>())
    }
}

/// Admits a collection that lies inside `depth` others.
#[inline]
pub fn admit_nesting(depth: usize) -> Result<(), Fault> {
    if depth < MAX_NESTING {
        return Ok(());
    }
    Err(Fault::error(ErrorClass::ValueError, "value is nested more than 1000 deep"))
}

pub fn too_many_bytes() -> Fault {
    exceeded("a string or bytes holds at most 256 MiB")
}

pub fn too_many_items() -> Fault {
    exceeded("a list or array holds at most 67108864 items")
}

pub fn too_many_entries() -> Fault {
    exceeded("a dict holds at most 16777215 entries")
}

#[cold]
fn exceeded(rule: &str) -> Fault {
    Fault::error(ErrorClass::LimitExceeded, format!("size limit exceeded: {rule}"))
}
