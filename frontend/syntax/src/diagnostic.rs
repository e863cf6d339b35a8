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

impl Diagnostic {
    /// An error at a [`Span`], or with `None` one that has no place.
    pub fn error(
        class: ErrorClass,
        message: impl Into<String>,
        span: impl Into<Option<Span>>,
        hint: impl Into<String>,
    ) -> Self {
        let severity = Severity::Error(class);
        Self { severity, message: message.into(), span: span.into(), hint: hint.into() }
    }

    pub fn warning(
        rule: &'static str,
        message: impl Into<String>,
        span: Span,
        hint: impl Into<String>,
    ) -> Self {
        let severity = Severity::Warning(rule);
        Self { severity, message: message.into(), span: Some(span), hint: hint.into() }
    }

    pub fn is_error(&self) -> bool {
        matches!(self.severity, Severity::Error(_))
    }
}
