//! The diagnostics of one check, and wording that several passes share.

use howlframe_operations::ErrorClass;
use howlframe_syntax::{Diagnostic, Span};
use std::ops::RangeInclusive;

/// A search for the nearest name reads every name, so only this many errors get one.
const MAX_SUGGESTIONS: usize = 100;
/// Comparing two names takes time in the product of their lengths.
const MAX_SUGGESTED_BYTES: usize = 64;

/// The upper end of the range of operand counts of something variadic.
pub const MANY: usize = usize::MAX;

#[derive(Default)]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    errors: usize,
}

impl Report {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.is_error());
        self.diagnostics.push(diagnostic);
    }

    pub fn error(
        &mut self,
        class: ErrorClass,
        span: Span,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) {
        self.add(Diagnostic::error(class, message, span, hint));
    }

    pub fn malformed(&mut self, span: Span, name: &str, usage: &str) {
        let (message, hint) = (format!("malformed `{name}`"), format!("write {usage}"));
        self.error(ErrorClass::ParseError, span, message, hint);
    }

    /// Tells whether `given` is a count that `name` takes, and reports it if not.
    pub fn check_arity(
        &mut self,
        span: Span,
        name: &str,
        takes: RangeInclusive<usize>,
        given: usize,
        usage: impl FnOnce() -> String,
    ) -> bool {
        if takes.contains(&given) {
            return true;
        }
        let (count, last) = match takes.into_inner() {
            (least, MANY) => (format!("at least {least}"), least),
            (least, most) if least == most => (least.to_string(), most),
            (least, most) => (format!("{least} to {most}"), 0),
        };
        let plural = if last == 1 { "" } else { "s" };
        let message = format!("{name} expected {count} argument{plural}, got {given}");
        self.error(ErrorClass::ArityError, span, message, format!("write {}", usage()));
        false
    }

    /// `; did you mean …?` with the candidate nearest to `name`, or nothing if none is near.
    pub fn suggestion<'a>(&self, name: &str, candidates: impl Iterator<Item = &'a str>) -> String {
        if self.errors >= MAX_SUGGESTIONS || name.len() > MAX_SUGGESTED_BYTES {
            return String::new();
        }
        let (name, reach) = (name.to_lowercase(), (name.chars().count() + 1) / 3);
        candidates
            .filter(|candidate| candidate.len().abs_diff(name.len()) <= reach * 4)
            .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
            .filter(|&(distance, _)| distance <= reach)
            .min()
            .map_or_else(String::new, |(_, nearest)| format!("; did you mean `{nearest}`?"))
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    /// A file that two modules include is checked twice, so its diagnostics can repeat.
    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.diagnostics.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        self.diagnostics.dedup();
        self.diagnostics
    }
}

/// A call as a hint shows it: `(name first second)`.
pub fn usage(name: &str, operands: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const SHOWN: usize = 16;
    let mut operands = operands.into_iter();
    let shown: String =
        operands.by_ref().take(SHOWN).map(|operand| format!(" {}", operand.as_ref())).collect();
    format!("({name}{shown}{})", if operands.next().is_some() { " …" } else { "" })
}
