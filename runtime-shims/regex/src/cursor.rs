//! A position in a pattern's code points, and errors that point at it.

use crate::Error;

/// The most code points of a pattern that an error quotes.
const MAX_EXCERPT: usize = 24;

pub struct Cursor {
    text: Vec<char>,
    pub position: usize,
    /// Where the last `:]` starts, so that many a `[:` does not each search for one in vain.
    pub last_name_end: Option<usize>,
}

impl Cursor {
    pub fn new(text: Vec<char>) -> Self {
        let last_name_end = text.windows(2).rposition(|pair| pair == [':', ']']);
        Self { text, position: 0, last_name_end }
    }

    pub fn peek(&self, ahead: usize) -> Option<char> {
        self.text.get(self.position + ahead).copied()
    }

    pub fn take(&mut self) -> Option<char> {
        self.peek(0).inspect(|_| self.position += 1)
    }

    /// Moves past `expected`, which is ASCII, if it comes next.
    pub fn eat(&mut self, expected: &str) -> bool {
        let found = expected.chars().enumerate().all(|(ahead, c)| self.peek(ahead) == Some(c));
        if found {
            self.position += expected.len();
        }
        found
    }

    /// Reads up to `limit` digits. Gives their value, which stops growing once it is past every
    /// code point, and how many there were.
    pub fn digits(&mut self, radix: u32, limit: usize) -> (u32, usize) {
        let (mut value, mut count) = (0, 0);
        while count < limit
            && let Some(digit) = self.peek(0).and_then(|c| c.to_digit(radix))
        {
            value = (value * radix + digit).min(char::MAX as u32 + 1);
            count += 1;
            self.position += 1;
        }
        (value, count)
    }

    /// An error about the text from `start` up to the cursor.
    pub fn error(&self, problem: &'static str, start: usize) -> Error {
        let text = &self.text[start..self.position];
        let mut excerpt: String = text.iter().take(MAX_EXCERPT).collect();
        if text.len() > MAX_EXCERPT {
            excerpt.push_str("...");
        }
        Error::Syntax { problem, excerpt, offset: start }
    }
}
