//! Reads the parts of a pattern that stand for one code point: escapes and classes.

use crate::{
    Error,
    cursor::Cursor,
    set::{MAX_CODE_POINT, Range, Set},
};

const DIGIT: &str = "09";
const SPACE: &str = "\t\n\x0c\r  ";
const WORD: &str = "09AZ__az";

/// Each class is spelled as the first and last character of each of its ranges.
const POSIX_CLASSES: [(&str, &str); 14] = [
    ("alnum:]", "09AZaz"),
    ("alpha:]", "AZaz"),
    ("ascii:]", "\0\x7f"),
    ("blank:]", "\t\t  "),
    ("cntrl:]", "\0\x1f\x7f\x7f"),
    ("digit:]", DIGIT),
    ("graph:]", "!~"),
    ("lower:]", "az"),
    ("print:]", " ~"),
    ("punct:]", "!/:@[`{~"),
    ("space:]", "\t\r  "),
    ("upper:]", "AZ"),
    ("word:]", WORD),
    ("xdigit:]", "09AFaf"),
];

/// Folding comes before negation, so that `(?i)[^a]` leaves out `A` too.
pub fn set_of(ranges: Vec<Range>, fold: bool, negated: bool) -> Set {
    let set = if fold { Set::new(ranges).folded() } else { Set::new(ranges) };
    if negated { set.complement() } else { set }
}

fn spelled(pairs: &str, fold: bool, negated: bool) -> Set {
    let ranges = pairs.as_bytes().chunks(2).map(|pair| (pair[0].into(), pair[1].into()));
    set_of(ranges.collect(), fold, negated)
}

impl Cursor {
    /// Reads `\d`, `\s`, `\w` or the negation of one, if that comes next.
    pub fn perl_class(&mut self, fold: bool) -> Option<Set> {
        let (pairs, letter) = match (self.peek(0)?, self.peek(1)?) {
            ('\\', letter @ ('d' | 'D')) => (DIGIT, letter),
            ('\\', letter @ ('s' | 'S')) => (SPACE, letter),
            ('\\', letter @ ('w' | 'W')) => (WORD, letter),
            _ => return None,
        };
        self.position += 2;
        Some(spelled(pairs, fold, letter.is_ascii_uppercase()))
    }

    /// Reads a class like `[:alpha:]`, if one comes next. With no `:]` after it, `[:` is plain text.
    fn posix_class(&mut self, fold: bool) -> Result<Option<Set>, Error> {
        let start = self.position;
        if self.last_name_end < Some(start + 2) || !self.eat("[:") {
            return Ok(None);
        }
        let negated = self.eat("^");
        if let Some((_, pairs)) = POSIX_CLASSES.iter().find(|(name, _)| self.eat(name)) {
            return Ok(Some(spelled(pairs, fold, negated)));
        }
        while !self.eat(":]") && self.take().is_some() {}
        Err(self.error("unknown class", start))
    }

    /// Reads a class in square brackets, whose `[` at `start` has been read.
    pub fn bracket_class(&mut self, start: usize, fold: bool) -> Result<Set, Error> {
        let negated = self.eat("^");
        let mut ranges = Vec::new();
        let first = self.position;
        while self.position == first || !self.eat("]") {
            if self.peek(0).is_none() {
                return Err(self.error("unclosed class", start));
            }
            match self.posix_class(fold)?.or_else(|| self.perl_class(fold)) {
                Some(named) => ranges.extend(named.ranges()),
                None => ranges.push(self.range()?),
            }
        }
        Ok(set_of(ranges, fold, negated))
    }

    fn range(&mut self) -> Result<Range, Error> {
        let start = self.position;
        let low = self.code_point()?;
        let spans = !matches!(self.peek(1), None | Some(']')) && self.eat("-");
        let high = if spans { self.code_point()? } else { low };
        if high < low { Err(self.error("backward range", start)) } else { Ok((low, high)) }
    }

    /// Reads a code point, written as itself or as an escape.
    pub fn code_point(&mut self) -> Result<i32, Error> {
        let start = self.position;
        let code = match self.take() {
            Some('\\') => self.escape(start)?,
            plain => plain.map(u32::from),
        };
        match code.map(u32::cast_signed) {
            Some(code) if code <= MAX_CODE_POINT => Ok(code),
            _ => Err(self.error("invalid escape", start)),
        }
    }

    /// Reads what follows a backslash. Gives nothing for a malformed escape.
    fn escape(&mut self, start: usize) -> Result<Option<u32>, Error> {
        if let (Some('0'), _) | (Some('1'..='7'), Some('0'..='7')) = (self.peek(0), self.peek(1)) {
            return Ok(Some(self.digits(8, 3).0));
        }
        Ok(match self.take() {
            Some('1'..='9') => return Err(self.error("unsupported back-reference", start)),
            Some('p' | 'P') => return Err(self.error("unsupported Unicode class", start)),
            Some('x') if self.eat("{") => {
                let (code, count) = self.digits(16, usize::MAX);
                (count > 0 && self.eat("}")).then_some(code)
            }
            Some('x') => {
                let (code, count) = self.digits(16, 2);
                (count == 2).then_some(code)
            }
            Some('a') => Some(0x07),
            Some('t') => Some(0x09),
            Some('n') => Some(0x0a),
            Some('v') => Some(0x0b),
            Some('f') => Some(0x0c),
            Some('r') => Some(0x0d),
            other => other.filter(|c| c.is_ascii() && !c.is_ascii_alphanumeric()).map(u32::from),
        })
    }
}
