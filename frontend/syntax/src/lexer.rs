//! From text to parentheses and atoms.

use crate::{Diagnostic, FileId, Literal, NodeKind, SourceMap, Span};
use howlframe_operations::ErrorClass;
use std::ops::Range;

/// Reading stops after this many errors: such a file is not Howl at all.
const MAX_ERRORS: usize = 10_000;

const ESCAPES: &str = concat!(
    r"write `\\` for a backslash; the escapes are ",
    r#"\n \t \r \a \b \f \v \\ \" \' \uHHHH \UHHHHHHHH \xHH and \NNN"#,
);

pub enum TokenKind {
    Open,
    Close,
    Atom(NodeKind),
    /// A character that belongs to no token. The shape of the forms around it is in doubt.
    Stray,
    /// The rest of the file cannot be read.
    Abandoned,
}

pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// The indentation of the line that the token starts on.
    pub indentation: usize,
    pub starts_line: bool,
}

pub struct Lexer<'a> {
    file: FileId,
    text: &'a str,
    offset: usize,
    indentation: usize,
    /// The first string that spans lines, which is the likely culprit if a quote is missing.
    long_string: Option<usize>,
    pub errors: Vec<Diagnostic>,
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let starts_line = self.skip_blanks();
        let start = self.offset;
        let first = self.advance()?;
        let kind = match first {
            _ if self.errors.len() >= MAX_ERRORS => {
                let message = format!("reading stopped after {MAX_ERRORS} errors");
                self.error(start..self.offset, message, "check that this is a Howl source file");
                TokenKind::Abandoned
            }
            '(' => TokenKind::Open,
            ')' => TokenKind::Close,
            '"' => self.string(start),
            _ if is_word_character(first) => TokenKind::Atom(self.word(start)),
            _ => self.stray(start, first),
        };
        let span = Span::new(self.file, start..self.offset);
        Some(Token { kind, span, indentation: self.indentation, starts_line })
    }
}

impl<'a> Lexer<'a> {
    pub fn new(file: FileId, text: &'a str) -> Self {
        let offset = shebang(text).len();
        Self { file, text, offset, indentation: 0, long_string: None, errors: Vec::new() }
    }

    fn peek(&self) -> Option<char> {
        self.text[self.offset..].chars().next()
    }

    fn advance(&mut self) -> Option<char> {
        self.peek().inspect(|next| self.offset += next.len_utf8())
    }

    fn advance_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.offset..];
        let length = rest.find(|next| !wanted(next)).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    fn error(&mut self, bytes: Range<usize>, message: impl Into<String>, hint: impl Into<String>) {
        let span = Span::new(self.file, bytes);
        self.errors.push(Diagnostic::error(ErrorClass::ParseError, message, span, hint));
    }

    /// Skips white space and comments, and tells whether a line ended in them.
    fn skip_blanks(&mut self) -> bool {
        let mut crossed = false;
        loop {
            let blank = self.advance_while(|next| next != '\n' && next.is_whitespace());
            if crossed {
                self.indentation = blank.len();
            }
            match self.peek() {
                Some(';') => _ = self.advance_while(|next| next != '\n'),
                Some('\n') => (self.offset, crossed) = (self.offset + 1, true),
                _ => return crossed,
            }
        }
    }

    fn word(&mut self, start: usize) -> NodeKind {
        self.advance_while(is_word_character);
        let word = &self.text[start..self.offset];
        atom(word).unwrap_or_else(|(fault, hint)| {
            self.error(start..self.offset, format!("`{}` {fault}", abridged(word)), hint);
            NodeKind::Invalid
        })
    }

    fn string(&mut self, start: usize) -> TokenKind {
        let (mut text, mut valid) = (String::new(), true);
        loop {
            text.push_str(self.advance_while(|next| next != '"' && next != '\\'));
            match self.advance() {
                Some('"') => break,
                Some(_) => match self.escape() {
                    Some(character) => text.push(character),
                    None => valid = false,
                },
                None => return self.unclosed_string(start),
            }
        }
        if self.long_string.is_none() && self.text[start..self.offset].contains('\n') {
            self.long_string = Some(start);
        }
        let string = || NodeKind::Literal(Literal::String(text.into()));
        TokenKind::Atom(if valid { string() } else { NodeKind::Invalid })
    }

    /// After a missing quote, code reads as strings and strings as code, so errors there are void.
    fn unclosed_string(&mut self, start: usize) -> TokenKind {
        let start = self.long_string.unwrap_or(start);
        self.errors.retain(|error| error.span.is_some_and(|span| (span.start as usize) < start));
        let hint = "add the closing `\"`; a quote inside a string is written `\\\"`";
        self.error(start..start + 1, "this string is never closed", hint);
        TokenKind::Abandoned
    }

    /// Reads what follows a backslash.
    fn escape(&mut self) -> Option<char> {
        let start = self.offset - 1;
        let character = match self.advance()? {
            'n' => Ok('\n'),
            't' => Ok('\t'),
            'r' => Ok('\r'),
            'a' => Ok('\x07'),
            'b' => Ok('\x08'),
            'f' => Ok('\x0C'),
            'v' => Ok('\x0B'),
            itself @ ('\\' | '"' | '\'') => Ok(itself),
            'u' => self.code_point(4, 16, char::MAX),
            'U' => self.code_point(8, 16, char::MAX),
            'x' => self.code_point(2, 16, '\x7F'),
            '0'..='7' => {
                self.offset -= 1;
                self.code_point(3, 8, '\x7F')
            }
            _ => Err(("is not an escape", ESCAPES)),
        };
        if let (Err((fault, hint)), true) = (character, self.errors.len() < MAX_ERRORS) {
            let escape = self.text[start..self.offset].trim_end();
            self.error(start..self.offset, format!("`{escape}` {fault}"), hint);
        }
        character.ok()
    }

    fn code_point(&mut self, digits: usize, radix: u32, highest: char) -> Result<char, Fault> {
        let mut code = 0;
        for _ in 0..digits {
            let digit = self.peek().and_then(|next| next.to_digit(radix));
            code = code * radix + digit.ok_or(("has too few digits", ESCAPES))?;
            self.offset += 1;
        }
        match char::from_u32(code) {
            Some(character) if character <= highest => Ok(character),
            Some(_) => Err(("is above 127", r"write the code point as `\uHHHH`")),
            None => Err((
                "is not a Unicode scalar value",
                r"write the whole code point, up to 10FFFF, as `\UHHHHHHHH`, not its surrogates",
            )),
        }
    }

    fn stray(&mut self, start: usize, character: char) -> TokenKind {
        self.advance_while(|next| next == character);
        let code = format!("U+{:04X}", character as u32);
        let message = match character {
            _ if character.is_ascii_graphic() => format!("unexpected character `{character}`"),
            _ if character.escape_debug().len() == 1 => {
                format!("unexpected character `{character}` ({code})")
            }
            _ => format!("unexpected character {code}"),
        };
        self.error(start..self.offset, message, what_to_write(character));
        TokenKind::Stray
    }
}

