//! Reads the structure of a pattern: alternatives, groups, flags and repeats.

use crate::{
    Error,
    class::set_of,
    cursor::Cursor,
    tree::{
        Assertion, Count, Kind, MAX_COPIES, MAX_DEPTH, MAX_GROUPED_SIZE, MAX_SIZE, Node, Pattern,
    },
};

const ESCAPED_ASSERTIONS: [(&str, Assertion); 4] = [
    (r"\A", Assertion::TextStart),
    (r"\z", Assertion::TextEnd),
    (r"\b", Assertion::WordBoundary),
    (r"\B", Assertion::NotWordBoundary),
];

#[derive(Clone, Copy, Default)]
struct Flags {
    fold: bool,
    multiline: bool,
    dot_matches_newline: bool,
    lazy: bool,
}

struct Parser {
    cursor: Cursor,
    flags: Flags,
    groups: usize,
    open_groups: usize,
}

pub fn parse(pattern: &str) -> Result<Pattern, Error> {
    let text: Vec<char> = pattern.chars().take(MAX_SIZE + 1).collect();
    if text.len() > MAX_SIZE {
        return Err(Error::TooLarge);
    }
    let mut parser =
        Parser { cursor: Cursor::new(text), flags: Flags::default(), groups: 0, open_groups: 0 };
    let root = parser.choice()?;
    let end = parser.cursor.position;
    if parser.cursor.eat(")") {
        Err(parser.cursor.error("unmatched", end))
    } else if root.size.saturating_mul(parser.groups) > MAX_GROUPED_SIZE {
        Err(Error::TooManyGroups)
    } else {
        Ok(Pattern { root, groups: parser.groups })
    }
}

impl Parser {
    fn choice(&mut self) -> Result<Node, Error> {
        let first = self.sequence()?;
        if self.cursor.peek(0) != Some('|') {
            return Ok(first);
        }
        let mut alternatives = vec![first];
        while self.cursor.eat("|") {
            alternatives.push(self.sequence()?);
        }
        Node::new(Kind::Choice(alternatives))
    }

    fn sequence(&mut self) -> Result<Node, Error> {
        let mut parts = Vec::new();
        let mut after_repeat = false;
        while !matches!(self.cursor.peek(0), None | Some('|' | ')')) {
            let start = self.cursor.position;
            let count = self.count();
            if let Some(count) = count {
                if after_repeat {
                    return Err(self.cursor.error("a repeat cannot be followed by", start));
                }
                let repeat = self.repeat(count, parts.pop(), start)?;
                parts.push(repeat);
            } else if self.cursor.eat(r"\Q") {
                self.quoted(&mut parts)?;
            } else if self.cursor.eat("(") {
                parts.extend(self.group(start)?);
            } else {
                parts.push(Node::new(self.atom()?)?);
            }
            after_repeat = count.is_some();
        }
        Node::new(Kind::Sequence(parts))
    }

    /// Reads a repeat operator, if one comes next. A `{` that starts none is plain text.
    fn count(&mut self) -> Option<Count> {
        let start = self.cursor.position;
        let bounds = match self.cursor.take() {
            Some('*') => Some((0, None)),
            Some('+') => Some((1, None)),
            Some('?') => Some((0, Some(1))),
            Some('{') => self.bounds(),
            _ => None,
        };
        let Some((min, max)) = bounds else {
            self.cursor.position = start;
            return None;
        };
        Some(Count { min, max, greedy: self.cursor.eat("?") == self.flags.lazy })
    }

    fn bounds(&mut self) -> Option<(usize, Option<usize>)> {
        let min = self.number()?;
        if self.cursor.eat(",}") {
            return Some((min, None));
        }
        let max = if self.cursor.eat(",") { self.number()? } else { min };
        self.cursor.eat("}").then_some((min, Some(max)))
    }

    fn number(&mut self) -> Option<usize> {
        if self.cursor.eat("0") {
            return Some(0);
        }
        let (value, count) = self.cursor.digits(10, usize::MAX);
        (count > 0).then_some(value as usize)
    }

