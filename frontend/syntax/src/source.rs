//! The files of a compilation, and places in them.

use std::ops::Range;
use std::sync::OnceLock;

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

impl Span {
    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        Self { file, start: bytes.start as u32, end: bytes.end as u32 }
    }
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
    files: Vec<File>,
}

impl SourceMap {
    /// Adds text that is already decoded and has LF line ends.
    pub fn add(&mut self, name: &str, text: String) -> FileId {
        self.files.push(File { name: name.to_owned(), text, index: OnceLock::new() });
        FileId(self.files.len() as u32 - 1)
    }

    /// The file's path from the root file's folder, with `/` between its parts.
    pub fn name(&self, file: FileId) -> &str {
        &self.file(file).name
    }

    /// The file's decoded text, with LF line ends.
    pub fn text(&self, file: FileId) -> &str {
        &self.file(file).text
    }

    /// Where the span starts. The time it takes does not grow with the length of the line.
    pub fn position(&self, span: Span) -> Position {
        let file = self.file(span.file);
        let starts = &file.index().line_starts;
        let line = starts.partition_point(|&start| start <= span.start);
        let column =
            file.code_points_before(span.start) - file.code_points_before(starts[line - 1]);
        Position { line: line as u32, column: column + 1 }
    }

    /// The empty span at a position in the file called `name`.
    pub fn span_at(&self, name: &str, position: Position) -> Option<Span> {
        let file = FileId(self.files.iter().position(|file| file.name == name)? as u32);
        let line = self.line(file, position.line)?;
        let text = &self.text(file)[line.clone()];
        let mut columns = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
        let start = line.start + columns.nth(position.column.checked_sub(1)? as usize)?;
        Some(Span::new(file, start..start))
    }

    /// The bytes of a line, without its line end.
    pub(crate) fn line(&self, file: FileId, number: u32) -> Option<Range<usize>> {
        let file = self.file(file);
        let starts = &file.index().line_starts;
        let start = *starts.get(number.checked_sub(1)? as usize)? as usize;
        Some(start..starts.get(number as usize).map_or(file.text.len(), |&next| next as usize - 1))
    }

    fn file(&self, file: FileId) -> &File {
        &self.files[file.0 as usize]
    }
}

#[derive(Debug)]
struct File {
    name: String,
    text: String,
    index: OnceLock<Index>,
}

#[derive(Debug)]
struct Index {
    line_starts: Vec<u32>,
    /// The number of code points before each multiple of [`BLOCK_BYTES`].
    code_points: Vec<u32>,
}

const BLOCK_BYTES: usize = 64;

impl File {
    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let line_starts = self.text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
            let totals = self.text.as_bytes().chunks(BLOCK_BYTES).scan(0, |total, block| {
                *total += count_code_points(block);
                Some(*total)
            });
            Index {
                line_starts: [0].into_iter().chain(line_starts).collect(),
                code_points: [0].into_iter().chain(totals).collect(),
            }
        })
    }

    fn code_points_before(&self, offset: u32) -> u32 {
        let block = offset as usize / BLOCK_BYTES;
        let rest = &self.text.as_bytes()[block * BLOCK_BYTES..offset as usize];
        self.index().code_points[block] + count_code_points(rest)
    }
}

/// Counts the bytes that start a code point, so a slice may begin or end inside one.
fn count_code_points(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() as u32
}
