//! The regular-expression operations, over a cache of compiled patterns.

use std::cell::RefCell;

use foldhash::HashMap;
use howlframe_operations::ErrorClass;
use howlframe_regex::{Match, Regex};

use crate::{Fault, Value, limits};

/// The most patterns that the cache holds.
const MAX_CACHED: usize = 1024;
/// The most that their sizes and lengths add up to, before one more.
const MAX_CACHED_WEIGHT: usize = 1_000_000;

/// It is emptied when it is full.
#[derive(Default)]
struct Cache {
    compiled: Vec<(Box<str>, Regex)>,
    positions: HashMap<Box<str>, usize>,
    weight: usize,
    /// A loop over one pattern finds it at this position, without hashing.
    last: usize,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

impl Cache {
    fn get(&mut self, pattern: &Value) -> Result<&mut Regex, Fault> {
        let last = self.compiled.get(self.last);
        if last.is_none_or(|(source, _)| source.as_bytes() != &*pattern.utf8()) {
            let source = pattern.text();
            self.last = match self.positions.get(&*source) {
                Some(&position) => position,
                None => self.compile(&source)?,
            };
        }
        Ok(&mut self.compiled[self.last].1)
    }

    #[cold]
    fn compile(&mut self, source: &str) -> Result<usize, Fault> {
        let regex = Regex::new(source)
            .map_err(|error| Fault::error(ErrorClass::InvalidRegex, error.to_string()))?;
        if self.compiled.len() == MAX_CACHED || self.weight > MAX_CACHED_WEIGHT {
            *self = Self::default();
        }
        let position = self.compiled.len();
        self.weight += regex.size() + source.len();
        self.positions.insert(source.into(), position);
        self.compiled.push((source.into(), regex));
        Ok(position)
    }
}

fn piece(text: &str, start: usize, end: usize) -> Result<Value, Fault> {
    limits::admit_bytes(end - start)?;
    Ok(Value::string(&text[start..end]))
}

fn group_list(text: &str, found: &Match<'_>) -> Result<Value, Fault> {
    let mut groups = Vec::with_capacity(found.groups().len());
    for span in found.groups() {
        groups.push(span.map_or(Ok(Value::Nil), |(start, end)| piece(text, start, end))?);
    }
    Ok(Value::list(groups))
}

pub fn regex_match(pattern: &Value, text: &Value) -> Result<bool, Fault> {
    CACHE.with_borrow_mut(|cache| Ok(cache.get(pattern)?.is_match(&text.text())))
}

pub fn regex_find(pattern: &Value, text: &Value) -> Result<Value, Fault> {
    let text = text.text();
    CACHE.with_borrow_mut(|cache| match cache.get(pattern)?.find(&text, 0, true) {
        Some(found) => group_list(&text, &found),
        None => Ok(Value::Nil),
    })
}

pub fn regex_scan(pattern: &Value, text: &Value, groups: bool) -> Result<Value, Fault> {
    let text = text.text();
    let (mut cuts, mut cut) = (Vec::new(), 0);
    CACHE.with_borrow_mut(|cache| {
        cache.get(pattern)?.scan(&text, groups, |found| {
            limits::admit_items(cuts.len() + 3)?;
            cuts.push(piece(&text, cut, found.start)?);
            cuts.push(if groups {
                group_list(&text, &found)?
            } else {
                piece(&text, found.start, found.end)?
            });
            cut = found.end;
            Ok(())
        })
    })?;
    cuts.push(piece(&text, cut, text.len())?);
    Ok(Value::list(cuts))
}
