//! Howl source text, its reader, its formatter and its diagnostics.

mod ast;
mod decode;
mod diagnostic;
mod format;
mod lexer;
mod reader;
mod render;
mod source;

pub use ast::{Form, Literal, Node, NodeKind};
pub use decode::{MAX_FILE_BYTES, decode};
pub use diagnostic::{Diagnostic, Severity};
pub use format::format;
pub use lexer::name_at;
pub use reader::{MAX_PARENTHESIS_DEPTH, read, unclosed_lists};
pub use source::{FileId, Position, SourceMap, Span};
