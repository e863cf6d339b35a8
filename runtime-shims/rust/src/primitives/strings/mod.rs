//! Measuring, slicing, searching and building strings. Positions count code points.

mod case;
mod case_table;

use howlframe_operations::{ErrorClass, Kinds, Operation};
use memchr::memmem;

use crate::text_form::Writer;
use crate::{Fault, Value, heap, limits};

pub use case::string_case;

#[inline]
pub fn concat(left: Value, right: &Value) -> Result<Value, Fault> {
    left.append_text(right)
}

#[inline]
pub fn string_equal(left: &Value, right: &Value) -> bool {
    left.same_text(right)
}

#[inline]
pub fn str_len(text: &Value) -> i64 {
    text.code_points() as i64
}

#[inline]
pub fn string_slice(text: &Value, from: i64, to: i64) -> Value {
    let offset = |position: i64| text.offset_of(position.clamp(0, i32::MAX.into()) as usize);
    text.substring(offset(from)..offset(to.max(from)))
}

#[inline]
pub fn string_character(text: &Value, index: i64) -> Value {
    string_slice(text, index, index.saturating_add(1))
}

#[inline]
pub fn code_point_at(text: &Value, index: i64) -> i64 {
    match text.ascii_at(index as usize) {
        Some(byte) => byte.into(),
        None => char_code(&string_character(text, index)).unwrap_or(0),
    }
}

pub fn string_find(text: &Value, part: &Value) -> i64 {
    position(text, find(&text.utf8(), &part.utf8()))
}

pub fn string_find_last(text: &Value, part: &Value) -> i64 {
    position(text, memmem::rfind(&text.utf8(), &part.utf8()))
}

pub fn str_contains(text: &Value, part: &Value) -> bool {
    find(&text.utf8(), &part.utf8()).is_some()
}

pub fn starts_with(text: &Value, part: &Value) -> bool {
    text.utf8().starts_with(&part.utf8())
}

pub fn ends_with(text: &Value, part: &Value) -> bool {
    text.utf8().ends_with(&part.utf8())
}

fn position(text: &Value, offset: Option<usize>) -> i64 {
    offset.map_or(-1, |offset| text.code_points_before(offset) as i64)
}

fn find(text: &[u8], part: &[u8]) -> Option<usize> {
    match part {
        [byte] => memchr::memchr(*byte, text),
        _ => memmem::find(text, part),
    }
}

/// The number of occurrences of `part` that do not overlap.
fn occurrences(text: &[u8], part: &[u8]) -> usize {
    match part {
        [byte] => memchr::memchr_iter(*byte, text).count(),
        _ => memmem::find_iter(text, part).count(),
    }
}

pub fn str_split(text: &Value, separator: &Value) -> Result<Value, Fault> {
    let (utf8, separator) = (text.utf8(), separator.utf8());
    let count =
        if separator.is_empty() { text.code_points() } else { occurrences(&utf8, &separator) + 1 };
    limits::admit_items(count)?;
    heap::reserve(utf8.len())?;
    let mut pieces = Vec::with_capacity(count);
    let mut start = 0;
    let mut cut = |end: usize| {
        pieces.push(text.substring(start..end));
        start = end + separator.len();
    };
    match *separator {
        [] => text.text().char_indices().for_each(|(offset, code)| cut(offset + code.len_utf8())),
        [byte] => memchr::memchr_iter(byte, &utf8).chain([utf8.len()]).for_each(cut),
        _ => memmem::find_iter(&utf8, &*separator).chain([utf8.len()]).for_each(cut),
    }
    Ok(Value::list(pieces))
}

pub fn str_join(items: &Value, separator: &Value) -> Result<Value, Fault> {
    if !items.is(Kinds::SEQUENCE) {
        return Err(Fault::operand(Operation::StrJoin, 0, items));
    }
    let (items, separator) = (items.items(), separator.utf8());
    // Only the leading strings count, since any other item might fail before the size does.
    let strings = items.iter().take_while(|item| item.is(Kinds::STRING));
    let certain = strings.map(|item| item.utf8_len() + separator.len()).sum::<usize>();
    Writer::collect(certain.saturating_sub(separator.len()), |writer| {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                writer.push(&separator)?;
            }
            writer.text_form(item)?;
        }
        Ok(())
    })
}

