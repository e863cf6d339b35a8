//! The driver's own output, which must not panic when a reader has gone away.

use crate::failure::{Failure, Outcome};
use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};

/// What a shell reports for a process that `SIGPIPE` ended.
const CLOSED_STDOUT: u8 = 141;

pub fn write(bytes: &[u8]) -> Outcome {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Failure::Exit(CLOSED_STDOUT),
        _ => Failure::io("write to stdout", error),
    })
}

pub fn line(text: impl Display) -> Outcome {
    write(format!("{text}\n").as_bytes())
}

/// Writes to stderr. If that fails there is nowhere left to say so.
pub fn write_error(bytes: impl AsRef<[u8]>) {
    let _ = io::stderr().write_all(bytes.as_ref());
}

/// Whether a person is reading stderr.
pub fn is_attended() -> bool {
    io::stderr().is_terminal()
}

pub fn wants_colour() -> bool {
    is_attended() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
