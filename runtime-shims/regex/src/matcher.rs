//! Matches a pattern in linear time, by giving its tree to `regex-automata`.

use regex_automata::{
    Input,
    meta::{self, Cache},
    util::primitives::NonMaxUsize,
};
use regex_syntax::hir::{self, Class, ClassUnicode, ClassUnicodeRange, Hir, Look};

use crate::{
    Error, parser,
    set::Set,
    tree::{Assertion, Kind, Node},
};

/// A compiled pattern, with the working memory for its searches.
pub struct Regex {
    engine: meta::Regex,
    cache: Cache,
    /// The start and end of the latest match, and then of each of its groups.
    slots: Vec<Option<NonMaxUsize>>,
    size: usize,
    /// The engine reads bytes, so to it `\B` also holds between two bytes of one code point.
    can_split_code_point: bool,
}

/// A match, as a span of bytes.
pub struct Match<'search> {
    pub start: usize,
    pub end: usize,
    slots: &'search [Option<NonMaxUsize>],
}

impl Match<'_> {
    /// The span of the whole match and then, if they were asked for, those of the groups taken.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = Option<(usize, usize)>> {
        self.slots.chunks(2).map(|pair| Some((pair[0]?.get(), pair[1]?.get())))
    }
}

impl Regex {
    pub fn new(pattern: &str) -> Result<Self, Error> {
        let pattern = parser::parse(pattern)?;
        let hir = translate(&pattern.root);
        let engine = meta::Builder::new()
            .configure(meta::Config::new().nfa_size_limit(None).utf8_empty(false))
            .build_from_hir(&hir)
            .map_err(|_| Error::TooLarge)?;
        Ok(Self {
            cache: engine.create_cache(),
            engine,
            slots: vec![None; 2 * (pattern.groups + 1)],
            size: pattern.root.size,
            can_split_code_point: hir.properties().look_set().contains(Look::WordAsciiNegate),
        })
    }

    /// The pattern's size as the limits count it, which its memory grows with.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn is_match(&mut self, text: &str) -> bool {
        if self.can_split_code_point {
            self.find(text, 0, false).is_some()
        } else {
            self.engine.is_match_with(&mut self.cache, &Input::new(text))
        }
    }

    /// The first match that starts at or after the byte `from`.
    pub fn find(&mut self, text: &str, mut from: usize, groups: bool) -> Option<Match<'_>> {
        let slots = if groups { &mut self.slots[..] } else { &mut self.slots[..2] };
        while from <= text.len() {
            slots.fill(None);
            self.engine.search_slots_with(
                &mut self.cache,
                &Input::new(text).range(from..),
                slots,
            )?;
            let (start, end) = (slots[0]?.get(), slots[1]?.get());
            if text.is_char_boundary(start) {
                return Some(Match { start, end, slots });
            }
            from = text.ceil_char_boundary(start);
        }
        None
    }

    /// Visits each match in turn, except an empty one at the end of the match before it.
    pub fn scan<Failure>(
        &mut self,
        text: &str,
        groups: bool,
        mut visit: impl FnMut(Match<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let (mut from, mut previous_end) = (0, None);
        while let Some(found) = self.find(text, from, groups) {
            let end = found.end;
            from = end;
            if found.start == end {
                from += text[end..].chars().next().map_or(1, char::len_utf8);
            }
            if previous_end != Some(end) {
                visit(found)?;
            }
            previous_end = Some(end);
        }
        Ok(())
    }
}

fn translate(node: &Node) -> Hir {
    match &node.kind {
        Kind::Set(set) => translate_set(set),
        Kind::Assertion(assertion) => Hir::look(match assertion {
            Assertion::TextStart => Look::Start,
            Assertion::TextEnd => Look::End,
            Assertion::LineStart => Look::StartLF,
            Assertion::LineEnd => Look::EndLF,
            Assertion::WordBoundary => Look::WordAscii,
            Assertion::NotWordBoundary => Look::WordAsciiNegate,
        }),
        Kind::Sequence(parts) => Hir::concat(parts.iter().map(translate).collect()),
        Kind::Choice(parts) => Hir::alternation(parts.iter().map(translate).collect()),
        Kind::Group(None, body) => translate(body),
        Kind::Group(Some(number), body) => Hir::capture(hir::Capture {
            index: *number as u32,
            name: None,
            sub: Box::new(translate(body)),
        }),
        Kind::Repeat(count, body) => Hir::repetition(hir::Repetition {
            min: count.min as u32,
            max: count.max.map(|max| max as u32),
            greedy: count.greedy,
            sub: Box::new(translate(body)),
        }),
    }
}

fn translate_set(set: &Set) -> Hir {
    // A pattern can name surrogates, though no text holds one.
    let ranges = set.ranges().iter().filter_map(|&(low, high)| {
        let low = char::from_u32(low.cast_unsigned()).unwrap_or('\u{e000}');
        let high = char::from_u32(high.cast_unsigned()).unwrap_or('\u{d7ff}');
        (low <= high).then(|| ClassUnicodeRange::new(low, high))
    });
    let class = ClassUnicode::new(ranges);
    if class.ranges().is_empty() {
        // No text holds this byte either. An empty class would hide from the engine that a loop
        // around it always advances, and that changes which match the loop prefers.
        Hir::literal([0xff])
    } else {
        Hir::class(Class::Unicode(class))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spans(pattern: &str, text: &str) -> Vec<(usize, usize)> {
        let mut spans = Vec::new();
        let Ok(()) = Regex::new(pattern).unwrap().scan(text, false, |found| {
            spans.push((found.start, found.end));
            Ok::<_, std::convert::Infallible>(())
        });
        spans
    }

    #[test]
    fn an_empty_match_after_a_match_is_skipped() {
        assert_eq!(spans("a*", "baac"), [(0, 0), (1, 3), (4, 4)]);
    }

    #[test]
    fn no_match_lies_inside_a_code_point() {
        assert_eq!(spans("", "é😀"), [(0, 0), (2, 2), (6, 6)]);
        assert_eq!(spans(r"\B", "aéb"), []);
    }

    #[test]
    fn the_deepest_pattern_fits_the_stack_of_a_test_thread() {
        let pattern = "(b|c".repeat(crate::tree::MAX_DEPTH) + &")".repeat(crate::tree::MAX_DEPTH);
        assert_eq!(spans(&pattern, "ccb"), [(0, 3)]);
    }
}
