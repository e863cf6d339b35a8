//! Howl source text, its reader and its diagnostics.

mod diagnostic;
mod source;

pub use diagnostic::{Diagnostic, Severity};
pub use source::{FileId, Position, SourceMap, Span};
