//! A pattern as a tree, and the limits that keep it within reach of every host's engine.

use crate::{Error, set::Set};

/// The most groups and repeats that may lie inside one another. It bounds all recursion on a tree.
pub const MAX_DEPTH: usize = 250;
/// The largest [`Node::size`], and the most code points in a pattern.
pub const MAX_SIZE: usize = 200_000;
/// The largest size times the number of capturing groups, which a matcher's memory grows with.
pub const MAX_GROUPED_SIZE: usize = 2_000_000;
/// The most copies that counted repeats may make of anything, alone or nested.
pub const MAX_COPIES: usize = 1000;

pub struct Pattern {
    pub root: Node,
    /// The number of capturing groups.
    pub groups: usize,
}

pub struct Node {
    pub kind: Kind,
    /// One for each range of a set, assertion, group, alternative and repeat, in every copy.
    pub size: usize,
    /// The longest chain of groups and repeats from here down.
    pub depth: usize,
    /// The largest product of repeat counts from here down.
    pub copies: usize,
}

pub enum Kind {
    Set(Set),
    Assertion(Assertion),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    /// Parentheses, and the number they capture under, if they do.
    Group(Option<usize>, Box<Node>),
    Repeat(Count, Box<Node>),
}

#[derive(Clone, Copy)]
pub enum Assertion {
    TextStart,
    TextEnd,
    LineStart,
    LineEnd,
    WordBoundary,
    NotWordBoundary,
}

#[derive(Clone, Copy)]
pub struct Count {
    pub min: usize,
    pub max: Option<usize>,
    pub greedy: bool,
}

impl Count {
    /// How many times a matcher writes out what is repeated; one at least.
    fn written(self) -> usize {
        self.max.unwrap_or(self.min).max(1)
    }

    /// The largest product of counts in this repeat of `body`.
    pub fn copies(self, body: &Node) -> usize {
        if self.max == Some(0) { 1 } else { self.written() * body.copies }
    }
}

impl Node {
    /// Measures a node, and refuses one that is past the limits.
    pub fn new(kind: Kind) -> Result<Self, Error> {
        let joined = |parts: &[Self], size: usize| {
            parts.iter().fold((size, 0, 1), |(size, depth, copies), part| {
                (size.saturating_add(part.size), part.depth.max(depth), part.copies.max(copies))
            })
        };
        let (size, depth, copies) = match &kind {
            Kind::Set(set) => (set.ranges().len().max(1), 0, 1),
            Kind::Assertion(_) => (1, 0, 1),
            Kind::Sequence(parts) => joined(parts, 0),
            Kind::Choice(parts) => joined(parts, parts.len()),
            Kind::Group(_, body) => (body.size + 1, body.depth + 1, body.copies),
            Kind::Repeat(count, body) => {
                ((body.size + 1) * count.written(), body.depth + 1, count.copies(body))
            }
        };
        if depth > MAX_DEPTH {
            Err(Error::TooDeep)
        } else if size > MAX_SIZE {
            Err(Error::TooLarge)
        } else {
            Ok(Self { kind, size, depth, copies })
        }
    }
}
