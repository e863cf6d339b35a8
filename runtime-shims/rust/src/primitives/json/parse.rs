//! Reading strict JSON (RFC 8259).

use howlframe_operations::ErrorClass;

use super::excerpt;
use crate::primitives::conversions::read_float;
use crate::{Fault, Value, heap, limits};

pub fn json_parse(text: &Value) -> Result<Value, Fault> {
    let text = text.text();
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(&text);
    let mut parser = Parser { text, offset: 0, items: Vec::new(), members: Vec::new() };
    let value = parser.value(0)?;
    match parser.next_token() {
        None => Ok(value),
        Some(_) => Err(parser.expected("the end of the text")),
    }
}

struct Parser<'a> {
    text: &'a str,
    offset: usize,
    /// What the open arrays and objects hold so far, so that each is allocated once, at its size.
    items: Vec<Value>,
    members: Vec<(Value, Value)>,
}

impl Parser<'_> {
    #[inline]
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.offset).copied()
    }

    #[inline]
    fn take(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.offset += usize::from(found);
        found
    }

    #[inline]
    fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) {
        let rest = &self.text.as_bytes()[self.offset..];
        self.offset += rest.iter().position(|&byte| !skipped(byte)).unwrap_or(rest.len());
    }

    /// Skips white space, and gives the byte after it.
    #[inline]
    fn next_token(&mut self) -> Option<u8> {
        self.skip_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
        self.peek()
    }

    #[inline]
    fn take_token(&mut self, byte: u8) -> bool {
        self.next_token();
        self.take(byte)
    }

    fn value(&mut self, depth: usize) -> Result<Value, Fault> {
        match self.next_token() {
            Some(b'"') => self.string(),
            Some(b'-' | b'0'..=b'9') => self.number(),
            Some(b'[') => self.array(depth),
            Some(b'{') => self.object(depth),
            Some(b't') => self.word("true", Value::Bool(true)),
            Some(b'f') => self.word("false", Value::Bool(false)),
            _ => self.word("null", Value::Nil),
        }
    }

    fn word(&mut self, word: &str, value: Value) -> Result<Value, Fault> {
        if !self.text[self.offset..].starts_with(word) {
            return Err(self.expected("a value"));
        }
        self.offset += word.len();
        Ok(value)
    }

    /// Enters an array or an object, and tells whether anything comes before `close`.
    fn open(&mut self, close: u8, depth: usize) -> Result<bool, Fault> {
        limits::admit_nesting(depth)?;
        heap::check()?;
        self.offset += 1;
        Ok(!self.take_token(close))
    }

    /// Tells whether a comma comes next, rather than `close`.
    fn continues(&mut self, close: u8) -> Result<bool, Fault> {
        if self.take_token(b',') {
            Ok(true)
        } else if self.take(close) {
            Ok(false)
        } else {
            Err(self.expected(&format!("\",\" or \"{}\"", char::from(close))))
        }
    }

    fn array(&mut self, depth: usize) -> Result<Value, Fault> {
        let first = self.items.len();
        let mut more = self.open(b']', depth)?;
        while more {
            limits::admit_items(self.items.len() - first + 1)?;
            let item = self.value(depth + 1)?;
            self.items.push(item);
            more = self.continues(b']')?;
        }
        Ok(Value::list(self.items.drain(first..).collect()))
    }

    fn object(&mut self, depth: usize) -> Result<Value, Fault> {
        let first = self.members.len();
        let mut more = self.open(b'}', depth)?;
        while more {
            if self.members.len() - first == limits::MAX_ENTRIES {
                return Err(limits::too_many_entries());
            }
            heap::reserve(size_of_val(&*self.members))?;
            if self.next_token() != Some(b'"') {
                return Err(self.expected("a string key"));
            }
            let key = self.string()?;
            if !self.take_token(b':') {
                return Err(self.expected("\":\""));
            }
            let value = self.value(depth + 1)?;
            self.members.push((key, value));
            more = self.continues(b'}')?;
        }
        Ok(Value::dict(self.members.drain(first..)))
    }

    fn number(&mut self) -> Result<Value, Fault> {
        let start = self.offset;
        self.take(b'-');
        if !self.take(b'0') {
            self.digits()?;
        }
        let integer_end = self.offset;
        if self.take(b'.') {
            self.digits()?;
        }
        if self.take(b'e') || self.take(b'E') {
            if !self.take(b'+') {
                self.take(b'-');
            }
            self.digits()?;
        }
        let token = &self.text[start..self.offset];
        if self.offset == integer_end
            && let Ok(value) = token.parse()
        {
            return Ok(Value::Int(value));
        }
        read_float(token).map(Value::Float).ok_or_else(|| self.fail(start, "number is too large"))
    }

    fn digits(&mut self) -> Result<(), Fault> {
        let start = self.offset;
        self.skip_while(|byte| byte.is_ascii_digit());
        if self.offset > start { Ok(()) } else { Err(self.expected("a digit")) }
    }

    fn string(&mut self) -> Result<Value, Fault> {
        self.offset += 1;
        let mut unescaped = String::new();
        loop {
            let start = self.offset;
            self.skip_while(|byte| !matches!(byte, ..0x20 | b'"' | b'\\'));
            let run = &self.text[start..self.offset];
            if self.take(b'"') {
                let plain = unescaped.is_empty();
                return Ok(if plain { Value::string(run) } else { (unescaped + run).into() });
            }
            if !self.take(b'\\') {
                return Err(self.expected("a closing quote"));
            }
            unescaped.push_str(run);
            unescaped.push(self.escape()?);
        }
    }

    /// Reads what follows a backslash.
    fn escape(&mut self) -> Result<char, Fault> {
        if self.take(b'u') {
            return self.unicode_escape();
        }
        let known = b"\"\\/bfnrt".iter().position(|&letter| self.take(letter));
        let index = known.ok_or_else(|| self.expected("an escape"))?;
        Ok(b"\"\\/\x08\x0C\n\r\t"[index].into())
    }

    fn unicode_escape(&mut self) -> Result<char, Fault> {
        let mut code = self.code_unit()?;
        if (0xD800..0xDC00).contains(&code) && self.text[self.offset..].starts_with("\\u") {
            let second = self.offset;
            self.offset += 2;
            match self.code_unit()? {
                low @ 0xDC00..0xE000 => code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00),
                _ => self.offset = second,
            }
        }
        Ok(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn code_unit(&mut self) -> Result<u32, Fault> {
        (0..4).try_fold(0, |unit, _| {
            let digit = self.peek().and_then(|byte| char::from(byte).to_digit(16));
            let digit = digit.ok_or_else(|| self.expected("a hex digit"))?;
            self.offset += 1;
            Ok(unit << 4 | digit)
        })
    }

    #[cold]
    fn expected(&self, what: &str) -> Fault {
        let found = match self.text[self.offset..].chars().next() {
            Some(code) => excerpt(&code.to_string()),
            None => "the end of the text".to_owned(),
        };
        self.fail(self.offset, &format!("expected {what}, got {found}"))
    }

    #[cold]
    fn fail(&self, offset: usize, reason: &str) -> Fault {
        let before = &self.text[..offset];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&code| code != '\n').count() + 1;
        let message = format!("invalid JSON at line {line}, column {column}: {reason}");
        Fault::error(ErrorClass::ConversionError, message)
    }
}
