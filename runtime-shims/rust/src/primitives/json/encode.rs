//! Writing values as JSON.

use std::convert::Infallible;
use std::ops::Deref;

use crate::text_form::Writer;
use crate::{Fault, Value, limits};

/// The most code points of a program's text that an error message quotes.
const EXCERPT_LENGTH: usize = 40;

pub fn json_encode(value: &Value, indent: i64) -> Result<Value, Fault> {
    let indent = &b"          "[..indent.clamp(0, 10) as usize];
    Writer::collect(0, |writer| Encoder { writer, indent }.value(value, 0))
}

/// The start of `text` as a JSON string, for an error message.
pub fn excerpt(text: &str) -> String {
    let end = text.char_indices().nth(EXCERPT_LENGTH).map_or(text.len(), |(offset, _)| offset);
    let mut quoted = Vec::new();
    let Ok(()) = quote(&text.as_bytes()[..end], |piece| {
        quoted.extend_from_slice(piece);
        Ok::<_, Infallible>(())
    });
    format!("{}{}", String::from_utf8_lossy(&quoted), if end < text.len() { "..." } else { "" })
}

/// Hands `push` the pieces of a JSON string.
fn quote<E>(utf8: &[u8], mut push: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
    push(b"\"")?;
    let mut start = 0;
    for (offset, &byte) in utf8.iter().enumerate() {
        if !matches!(byte, ..0x20 | b'"' | b'\\' | b'<' | b'>' | b'&' | 0xE2) {
            continue;
        }
        let hex = |digit: u8| b"0123456789abcdef"[usize::from(digit)];
        let (escape, width): (&[u8], _) = match utf8[offset..] {
            [0xE2, 0x80, 0xA8, ..] => (b"\\u2028", 3),
            [0xE2, 0x80, 0xA9, ..] => (b"\\u2029", 3),
            [0xE2, ..] => continue,
            [b'"' | b'\\', ..] => (&[b'\\', byte], 1),
            [0x08..=0x0A | 0x0C | 0x0D, ..] => (&[b'\\', b"btn fr"[usize::from(byte - 8)]], 1),
            _ => (&[b'\\', b'u', b'0', b'0', hex(byte >> 4), hex(byte & 15)], 1),
        };
        push(&utf8[start..offset])?;
        push(escape)?;
        start = offset + width;
    }
    push(&utf8[start..])?;
    push(b"\"")
}

struct Encoder<'a, 'b> {
    writer: &'a mut Writer<'b>,
    indent: &'static [u8],
}

impl Encoder<'_, '_> {
    fn value(&mut self, value: &Value, depth: usize) -> Result<(), Fault> {
        match value {
            Value::Nil => self.writer.push(b"null"),
            Value::Bool(_) | Value::Int(_) | Value::Float(_) => self.writer.text_form(value),
            Value::Short(_) | Value::Text(..) => self.string(&value.utf8()),
            Value::Bytes(_) => self.collection(*b"[]", value.octets(), depth, |encoder, &byte| {
                encoder.writer.int(byte.into())
            }),
            Value::List(..) | Value::Array(_) => {
                self.collection(*b"[]", value.items().iter(), depth, |encoder, item| {
                    encoder.value(item, depth + 1)
                })
            }
            Value::Dict(dict) => {
                let entries = dict.sorted_entries();
                self.object(entries.iter().map(|(key, value)| (key.utf8(), value)), depth)
            }
            Value::Record(record) => {
                let keys = record.shape().fields.iter().map(String::as_bytes);
                self.object(keys.zip(record.values().iter()), depth)
            }
            Value::Function(_) | Value::Handle(_) | Value::Cell(_) => {
                Err(Fault::mismatch("encode_json expected data", value))
            }
        }
    }

    fn string(&mut self, utf8: &[u8]) -> Result<(), Fault> {
        quote(utf8, |piece| self.writer.push(piece))
    }

    fn object<'a>(
        &mut self,
        members: impl Iterator<Item = (impl Deref<Target = [u8]>, &'a Value)>,
        depth: usize,
    ) -> Result<(), Fault> {
        self.collection(*b"{}", members, depth, |encoder, (key, value)| {
            encoder.string(&key)?;
            encoder.writer.push(if encoder.indent.is_empty() { b":" } else { b": " })?;
            encoder.value(value, depth + 1)
        })
    }

    fn collection<T>(
        &mut self,
        [open, close]: [u8; 2],
        members: impl IntoIterator<Item = T>,
        depth: usize,
        write_member: impl Fn(&mut Self, T) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        limits::admit_nesting(depth)?;
        self.writer.push(&[open])?;
        let mut empty = true;
        for member in members {
            if !empty {
                self.writer.push(b",")?;
            }
            empty = false;
            self.break_line(depth + 1)?;
            write_member(self, member)?;
        }
        if !empty {
            self.break_line(depth)?;
        }
        self.writer.push(&[close])
    }

    fn break_line(&mut self, depth: usize) -> Result<(), Fault> {
        if self.indent.is_empty() {
            return Ok(());
        }
        self.writer.push(b"\n")?;
        (0..depth).try_for_each(|_| self.writer.push(self.indent))
    }
}
