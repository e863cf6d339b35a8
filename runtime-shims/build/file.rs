//! A source file as a series of top-level statements.

use crate::tokens::{self, Kind, Language, Token};

pub struct File {
    pub path: String,
    pub source: String,
}

/// What starts at column 0 outside all brackets.
pub struct Statement<'a> {
    file: &'a File,
    /// Its tokens, starting with the comments directly above it.
    pub tokens: Vec<Token<'a>>,
    /// Its tokens other than comments. There is at least one.
    pub code: Vec<Token<'a>>,
}

/// A top-level declaration, as it goes into a program.
pub struct Declaration<'a> {
    /// For a method, the name of its type.
    pub name: &'a str,
    pub is_method: bool,
    pub place: String,
    pub source: String,
    pub references: Vec<&'a str>,
    pub imports: Vec<&'a str>,
}

impl File {
    pub fn statements(&self, language: Language) -> Vec<Statement<'_>> {
        let mut statements: Vec<Statement> = Vec::new();
        let mut comments: Vec<Token> = Vec::new();
        for token in tokens::scan(&self.source, language) {
            let before = &self.source[..token.start];
            let leads = token.depth == 0 && (before.is_empty() || before.ends_with('\n'));
            if before.ends_with("\n\n") {
                comments.clear();
            }
            if leads && token.kind == Kind::Comment {
                comments.push(token);
                continue;
            }
            if leads || statements.is_empty() {
                let tokens = std::mem::take(&mut comments);
                statements.push(Statement { file: self, tokens, code: Vec::new() });
            }
            let last = statements.len() - 1;
            statements[last].tokens.push(token);
            statements[last].code.extend((token.kind != Kind::Comment).then_some(token));
        }
        statements
    }
}

impl<'a> Statement<'a> {
    /// The text of the code token at `index`, or "".
    pub fn word(&self, index: usize) -> &'a str {
        self.code.get(index).map_or("", |token| token.text)
    }

    pub fn place(&self) -> String {
        let line = self.file.source[..self.tokens[0].start].matches('\n').count() + 1;
        format!("{}:{line}", self.file.path)
    }

    /// Fails with `rule` unless it `holds`.
    pub fn require(&self, holds: bool, rule: &str) -> Result<(), String> {
        if holds { Ok(()) } else { Err(format!("{}: {rule}", self.place())) }
    }

    /// The identifiers that are not selected from something, each with whether a dot follows it.
    pub fn identifiers(&self) -> impl Iterator<Item = (&'a str, bool)> {
        let is_free = |&index: &usize| {
            self.code[index].kind == Kind::Word && (index == 0 || self.word(index - 1) != ".")
        };
        let indexes = (0..self.code.len()).filter(is_free);
        indexes.map(|index| (self.word(index), self.word(index + 1) == "."))
    }

    /// The declaration of `name`, whose text is this statement's with each token put through
    /// `rewrite`. A token that becomes nothing takes the white space after it along.
    pub fn declare(&self, name: &'a str, rewrite: impl Fn(&Token) -> String) -> Declaration<'a> {
        let mut source = String::new();
        for (index, token) in self.tokens.iter().enumerate() {
            let next = self.tokens.get(index + 1).map_or(token.end(), |next| next.start);
            let text = rewrite(token);
            if !text.is_empty() {
                source += &text;
                source += &self.file.source[token.end()..next];
            }
        }
        Declaration {
            name,
            is_method: false,
            place: self.place(),
            source,
            references: self.identifiers().map(|(identifier, _)| identifier).collect(),
            imports: Vec::new(),
        }
    }
}