/// The first line, without its end, if it starts with `#!`.
pub fn shebang(text: &str) -> &str {
    text.split('\n').next().filter(|line| line.starts_with("#!")).unwrap_or("")
}

/// What is wrong with a token, as the end of a sentence about it, and a hint.
type Fault = (&'static str, &'static str);

/// The bytes of the word that `offset` is in or beside, which are none between two tokens.
/// `None` in a string or a comment.
pub fn name_at(sources: &SourceMap, file: FileId, offset: usize) -> Option<Range<usize>> {
    let text = sources.text(file);
    let tokens = Lexer::new(file, text).map(|token| token.span);
    let last = tokens.take_while(|span| (span.start as usize) < offset).last();
    let (start, end) = last.map_or((0, 0), |span| (span.start as usize, span.end as usize));
    let is_prose = match text.get(end..offset) {
        Some(gap) => gap.rsplit('\n').next().is_some_and(|line| line.contains(';')),
        None => text[start..].starts_with('"'),
    };
    let before = text[..offset].trim_end_matches(is_word_character);
    let after = text[offset..].trim_start_matches(is_word_character);
    (!is_prose).then_some(before.len()..text.len() - after.len())
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric()
        || matches!(
            character,
            '_' | '-' | '+' | '*' | '/' | '<' | '>' | '=' | '!' | '?' | '%' | '.'
        )
}

fn atom(word: &str) -> Result<NodeKind, Fault> {
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    if unsigned.trim_start_matches('.').starts_with(|first: char| first.is_ascii_digit()) {
        return number(word, unsigned).map(NodeKind::Literal);
    }
    Ok(match word {
        "nil" => NodeKind::Literal(Literal::Nil),
        "true" | "false" => NodeKind::Literal(Literal::Bool(word == "true")),
        _ => match word.split_once('.') {
            None => NodeKind::Name(word.into()),
            Some(("", name)) if !name.is_empty() && !name.contains('.') => {
                NodeKind::Method(name.into())
            }
            Some(_) if !word.split('.').any(str::is_empty) => NodeKind::Path(word.into()),
            Some(_) => Err((
                "has a misplaced dot",
                "write `value.field` to read a field, or `(.method value)` to call a method",
            ))?,
        },
    })
}

fn number(word: &str, unsigned: &str) -> Result<Literal, Fault> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_digits(unsigned) {
        let hint = "an int has 64 bits; add `.0` to make it a float";
        return word.parse().map(Literal::Int).or(Err(("is out of range for an int", hint)));
    }
    // Rust's grammar for floats is Howl's, but that it lets a dot go without digits on one side.
    let mantissa = unsigned.split(['e', 'E']).next().unwrap_or(unsigned);
    match word.parse::<f64>().ok().filter(|_| mantissa.split('.').all(is_digits)) {
        Some(value) if value.is_finite() => Ok(Literal::Float(value)),
        Some(_) => Err(("is out of range for a float", "the largest float is about 1.8e308")),
        None => Err((
            "is not a number",
            "write a number like 42, 0.5 or 1e9; a name cannot start with a digit",
        )),
    }
}

fn abridged(word: &str) -> String {
    match word.char_indices().nth(40) {
        Some((cut, _)) => format!("{}…", &word[..cut]),
        None => word.to_owned(),
    }
}

fn what_to_write(character: char) -> &'static str {
    match character {
        '[' | ']' => "write a list as `(list 1 2)`, and parameters and bindings in `(` and `)`",
        '{' | '}' => "write a dict as `(dict (\"key\" value))`, and a block as `(do …)`",
        ',' => "separate items with spaces alone",
        '\'' | '`' => "write a string in double quotes, and a list as `(list 1 2)`",
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => {
            "write a string in straight double quotes, `\"`"
        }
        '#' => "start a comment with `;`",
        ':' => "write a key as a string, as in `(dict (\"key\" value))`",
        '&' | '|' => "write `(and a b)` or `(or a b)`; for bits, `bit_and` or `bit_or`",
        '−' | '–' | '—' => "write a minus sign as `-`",
        _ => {
            "remove it or put it in a string; names hold letters, digits and _ - + * / < > = ! ? %"
        }
    }
}
