//! Buffered stdout, and stderr kept in order with it.

use std::io::{self, IsTerminal};

use rustix::io::Errno;

use super::{Host, system};
use crate::{Fault, Value, limits, text_form};

const BUFFER_BYTES: usize = 32 << 10;

/// What a shell reports for a process that `SIGPIPE` ended.
const CLOSED_STDOUT: u8 = 141;

pub(super) struct Output {
    /// Whole lines only.
    buffer: Vec<u8>,
    /// The length at which it is flushed: on a terminal, after every line.
    threshold: usize,
}

impl Output {
    pub fn new() -> Self {
        let threshold = if io::stdout().is_terminal() { 0 } else { BUFFER_BYTES };
        Self { buffer: Vec::new(), threshold }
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
        let buffer = &mut self.output.buffer;
        let written = system::write_all(io::stdout(), buffer);
        buffer.clear();
        buffer.shrink_to(2 * BUFFER_BYTES);
        written.map_err(|error| match error {
            Errno::PIPE | Errno::CONNRESET => Fault::exit(CLOSED_STDOUT),
            _ => {
                write_error(b"error[IO_ERROR]: cannot write to stdout\n");
                Fault::exit(1)
            }
        })
    }

    pub(crate) fn write_error(&mut self, text: &[u8]) -> Result<(), Fault> {
        self.flush()?;
        write_error(text);
        Ok(())
    }
}

pub(super) fn write_error(text: &[u8]) {
    // There is nowhere left to report that stderr has failed.
    let _ = system::write_all(io::stderr(), text);
}