pub fn str_replace(text: &Value, old: &Value, new: &Value) -> Result<Value, Fault> {
    let (utf8, old, new) = (text.utf8(), old.utf8(), new.utf8());
    if old.is_empty() {
        return Err(Fault::error(ErrorClass::ValueError, "cannot replace the empty string"));
    }
    let count = occurrences(&utf8, &old);
    if count == 0 {
        return Ok(text.clone());
    }
    let length = (utf8.len() - count * old.len()).saturating_add(count.saturating_mul(new.len()));
    Writer::collect(length, |writer| {
        let mut start = 0;
        for offset in memmem::find_iter(&utf8, &*old) {
            writer.push(&utf8[start..offset])?;
            writer.push(&new)?;
            start = offset + old.len();
        }
        writer.push(&utf8[start..])
    })
}

pub fn str_repeat(text: &Value, count: i64) -> Result<Value, Fault> {
    if count < 0 {
        let message = format!("str_repeat expected a count of 0 or more, got {count}");
        return Err(Fault::error(ErrorClass::ValueError, message));
    }
    let count = count.min(i32::MAX.into()) as usize;
    limits::admit_bytes(text.utf8_len().saturating_mul(count))?;
    Ok(text.text().repeat(count).into())
}

pub fn string_trim(text: &Value, start: bool, end: bool) -> Value {
    let whole = text.text();
    let head = if end { whole.trim_end() } else { &whole };
    let kept = if start { head.trim_start() } else { head };
    text.substring(head.len() - kept.len()..head.len())
}

#[inline]
pub fn char_code(text: &Value) -> Result<i64, Fault> {
    if let Some(&byte @ ..0x80) = text.utf8().first() {
        return Ok(byte.into());
    }
    let first = text.text().chars().next();
    first.map(|code| u32::from(code).into()).ok_or_else(|| {
        Fault::error(ErrorClass::ValueError, "char_code expected a character, got an empty string")
    })
}

#[inline]
pub fn from_char_code(code: i64) -> Result<Value, Fault> {
    match u32::try_from(code).ok().and_then(char::from_u32) {
        Some(code) => Ok(Value::string(code.encode_utf8(&mut [0; 4]))),
        None => Err(Fault::error(
            ErrorClass::ValueError,
            format!("from_char_code expected a Unicode scalar value, got {code}"),
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_slice_takes_no_memory() {
        let text = Value::string(&"aé😀".repeat(50));
        let before = heap::live_bytes();
        let slices: Vec<_> = (0..150).map(|index| string_slice(&text, index, index + 1)).collect();
        assert_eq!(heap::live_bytes(), before);
        let joined = str_join(&Value::list(slices), &Value::string("")).unwrap();
        assert!(string_equal(&joined, &text));
    }

    #[test]
    fn short_strings_join_at_every_length() {
        let letters = "abcdefghijklmnop";
        for end in 0..=letters.len() {
            for middle in 0..=end {
                let (left, right) = letters[..end].split_at(middle);
                let joined = concat(Value::string(left), &Value::string(right)).unwrap();
                assert_eq!(&*joined.text(), &letters[..end]);
                assert!(string_equal(&joined, &Value::string(&letters[..end])));
            }
        }
    }

    #[test]
    fn an_operand_of_another_kind_reads_as_empty() {
        let forged = Value::Int(7);
        assert_eq!(str_len(&string_slice(&forged, i64::MIN, i64::MAX)), 0);
        assert_eq!(string_find_last(&forged, &forged), 0);
        assert!(str_split(&forged, &forged).unwrap().items().is_empty());
        assert!(char_code(&forged).is_err());
    }
}
