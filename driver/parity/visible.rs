//! A program's output as text in which every byte can be seen, and none can act on a terminal or
//! break a document.

use howlframe_templates::report::Piece;

/// The bytes as runs of plain text, and runs of escapes for what would not show.
pub fn pieces(bytes: &[u8]) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    let mut push = |text: &str, is_escape| match pieces.last_mut() {
        Some(last) if last.is_escape == is_escape => last.text += text,
        _ => pieces.push(Piece { text: text.to_owned(), is_escape }),
    };
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if is_hidden(character) {
                push(&character.escape_default().to_string(), true);
            } else {
                push(character.encode_utf8(&mut [0; 4]), false);
            }
        }
        chunk.invalid().iter().for_each(|byte| push(&format!("\\x{byte:02x}"), true));
    }
    pieces
}

pub fn text(bytes: impl AsRef<[u8]>) -> String {
    pieces(bytes.as_ref()).into_iter().map(|piece| piece.text).collect()
}

/// Controls, what has no width or reorders its neighbours, and the two that XML cannot hold.
fn is_hidden(character: char) -> bool {
    match character {
        '\n' | '\t' => false,
        '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' => true,
        '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => true,
        _ => character.is_control(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_would_not_show_is_escaped() {
        assert_eq!(text("é\t<b>\\\n"), "é\t<b>\\\n");
        assert_eq!(text("\0\r\u{9b}\u{202e}\u{ffff}"), r"\u{0}\r\u{9b}\u{202e}\u{ffff}");
        assert_eq!(text(b"a\xe2\x82b\xff"), r"a\xe2\x82b\xff");
    }
}
