//! Buffered stdout, and stderr kept in order with it.

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::rc::Rc;

use howlframe_operations::ErrorClass;
use rustix::io::Errno;

use super::{Host, system};
use crate::{Fault, Value, limits, text_form};

const BUFFER_BYTES: usize = 32 << 10;

/// What a shell reports for a process that `SIGPIPE` ended.
const CLOSED_STDOUT: u8 = 141;

/// What a program has written, in place of the streams of this process.
#[derive(Debug, Default)]
pub struct Capture {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

pub(super) struct Output {
    /// Whole lines only.
    buffer: Vec<u8>,
    /// The length at which it is flushed: on a terminal, after every line.
    threshold: usize,
    capture: Option<Rc<RefCell<Capture>>>,
}

impl Output {
    pub fn new() -> Self {
        let threshold = if io::stdout().is_terminal() { 0 } else { BUFFER_BYTES };
        Self { buffer: Vec::new(), threshold, capture: None }
    }

    pub fn capturing(capture: Rc<RefCell<Capture>>) -> Self {
        Self { buffer: Vec::new(), threshold: 0, capture: Some(capture) }
    }

    pub fn write_error(&self, text: &[u8]) {
        match &self.capture {
            Some(capture) => capture.borrow_mut().stderr.extend(text),
            // There is nowhere left to report that stderr has failed.
            None => _ = system::write_all(io::stderr(), text),
        }
    }
}

impl Host {
    /// Writes a line, or nothing if one of the values has no text form.
    pub(crate) fn print(&mut self, values: &[Value]) -> Result<(), Fault> {
        let buffer = &mut self.output.buffer;
        let start = buffer.len();
        let written = values.iter().enumerate().try_for_each(|(index, value)| {
            if index > 0 {
                buffer.push(b' ');
            }
            text_form::write(buffer, value)?;
            limits::admit_bytes(buffer.len() - start)
        });
        written.inspect_err(|_| buffer.truncate(start))?;
        buffer.push(b'\n');
        if buffer.len() >= self.output.threshold { self.flush() } else { Ok(()) }
    }

    /// Fails with the end of the program if stdout takes no more.
    pub fn flush(&mut self) -> Result<(), Fault> {
        if let Some(capture) = &self.output.capture {
            let admitted = self.admit_output(self.output.buffer.len());
            let lines = self.output.buffer.drain(..);
            return admitted.map(|()| capture.borrow_mut().stdout.extend(lines));
        }
        let buffer = &mut self.output.buffer;
        let written = system::write_all(io::stdout(), buffer);
        buffer.clear();
        buffer.shrink_to(2 * BUFFER_BYTES);
        written.map_err(|error| match error {
            Errno::PIPE | Errno::CONNRESET => Fault::exit(CLOSED_STDOUT),
            _ => {
                self.output.write_error(b"error[IO_ERROR]: cannot write to stdout\n");
                Fault::exit(1)
            }
        })
    }

    pub(crate) fn write_error(&mut self, text: &[u8]) -> Result<(), Fault> {
        self.flush()?;
        self.admit_output(text.len())?;
        self.output.write_error(text);
        Ok(())
    }

    /// Output that is captured takes memory, which an endless program must not use up.
    fn admit_output(&self, length: usize) -> Result<(), Fault> {
        let Some(capture) = self.output.capture.as_deref().map(RefCell::borrow) else {
            return Ok(());
        };
        let limit = self.settings.max_memory_bytes;
        if length == 0 || (capture.stdout.len() + capture.stderr.len() + length) as u64 <= limit {
            return Ok(());
        }
        let message = format!("the captured output exceeds the memory limit of {limit} bytes");
        Err(Fault::error(ErrorClass::LimitExceeded, message))
    }
}
