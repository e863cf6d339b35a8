//! The rules from which programs are generated, read from the files in `grammar/`.
//!
//! `[kind]` opens a section, and each line after it holds rules for that kind, with ` | ` between
//! them. An indented line continues the one before. `5* ` before a rule is its weight, and `. `
//! marks a rule that may end an expression. A rule is Howl text with [`Piece`]s in braces.
//!
//! `T` in a kind is a type, the same throughout one use of the rule: `[list.T]` serves every list,
//! and `[T]` every type. Where the section does not settle `T`, the generator picks it.

use std::sync::LazyLock;

const FILES: [&str; 4] = [
    include_str!("grammar/programs.rules"),
    include_str!("grammar/numbers.rules"),
    include_str!("grammar/strings.rules"),
    include_str!("grammar/collections.rules"),
];

pub static SECTIONS: LazyLock<Vec<Section>> = LazyLock::new(|| {
    FILES.iter().flat_map(|file| file.split("\n[").skip(1)).map(section).collect()
});

pub struct Section {
    pub kind: &'static str,
    pub rules: Vec<Rule>,
}

pub struct Rule {
    pub weight: u32,
    pub is_leaf: bool,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    Text(&'static str),
    /// `{int}`: a rule of that kind, or a variable if the kind is a type.
    Expand(&'static str),
    /// `{x}`: the name that the letter stands for, a new one at first. A capital's is a declaration's.
    Name(&'static str),
    /// `{=int}` or `{x=int}`: a name of that kind. Without one in scope the rule does not apply.
    Use(&'static str, &'static str),
    /// `{x:int}`: brings the name into scope with that kind, for the rest of the rule.
    Declare(&'static str, &'static str),
    /// `{?loop}`: the rule applies only with that kind in scope.
    Require(&'static str),
    /// `{-loop}`: takes each kind that holds this word out of scope, for the rest of the rule.
    Hide(&'static str),
    /// `{#}`: the program's number, which keeps declarations apart in a batch.
    Number,
    /// `{*}`: every variable in scope.
    Variables,
}

fn section(text: &'static str) -> Section {
    let (kind, mut rest) = text.split_once("]\n").expect("a section starts with its kind");
    let mut rules = Vec::new();
    while !rest.is_empty() {
        let mut ends = rest.match_indices('\n').map(|(at, _)| at + 1);
        let end = ends.find(|&end| !rest[end..].starts_with(' ')).unwrap_or(rest.len());
        let line = rest[..end].trim_end();
        if !line.is_empty() && !line.starts_with(';') {
            rules.extend(line.split(" | ").map(rule));
        }
        rest = &rest[end..];
    }
    Section { kind, rules }
}

fn rule(text: &'static str) -> Rule {
    let weighted =
        text.split_once("* ").and_then(|(count, rest)| Some((count.parse().ok()?, rest)));
    let (weight, text) = weighted.unwrap_or((1, text));
    let leaf = text.strip_prefix(". ");
    let (mut rest, mut pieces) = (leaf.unwrap_or(text), Vec::new());
    while let Some(start) = first_brace(rest) {
        let (inside, after) = rest[start + 1..].split_once('}').expect("each brace is closed");
        pieces.extend([Piece::Text(&rest[..start]), piece(inside)]);
        rest = after;
    }
    pieces.push(Piece::Text(rest));
    Rule { weight, is_leaf: leaf.is_some(), pieces }
}

/// A brace in a string literal is only text.
fn first_brace(text: &str) -> Option<usize> {
    let (mut bytes, mut in_string) = (text.bytes().enumerate(), false);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => drop(bytes.next()),
            b'{' if !in_string => return Some(at),
            _ => {}
        }
    }
    None
}

fn piece(inside: &'static str) -> Piece {
    let Some(at) = inside.find(['=', ':', '?', '-', '#', '*']) else {
        return if inside.len() == 1 && inside != "T" {
            Piece::Name(inside)
        } else {
            Piece::Expand(inside)
        };
    };
    let (letter, kind) = (&inside[..at], &inside[at + 1..]);
    match inside.as_bytes()[at] {
        b'=' => Piece::Use(letter, kind),
        b':' => Piece::Declare(letter, kind),
        b'?' => Piece::Require(kind),
        b'-' => Piece::Hide(kind),
        b'#' => Piece::Number,
        _ => Piece::Variables,
    }
}
