//! Expressions as text: precedence, the operators that both languages have, and the one encoder of
//! string literals.

use genco::Tokens;
use genco::fmt::{Config, FmtWriter, Indentation};
use genco::lang::Lang;
use howlframe_operations::Operation;
use std::fmt::{self, Write};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Unary,
    Primary,
}

pub struct Code {
    text: String,
    precedence: Precedence,
}

impl Code {
    pub fn new(precedence: Precedence, text: impl Into<String>) -> Self {
        Self { text: text.into(), precedence }
    }

    pub fn primary(text: impl Into<String>) -> Self {
        Self::new(Precedence::Primary, text)
    }

    pub fn call(callee: impl fmt::Display, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::primary(format!("{callee}({})", Self::list(arguments)))
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> String {
        items.into_iter().map(|item| item.text).collect::<Vec<_>>().join(", ")
    }

    /// The text, in parentheses if it binds less tightly than `needed`.
    pub fn within(self, needed: Precedence) -> String {
        if self.precedence < needed { format!("({})", self.text) } else { self.text }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// One declaration as text. genco holds many bytes for each that it writes, so a whole file is
/// never given to it at once.
pub fn render<L: Lang<Config: Default>>(tokens: &Tokens<L>, indentation: Indentation) -> String {
    let config = Config::from_lang::<L>().with_indentation(indentation);
    let mut writer = FmtWriter::new(String::new());
    tokens
        .format(&mut writer.as_formatter(&config), &Default::default(), &Default::default())
        .expect("writing to a string succeeds");
    writer.into_inner()
}

/// The operations that are written as operators. Equality is spelled by each language.
const OPERATORS: [(Operation, &str); 12] = [
    (Operation::Not, "!"),
    (Operation::BoolEqual, "=="),
    (Operation::IntEqual, "=="),
    (Operation::FloatEqual, "=="),
    (Operation::IntLess, "<"),
    (Operation::FloatLess, "<"),
    (Operation::IntLessEqual, "<="),
    (Operation::FloatLessEqual, "<="),
    (Operation::IntGreater, ">"),
    (Operation::FloatGreater, ">"),
    (Operation::IntGreaterEqual, ">="),
    (Operation::FloatGreaterEqual, ">="),
];

pub(crate) const fn operator(operation: Operation) -> Option<&'static str> {
    let mut index = 0;
    while index < OPERATORS.len() {
        if OPERATORS[index].0 as usize == operation as usize {
            return Some(OPERATORS[index].1);
        }
        index += 1;
    }
    None
}

/// Every other operation needs a function in each runtime.
pub const fn has_operator(operation: Operation) -> bool {
    operator(operation).is_some()
}

/// A string literal for Go and for JavaScript, in ASCII, that cannot end a `<script>` it stands in.
/// `astral` escapes a code point above U+FFFF, which the two spell differently.
pub fn quoted(text: &str, astral: fn(u32) -> String) -> String {
    let mut out = String::from('"');
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let opens_markup = character == '<' && matches!(characters.peek(), Some('/' | '!'));
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            ' '..='~' if !opens_markup => out.push(character),
            '\0'..='\u{ffff}' => _ = write!(out, "\\u{:04x}", u32::from(character)),
            _ => out.push_str(&astral(character.into())),
        }
    }
    out + "\""
}

#[cfg(test)]
mod tests {
    use super::quoted;

    #[test]
    fn a_literal_holds_only_safe_ascii() {
        let literal = quoted("'\"\\\n\u{11}\x001</script>é😀", |code| format!("\\U{code:08x}"));
        assert_eq!(literal, r#""'\"\\\n\u0011\u00001\u003c/script>\u00e9\U0001f600""#);
    }
}
