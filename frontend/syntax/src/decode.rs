//! From a file's bytes to its text.

use crate::{Diagnostic, FileId, SourceMap, Span};
use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use howlframe_operations::ErrorClass;

/// A larger source file is refused.
pub const MAX_FILE_BYTES: usize = 32 << 20;

/// Adds a file in UTF-8, or in UTF-16 with a byte-order mark, to `sources`.
pub fn decode(name: &str, bytes: &[u8], sources: &mut SourceMap) -> Result<FileId, Diagnostic> {
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("{name} is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        let hint = "split it into modules, or read its data from a file when the program runs";
        return Err(Diagnostic::error(ErrorClass::LimitExceeded, message, None, hint));
    }
    let (text, encoding, damaged) = UTF_8.decode(bytes);
    let file = sources.add(name, text.replace("\r\n", "\n"));
    if !damaged {
        return Ok(file);
    }
    let before = &text[..first_damage(&text, bytes, encoding)];
    let start = before.len() - before.matches("\r\n").count();
    Err(Diagnostic::error(
        ErrorClass::ParseError,
        format!("the file is not valid {}", encoding.name()),
        Span::new(file, start..start + char::REPLACEMENT_CHARACTER.len_utf8()),
        "save it as UTF-8",
    ))
}

/// The offset in `text` of the first U+FFFD that the decoder put there and the file does not hold.
fn first_damage(text: &str, bytes: &[u8], encoding: &'static Encoding) -> usize {
    let bytes = &bytes[Encoding::for_bom(bytes).map_or(0, |(_, length)| length)..];
    if encoding == UTF_8 {
        return Encoding::utf8_valid_up_to(bytes);
    }
    let unit = if encoding == UTF_16LE { u16::from_le_bytes } else { u16::from_be_bytes };
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    let valid = char::decode_utf16(units).map_while(Result::ok).map(char::len_utf8).sum();
    text.floor_char_boundary(valid)
}
