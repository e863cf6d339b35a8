//! Just enough of the lexical grammars of Go and JavaScript to tell code from comments and literals.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Go,
    JavaScript,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Comment,
    Literal,
    Word,
    Mark,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// The number of brackets around it. A bracket lies inside itself.
    pub depth: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub fn scan(source: &str, language: Language) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut brackets = Vec::new();
    let mut previous = None;
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let script = language == Language::JavaScript;
        let resumes_template = first == '}' && brackets.last() == Some(&'$');
        let (kind, length) = match first {
            _ if rest.starts_with("//") => (Kind::Comment, rest.find('\n').unwrap_or(rest.len())),
            _ if rest.starts_with("/*") => (Kind::Comment, through(rest, 2, "*/")),
            _ if rest.starts_with("...") => (Kind::Mark, 3),
            '"' | '\'' => (Kind::Literal, quoted(rest, &[&rest[..1]])),
            '`' if !script => (Kind::Literal, through(rest, 1, "`")),
            '`' | '}' if first == '`' || resumes_template => {
                (Kind::Literal, quoted(rest, &["`", "${"]))
            }
            '/' if script && expects_operand(previous) => (Kind::Literal, regex(rest)),
            _ if is_word(first) => (Kind::Word, rest.find(|c| !is_word(c)).unwrap_or(rest.len())),
            _ => (Kind::Mark, first.len_utf8()),
        };
        let text = &rest[..length];
        let mut depth = brackets.len();
        if resumes_template || matches!(text, ")" | "]" | "}") {
            brackets.pop();
        }
        if matches!(text, "(" | "[" | "{") {
            brackets.push(first);
            depth += 1;
        } else if kind == Kind::Literal && text.ends_with("${") {
            brackets.push('$');
        }
        let token = Token { kind, text, start: source.len() - rest.len(), depth };
        if kind != Kind::Comment {
            previous = Some(token);
        }
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    tokens
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// Whether a slash after this token starts a regular expression.
fn expects_operand(previous: Option<Token>) -> bool {
    previous.is_none_or(|token| match token.kind {
        Kind::Word => matches!(token.text, "return" | "case" | "of" | "in"),
        Kind::Mark => !matches!(token.text, ")" | "]"),
        Kind::Literal | Kind::Comment => token.text.ends_with("${"),
    })
}

/// The length of `text` through the first `end` after its opening of `skip` bytes.
fn through(text: &str, skip: usize, end: &str) -> usize {
    text[skip..].find(end).map_or(text.len(), |offset| skip + offset + end.len())
}

/// The length of a literal that runs through one of `ends` and has backslash escapes.
fn quoted(text: &str, ends: &[&str]) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((offset, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if let Some(end) = ends.iter().find(|end| text[offset..].starts_with(**end)) {
            return offset + end.len();
        }
    }
    text.len()
}

/// The length of a regular expression, in whose classes a slash is an ordinary character.
fn regex(text: &str) -> usize {
    let mut length = quoted(text, &["/", "["]);
    while length < text.len() && text[..length].ends_with('[') {
        length += quoted(&text[length - 1..], &["]"]) - 1;
        length += quoted(&text[length - 1..], &["/", "["]) - 1;
    }
    length
}
