//! The files of a compilation, and places in them.

/// A file in a [`SourceMap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

/// A range of bytes in a file's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

/// A line and a column, from 1. Columns count code points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Every file that a compilation has read.
#[derive(Debug, Default)]
pub struct SourceMap {
    files: Vec<(String, String)>,
}

impl SourceMap {
    /// The file's path from the root file's folder, with `/` between its parts.
    pub fn name(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].0
    }

    /// The file's decoded text, with LF line ends.
    pub fn text(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].1
    }

    /// Where the span starts.
    pub fn position(&self, span: Span) -> Position {
        let before = &self.text(span.file)[..span.start as usize];
        let line = before.rsplit('\n').next().unwrap_or(before);
        Position {
            line: before.matches('\n').count() as u32 + 1,
            column: line.chars().count() as u32 + 1,
        }
    }

    /// The empty span at a position in the file called `name`.
    pub fn span_at(&self, name: &str, position: Position) -> Option<Span> {
        let file = self.files.iter().position(|file| file.0 == name)?;
        let lines = self.files[file].1.split_inclusive('\n');
        let line: usize = lines.take(position.line as usize - 1).map(str::len).sum();
        let (column, _) =
            self.files[file].1[line..].char_indices().nth(position.column as usize - 1)?;
        let start = (line + column) as u32;
        Some(Span { file: FileId(file as u32), start, end: start })
    }
}
