//! Howl's regular expressions: the grammar of Go's `regexp` without Unicode classes, and a matcher.
//!
//! A pattern is read into a tree with no flags or named classes left in it, so that no engine's
//! own idea of `\w`, `.` or case can show. `go/regex_*.go` and `javascript/regex_*.js` read
//! patterns by the same rules and refuse them in the same words.

mod class;
mod cursor;
mod error;
mod fold_table;
mod matcher;
mod parser;
mod set;
mod tree;

pub use error::Error;
pub use matcher::{Match, Regex};

/// Tells whether the pattern is valid, without the cost of building a matcher.
pub fn check(pattern: &str) -> Result<(), Error> {
    parser::parse(pattern).map(drop)
}
