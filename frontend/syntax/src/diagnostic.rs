//! What the compiler says about a program.

use crate::Span;
use howlframe_operations::ErrorClass;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error(ErrorClass),
    /// A warning, with the name of its rule.
    Warning(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub span: Option<Span>,
    /// What to do about it.
    pub hint: String,
}
