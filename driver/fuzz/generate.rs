//! Expands the grammar into a program, keeping track of the names in scope and what they hold.

use super::grammar::{Piece, Rule, SECTIONS};
use fastrand::Rng;
use std::collections::HashMap;

/// The kinds that are values, up to their first dot. The others are statements, literals and marks.
const TYPES: &[&str] = &[
    "int", "float", "number", "bool", "string", "bytes", "any", "node", "list", "array", "dict",
    "function",
];

/// The kinds whose names stay in scope after the rule.
const BINDERS: &[&str] = &["binding", "declaration"];

/// With loops of a few turns, this keeps each program short and its values small.
const MAX_BODY_DEPTH: u32 = 2;
const MAX_EXPRESSION_DEPTH: u32 = 3;

/// Past this much text a program takes the shortest ways to its end.
const AMPLE_BYTES: usize = 900;

pub struct Program {
    pub number: u64,
    pub declarations: String,
    pub body: String,
}

impl Program {
    /// It depends on the seed and the number alone, so any one program can be made again.
    pub fn generate(seed: u64, number: u64) -> Self {
        let random = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!number).u64(..));
        let (scope, themes, text) = Default::default();
        let mut generator = Generator { random, number, scope, themes, text, names: 0 };
        generator.themes = (0..2).map(|_| generator.alone("theme")).collect();
        Self {
            number,
            declarations: generator.alone("declarations"),
            body: generator.alone("main"),
        }
    }
}

/// The name that each letter of a rule stands for.
type Letters = HashMap<&'static str, String>;

struct Generator {
    random: Rng,
    number: u64,
    scope: Vec<Entry>,
    /// The types that `T` may be. They are few, so that variables of one type meet.
    themes: Vec<String>,
    text: String,
    names: u64,
}

#[derive(Clone)]
struct Entry {
    name: String,
    kind: String,
}

#[derive(Clone, Copy, Default)]
struct Depth {
    bodies: u32,
    expressions: u32,
}

impl Generator {
    fn alone(&mut self, kind: &str) -> String {
        let around = std::mem::take(&mut self.text);
        let (rule, item) = self.choose(kind, Depth::default(), false);
        self.apply(rule, &item, Depth::default());
        std::mem::replace(&mut self.text, around)
    }

    fn expand(&mut self, kind: &str, mut depth: Depth) {
        if kind == "body" {
            depth = Depth { bodies: depth.bodies + 1, expressions: 0 };
        }
        let mut ends = false;
        if is_type(kind) {
            ends = self.is_ample() || self.random.u32(..MAX_EXPRESSION_DEPTH) < depth.expressions;
            depth.expressions += 1;
            if self.random.u32(..10) < if ends { 7 } else { 2 }
                && let Some(name) = self.pick(kind, &Letters::new())
            {
                return self.text += &name;
            }
        }
        let (rule, item) = self.choose(kind, depth, ends);
        let outer = (!BINDERS.contains(&kind)).then(|| self.scope.clone());
        self.apply(rule, &item, depth);
        if let Some(outer) = outer {
            self.scope = outer;
        }
    }

    fn is_ample(&self) -> bool {
        self.text.len() > AMPLE_BYTES
    }

    /// A rule that applies here, and the type that its `T` stands for.
    fn choose(&mut self, kind: &str, depth: Depth, ends: bool) -> (&'static Rule, String) {
        let theme = self.random.choice(&self.themes).cloned().unwrap_or_default();
        let may_nest = depth.bodies < MAX_BODY_DEPTH && !self.is_ample();
        let mut candidates = Vec::new();
        for section in SECTIONS.iter() {
            let item = match section.kind.strip_suffix('T') {
                Some(prefix) => kind.strip_prefix(prefix).filter(|item| is_type(item)),
                None => (section.kind == kind).then_some(&*theme),
            };
            let Some(item) = item else { continue };
            let rules = section.rules.iter().filter(|rule| rule.is_leaf || !ends);
            candidates.extend(rules.map(|rule| (rule, item)));
        }
        loop {
            let total: u32 = candidates.iter().map(|(rule, _)| rule.weight).sum();
            assert!(total > 0, "the grammar has no rule for `{kind}` that applies everywhere");
            let (ticket, mut sum) = (self.random.u32(..total), 0);
            let before = candidates.iter().take_while(|(rule, _)| {
                sum += rule.weight;
                sum <= ticket
            });
            let (rule, item) = candidates.swap_remove(before.count());
            let applies = |piece: &Piece| match piece {
                Piece::Use(_, kind) | Piece::Require(kind) => {
                    self.names_of(&kind.replace('T', item)).next().is_some()
                }
                Piece::Expand("body") => may_nest,
                _ => true,
            };
            if rule.pieces.iter().all(applies) {
                return (rule, item.to_owned());
            }
        }
    }

    fn apply(&mut self, rule: &Rule, item: &str, depth: Depth) {
        let mut letters = Letters::new();
        for piece in &rule.pieces {
            match *piece {
                Piece::Text(text) => self.text += text,
                Piece::Expand(kind) => self.expand(&kind.replace('T', item), depth),
                Piece::Name(letter) => {
                    let name = letters.entry(letter).or_insert_with(|| self.new_name(letter));
                    self.text += name;
                }
                Piece::Use(letter, kind) => {
                    let name =
                        self.pick(&kind.replace('T', item), &letters).expect("the rule applies");
                    self.text += &name;
                    letters.insert(letter, name);
                }
                Piece::Declare(letter, kind) => {
                    let name = letters.get(letter).cloned().unwrap_or_default();
                    self.scope.push(Entry { name, kind: kind.replace('T', item) });
                }
                Piece::Require(_) => {}
                Piece::Hide(word) => self.scope.retain(|entry| !entry.kind.contains(word)),
                Piece::Number => self.text += &self.number.to_string(),
                Piece::Variables => {
                    let variables = self.scope.iter().filter(|entry| is_type(&entry.kind));
                    self.text.extend(variables.flat_map(|entry| [" ", &entry.name]));
                }
            }
        }
    }

    fn names_of(&self, kind: &str) -> impl Iterator<Item = &String> {
        self.scope.iter().filter(move |entry| entry.kind == kind).map(|entry| &entry.name)
    }

    /// Prefers a name that the rule has not used, so that a swap has two sides.
    fn pick(&mut self, kind: &str, letters: &Letters) -> Option<String> {
        let is_used = |name: &String| letters.values().any(|used| used == name);
        let (used, unused): (Vec<_>, _) = self.names_of(kind).cloned().partition(is_used);
        self.random.choice(if unused.is_empty() { used } else { unused })
    }

    /// One variable in each program has a name that a host language may mind.
    fn new_name(&mut self, letter: &str) -> String {
        self.names += 1;
        if letter.starts_with(char::is_uppercase) {
            format!("{}{}_{}", self.alone("name"), self.names, self.number)
        } else if self.names == 2 + self.number % 8 {
            self.alone("name")
        } else {
            format!("{letter}{}", self.names)
        }
    }
}

fn is_type(kind: &str) -> bool {
    TYPES.contains(&kind.split('.').next().unwrap_or(kind))
}
