//! The text form of values, and the bounded writer that it shares with JSON.

use std::ops::Deref;

use crate::{Fault, Value, limits};

/// Appends the text form of `value`, or nothing if that fails.
pub fn write(buffer: &mut Vec<u8>, value: &Value) -> Result<(), Fault> {
    let start = buffer.len();
    Writer { buffer, start }.text_form(value).inspect_err(|_| buffer.truncate(start))
}

/// Appends UTF-8, and fails at the piece that would make it too long for a string. So of two faults
/// in a value, every host reports the one that it would write first.
pub(crate) struct Writer<'a> {
    buffer: &'a mut Vec<u8>,
    start: usize,
}

impl Writer<'_> {
    /// The string that `fill` writes, which is expected to take about `capacity` bytes.
    pub fn collect(
        capacity: usize,
        fill: impl FnOnce(&mut Writer) -> Result<(), Fault>,
    ) -> Result<Value, Fault> {
        limits::admit_bytes(capacity)?;
        let mut buffer = Vec::with_capacity(capacity);
        fill(&mut Writer { buffer: &mut buffer, start: 0 })?;
        Value::from_utf8_lossy(buffer)
    }

    #[inline]
    pub fn push(&mut self, piece: &[u8]) -> Result<(), Fault> {
        let needed = self.buffer.len() + piece.len();
        if needed > self.buffer.capacity().min(self.start + limits::MAX_BYTES) {
            self.grow(needed)?;
        }
        self.buffer.extend_from_slice(piece);
        Ok(())
    }

    #[inline(never)]
    fn grow(&mut self, needed: usize) -> Result<(), Fault> {
        limits::admit_bytes(needed - self.start)?;
        self.buffer.reserve(needed - self.buffer.len());
        Ok(())
    }

    pub fn int(&mut self, value: i64) -> Result<(), Fault> {
        self.push(itoa::Buffer::new().format(value).as_bytes())
    }

    pub fn text_form(&mut self, value: &Value) -> Result<(), Fault> {
        if matches!(value, Value::Nil) { Ok(()) } else { self.item(value, 0) }
    }

    /// Writes a value as it appears inside `depth` collections.
    pub fn item(&mut self, value: &Value, depth: usize) -> Result<(), Fault> {
        match value {
            Value::Nil | Value::Cell(_) => self.push(b"nil"),
            Value::Bool(true) => self.push(b"true"),
            Value::Bool(false) => self.push(b"false"),
            Value::Int(value) => self.int(*value),
            Value::Float(value) => self.push(ryu_js::Buffer::new().format(*value).as_bytes()),
            Value::Short(_) | Value::Text(..) => self.push(&value.utf8()),
            Value::Bytes(_) => self.push(&Value::from_utf8_lossy(value.octets())?.utf8()),
            Value::Function(_) => self.push(b"<function>"),
            Value::Handle(_) => self.push(format!("<{}>", value.type_name()).as_bytes()),
            Value::List(..) | Value::Array(_) => self.sequence(&value.items(), depth),
            Value::Dict(dict) => {
                let entries = dict.sorted_entries();
                let members = entries.iter().map(|(key, value)| (key.utf8(), value));
                self.members("map", *b"[]", members, depth)
            }
            Value::Record(record) => {
                let (shape, values) = (record.shape(), record.values());
                let members = shape.fields.iter().map(String::as_bytes).zip(values.iter());
                self.members(&shape.name, *b"{}", members, depth)
            }
        }
    }

    fn sequence(&mut self, items: &[Value], depth: usize) -> Result<(), Fault> {
        limits::admit_nesting(depth)?;
        self.push(b"[")?;
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.push(b" ")?;
            }
            self.item(item, depth + 1)?;
        }
        self.push(b"]")
    }

    fn members<'a>(
        &mut self,
        name: &str,
        [open, close]: [u8; 2],
        members: impl Iterator<Item = (impl Deref<Target = [u8]>, &'a Value)>,
        depth: usize,
    ) -> Result<(), Fault> {
        limits::admit_nesting(depth)?;
        self.push(name.as_bytes())?;
        self.push(&[open])?;
        for (index, (key, value)) in members.enumerate() {
            if index > 0 {
                self.push(b" ")?;
            }
            self.push(&key)?;
            self.push(b":")?;
            self.item(value, depth + 1)?;
        }
        self.push(&[close])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_buffer_as_it_was() {
        let deep = (0..=limits::MAX_NESTING).fold(Value::Nil, |inner, _| Value::list(vec![inner]));
        let mut buffer = b"kept ".to_vec();
        assert!(write(&mut buffer, &deep).is_err());
        write(&mut buffer, &Value::list(vec![Value::Nil, Value::Float(-0.0)])).unwrap();
        assert_eq!(buffer, b"kept [nil 0]");
    }
}
