//! A diagnostic as a terminal shows it.

use crate::{Diagnostic, Position, Severity, SourceMap, Span};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::ops::Range;

/// How much of a line, on each side of a span's start, the renderer is given. It is more than the
/// renderer shows, and keeps the work small when a whole file is one line.
const REACH_BYTES: usize = 600;

impl Diagnostic {
    /// The message, the place, the source line and the hint, ending in a newline.
    pub fn render(&self, sources: &SourceMap, colour: bool) -> String {
        let (level, id) = match self.severity {
            Severity::Error(class) => (Level::ERROR, class.name()),
            Severity::Warning(rule) => (Level::WARNING, rule),
        };
        let excerpt = self.span.map(|span| Excerpt::new(sources, span));
        let hint =
            (!self.hint.is_empty()).then(|| Level::HELP.with_name("hint").message(&self.hint));
        let group = Group::with_title(level.primary_title(&self.message).id(id))
            .elements(excerpt.as_ref().map(Excerpt::snippet))
            .elements(hint);
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let text = renderer.render(&[group]) + "\n";
        match excerpt {
            Some(excerpt) => excerpt.restore_column(&text),
            None => text,
        }
    }
}

/// The part of a line around the start of a span.
struct Excerpt<'a> {
    file: &'a str,
    position: Position,
    text: &'a str,
    marked: Range<usize>,
}

impl<'a> Excerpt<'a> {
    fn new(sources: &'a SourceMap, span: Span) -> Self {
        let (text, position) = (sources.text(span.file), sources.position(span));
        let line = sources.line(span.file, position.line).expect("a position lies on a line");
        let start = span.start as usize;
        let from = text.floor_char_boundary(start.saturating_sub(REACH_BYTES)).max(line.start);
        let to = text.floor_char_boundary(start + REACH_BYTES).min(line.end);
        let marked = start - from..(span.end as usize).min(to) - from;
        Self { file: sources.name(span.file), position, text: &text[from..to], marked }
    }

    fn snippet(&self) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
        Snippet::source(self.text)
            .path(self.file)
            .line_start(self.position.line as usize)
            .annotation(AnnotationKind::Primary.span(self.marked.clone()))
    }

    /// The renderer counts columns from the start of the excerpt, not of the line.
    fn restore_column(&self, rendered: &str) -> String {
        let Position { line, column } = self.position;
        let shown = self.text[..self.marked.start].chars().count() + 1;
        rendered.replacen(&format!(":{line}:{shown}\n"), &format!(":{line}:{column}\n"), 1)
    }
}
