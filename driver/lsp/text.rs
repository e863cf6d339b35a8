//! Between offsets in a file's decoded text and an editor's lines and columns.

use howlframe_syntax::Span;
use lsp_types::{Position, Range};

pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// What a column counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
        }
    }

    fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
        }
    }
}

/// A file's text as the compiler sees it: with LF for CRLF, and no byte-order mark.
pub struct Text {
    pub decoded: String,
    encoding: Encoding,
    /// The columns that a byte-order mark takes in the editor's first line.
    margin: usize,
    /// To an editor a lone CR ends a line too.
    line_starts: Vec<usize>,
    /// The end of each character that has fewer columns than bytes, and the total shortfall so far.
    shortfalls: Vec<(usize, usize)>,
}

impl Text {
    pub fn new(decoded: String, has_mark: bool, encoding: Encoding) -> Self {
        let (mut line_starts, mut shortfalls, mut total) = (vec![0], Vec::new(), 0);
        for (offset, character) in decoded.char_indices() {
            let shortfall = character.len_utf8() - encoding.width(character);
            if matches!(character, '\n' | '\r') {
                line_starts.push(offset + 1);
            } else if shortfall > 0 {
                total += shortfall;
                shortfalls.push((offset + character.len_utf8(), total));
            }
        }
        let margin = if has_mark { encoding.width(BYTE_ORDER_MARK) } else { 0 };
        Self { decoded, encoding, margin, line_starts, shortfalls }
    }

    /// An offset past the end means the end.
    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.decoded.len());
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let column = self.columns_before(offset) - self.columns_before(self.line_starts[line]);
        Position::new(line as u32, (self.margin_of(line) + column) as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start as usize), self.position(span.end as usize))
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let line = position.line as usize;
        let Some(&start) = self.line_starts.get(line) else { return self.decoded.len() };
        let mut column = self.margin_of(line);
        let found = self.decoded[start..].find(|character| {
            column += self.encoding.width(character);
            column > position.character as usize || matches!(character, '\n' | '\r')
        });
        found.map_or(self.decoded.len(), |offset| start + offset)
    }

    fn margin_of(&self, line: usize) -> usize {
        if line == 0 { self.margin } else { 0 }
    }

    fn columns_before(&self, offset: usize) -> usize {
        let count = self.shortfalls.partition_point(|&(end, _)| end <= offset);
        offset - self.shortfalls[..count].last().map_or(0, |&(_, total)| total)
    }
}
