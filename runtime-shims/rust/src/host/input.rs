//! Buffered stdin, as lines or whole.

use std::io;

use super::{Host, system};
use crate::{Fault, Value, limits};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Default)]
pub(super) struct Input {
    buffer: Vec<u8>,
    /// Where the unread part of the buffer starts.
    start: usize,
    has_begun: bool,
    has_ended: bool,
}

impl Input {
    pub fn holding(buffer: Vec<u8>) -> Self {
        Self { buffer, has_ended: true, ..Self::default() }
    }

    /// Takes the next `length` bytes, less the byte-order mark that may open the stream.
    fn take(&mut self, length: usize) -> &[u8] {
        let taken = &self.buffer[self.start..][..length];
        self.start += length;
        match std::mem::replace(&mut self.has_begun, true) {
            true => taken,
            false => taken.strip_prefix(BYTE_ORDER_MARK).unwrap_or(taken),
        }
    }

    fn unread(&self) -> &[u8] {
        &self.buffer[self.start..]
    }
}

impl Host {
    pub(crate) fn next_line(&mut self) -> Result<Value, Fault> {
        let mut searched = 0;
        let length = loop {
            let unread = self.input.unread();
            if let Some(offset) = memchr::memchr(b'\n', &unread[searched..]) {
                break searched + offset + 1;
            }
            searched = unread.len();
            if !self.read_more()? {
                break searched;
            }
        };
        match self.input.take(length) {
            [] => Ok(Value::Nil),
            [line @ .., b'\r', b'\n'] | [line @ .., b'\n'] | line => Value::from_utf8_lossy(line),
        }
    }

    pub(crate) fn read_rest(&mut self) -> Result<Value, Fault> {
        while self.read_more()? {}
        let text = Value::from_utf8_lossy(self.input.take(self.input.unread().len()));
        (self.input.buffer, self.input.start) = (Vec::new(), 0);
        text
    }

    /// Adds to the unread bytes, all of which are bound for one string. False at the end.
    fn read_more(&mut self) -> Result<bool, Fault> {
        if self.input.has_ended {
            return Ok(false);
        }
        // A byte-order mark and a carriage return may yet be dropped.
        limits::admit_bytes(self.input.unread().len().saturating_sub(BYTE_ORDER_MARK.len() + 1))?;
        let chunk = self.wait(|| system::read_chunk(io::stdin()))?;
        let chunk = chunk.map_err(|error| system::failure("cannot read stdin", &error))?;
        let input = &mut self.input;
        input.buffer.drain(..std::mem::take(&mut input.start));
        input.buffer.extend_from_slice(&chunk);
        input.has_ended = chunk.is_empty();
        Ok(!input.has_ended)
    }
}