    fn repeat(&self, count: Count, body: Option<Node>, start: usize) -> Result<Node, Error> {
        let problem = match body {
            None => "nothing to repeat before",
            Some(_) if count.max.is_some_and(|max| max < count.min) => "backward repeat count",
            Some(body) if count.copies(&body) > MAX_COPIES => "more than 1000 copies from",
            Some(body) => return Node::new(Kind::Repeat(count, Box::new(body))),
        };
        Err(self.cursor.error(problem, start))
    }

    /// Reads the plain text after `\Q`, up to `\E` or the end.
    fn quoted(&mut self, parts: &mut Vec<Node>) -> Result<(), Error> {
        while !self.cursor.eat(r"\E")
            && let Some(plain) = self.cursor.take()
        {
            parts.push(Node::new(self.literal(plain as i32))?);
        }
        Ok(())
    }

    fn literal(&self, code: i32) -> Kind {
        Kind::Set(set_of(vec![(code, code)], self.flags.fold, false))
    }

    fn atom(&mut self) -> Result<Kind, Error> {
        let (cursor, flags) = (&mut self.cursor, self.flags);
        let start = cursor.position;
        Ok(if cursor.eat("[") {
            Kind::Set(cursor.bracket_class(start, flags.fold)?)
        } else if cursor.eat(".") {
            let excluded = if flags.dot_matches_newline { vec![] } else { vec![(0x0a, 0x0a)] };
            Kind::Set(set_of(excluded, false, true))
        } else if cursor.eat("^") {
            Kind::Assertion(if flags.multiline {
                Assertion::LineStart
            } else {
                Assertion::TextStart
            })
        } else if cursor.eat("$") {
            Kind::Assertion(if flags.multiline { Assertion::LineEnd } else { Assertion::TextEnd })
        } else if let Some(&(_, assertion)) =
            ESCAPED_ASSERTIONS.iter().find(|(text, _)| cursor.eat(text))
        {
            Kind::Assertion(assertion)
        } else if let Some(set) = cursor.perl_class(flags.fold) {
            Kind::Set(set)
        } else {
            let code = cursor.code_point()?;
            self.literal(code)
        })
    }

    /// Reads a group whose `(` at `start` has been read. Gives nothing for one like `(?i)`, whose
    /// flags hold to the end of the enclosing group.
    fn group(&mut self, start: usize) -> Result<Option<Node>, Error> {
        let outer_flags = self.flags;
        if ["?=", "?!", "?<=", "?<!"].iter().any(|opening| self.cursor.eat(opening)) {
            return Err(self.cursor.error("unsupported look-around", start));
        }
        let mut captures = true;
        if self.cursor.eat("?P<") || self.cursor.eat("?<") {
            self.group_name(start)?;
        } else if self.cursor.eat("?") {
            captures = false;
            if self.change_flags(start)? == ')' {
                return Ok(None);
            }
        }
        self.groups += usize::from(captures);
        let number = captures.then_some(self.groups);

        self.open_groups += 1;
        if self.open_groups > MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        let body = self.choice()?;
        if !self.cursor.eat(")") {
            return Err(self.cursor.error("unclosed group", start));
        }
        self.open_groups -= 1;
        self.flags = outer_flags;
        Node::new(Kind::Group(number, Box::new(body))).map(Some)
    }

    /// Groups are only ever known by number, so a name is checked and forgotten.
    fn group_name(&mut self, start: usize) -> Result<(), Error> {
        let first = self.cursor.position;
        loop {
            match self.cursor.take() {
                Some('>') if self.cursor.position > first + 1 => return Ok(()),
                Some(c) if c == '_' || c.is_ascii_alphanumeric() => {}
                _ => return Err(self.cursor.error("invalid group name", start)),
            }
        }
    }

    /// Reads flags like `im-s`, and gives the `:` or `)` that ends them.
    fn change_flags(&mut self, start: usize) -> Result<char, Error> {
        let mut setting = true;
        loop {
            match self.cursor.take() {
                Some('i') => self.flags.fold = setting,
                Some('m') => self.flags.multiline = setting,
                Some('s') => self.flags.dot_matches_newline = setting,
                Some('U') => self.flags.lazy = setting,
                Some('-') if setting && !matches!(self.cursor.peek(0), Some(':' | ')')) => {
                    setting = false;
                }
                Some(end @ (':' | ')')) => return Ok(end),
                _ => return Err(self.cursor.error("invalid flags", start)),
            }
        }
    }
}
