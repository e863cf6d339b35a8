//! Why a pattern is refused.

use std::fmt;

use crate::tree::{MAX_DEPTH, MAX_GROUPED_SIZE, MAX_SIZE};

/// Why a pattern is refused. Its text is the message of `INVALID_REGEX`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// `excerpt` is the text at fault, and `offset` the number of code points before it.
    Syntax {
        problem: &'static str,
        excerpt: String,
        offset: usize,
    },
    TooDeep,
    TooLarge,
    TooManyGroups,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax { problem, excerpt, offset } => {
                write!(out, "{problem} `{excerpt}` at character {} of the pattern", offset + 1)
            }
            Self::TooDeep => {
                write!(out, "the pattern nests groups and repeats more than {MAX_DEPTH} deep")
            }
            Self::TooLarge => {
                write!(out, "the pattern's size, with its repeats written out, is over {MAX_SIZE}")
            }
            Self::TooManyGroups => {
                write!(out, "the pattern's size times its groups is over {MAX_GROUPED_SIZE}")
            }
        }
    }
}

impl std::error::Error for Error {}
