//! The HTML report of a parity run. Every field is plain text, which the template escapes.

use askama::Template;

#[derive(Template)]
#[template(path = "report.html.j2", escape = "html")]
pub struct Report<'a> {
    /// The counts of cases, as a sentence.
    pub summary: String,
    pub hosts: Vec<String>,
    pub cases: Vec<Case<'a>>,
}

pub struct Case<'a> {
    pub name: String,
    /// `passed`, `failed` or `skipped`.
    pub status: &'static str,
    /// A word for each of the report's hosts: `ok`, `FAIL`, `missing` or `-`.
    pub marks: Vec<&'static str>,
    pub problems: Vec<String>,
    /// A command, for a case that failed.
    pub reproduce: Option<String>,
    pub comparisons: &'a [Comparison],
}

/// A stretch of one stream, as each host wrote it.
#[derive(Debug)]
pub struct Comparison {
    pub title: &'static str,
    pub columns: Vec<Column>,
    pub lines_before: usize,
    pub lines: Vec<Line>,
    pub lines_after: usize,
}

#[derive(Debug)]
pub struct Column {
    pub name: String,
    pub note: String,
}

#[derive(Debug)]
pub struct Line {
    pub number: usize,
    /// One for each column.
    pub cells: Vec<Cell>,
}

#[derive(Debug)]
pub struct Cell {
    pub pieces: Vec<Piece>,
    pub is_wrong: bool,
    /// The output has no such line.
    pub has_ended: bool,
    /// How much of the line is left out.
    pub more_bytes: usize,
    pub lacks_newline: bool,
}

#[derive(Debug)]
pub struct Piece {
    pub text: String,
    /// It spells out bytes that would not show.
    pub is_escape: bool,
}
