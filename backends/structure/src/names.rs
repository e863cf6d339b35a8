//! The one encoder of names: from a Howl name to an identifier that is safe and not yet in use.

use foldhash::{HashMap, HashSet};
use std::fmt::Write;

#[derive(Default)]
pub(crate) struct Names {
    taken: HashSet<String>,
    /// For each stem, the last number tried after it.
    counts: HashMap<String, u32>,
    /// Each claim, with its stem and that stem's count before, so that a scope can be closed.
    claims: Vec<(String, String, u32)>,
}

impl Names {
    pub fn new<'a>(reserved: impl IntoIterator<Item = &'a str>) -> Self {
        Self { taken: reserved.into_iter().map(String::from).collect(), ..Self::default() }
    }

    pub fn claim(&mut self, wanted: &str) -> String {
        let stem = identifier(wanted);
        let count = self.counts.entry(stem.clone()).or_default();
        let before = *count;
        let name = loop {
            *count += 1;
            let name = match *count {
                1 => stem.clone(),
                _ if stem.ends_with(|last: char| last.is_ascii_digit()) => {
                    format!("{stem}_{count}")
                }
                _ => format!("{stem}{count}"),
            };
            if self.taken.insert(name.clone()) {
                break name;
            }
        };
        self.claims.push((name.clone(), stem, before));
        name
    }

    /// The names claimed inside are free again afterwards.
    pub fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = self.claims.len();
        inside(self);
        for (name, stem, count) in self.claims.drain(outer..).rev() {
            self.taken.remove(&name);
            self.counts.insert(stem, count);
        }
    }
}

/// Names that start with `howl` or `Howl` belong to the runtime.
fn identifier(name: &str) -> String {
    let mut out = String::new();
    for character in name.chars() {
        match character {
            _ if character.is_ascii_alphanumeric() || is_common_letter(character) => {
                out.push(character)
            }
            _ if character.is_ascii() => out.push('_'),
            _ => _ = write!(out, "u{:04x}", u32::from(character)),
        }
    }
    if out.is_empty() {
        out.push('t');
    } else if out.starts_with(|first: char| first.is_ascii_digit())
        || out.starts_with("howl")
        || out.starts_with("Howl")
    {
        out.insert(0, '_');
    }
    out
}

/// Letters so old that every Go and every JavaScript engine takes them in an identifier.
fn is_common_letter(character: char) -> bool {
    matches!(character, 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ſ' | 'Α'..='Ρ' | 'Σ'..='Ω' | 'α'..='ω' | 'А'..='я' | 'ぁ'..='ん' | 'ァ'..='ン' | '一'..='龥')
}

#[cfg(test)]
mod tests {
    use super::Names;

    #[test]
    fn names_stay_recognisable_and_apart() {
        let mut names = Names::new(["func"]);
        let wanted = ["a-b", "a_b", "a_b2", "func", "howlAdd", "größe", "ক", ""];
        let claimed = wanted.map(|name| names.claim(name));
        assert_eq!(claimed, ["a_b", "a_b2", "a_b2_2", "func2", "_howlAdd", "größe", "u0995", "t"]);
    }

    #[test]
    fn a_closed_scope_frees_its_names() {
        let mut names = Names::new([]);
        names.scoped(|names| assert_eq!([names.claim("i"), names.claim("i")], ["i", "i2"]));
        assert_eq!(names.claim("i"), "i");
    }
}
