//! HFIR as JSON, the form of a program that lasts. `docs/hfir.md` describes it.
//!
//! The format has types of its own, so that the graph in memory can change and stored files still
//! open. A document is untrusted: [`read`] checks, derives or tests at run time everything that the
//! passes and the hosts rely on.

mod document;
mod layout;
mod read;
mod roles;
#[cfg(test)]
mod schema;
mod vocabulary;
mod write;

pub use document::Root;
pub use read::read;
pub use write::write;

use std::fmt;

/// What every document of version 1 says that it is.
pub const ABI: &str = "lowered-hfir-abi/v1";

/// No larger than the limit on a string, which a constant therefore cannot exceed.
pub const MAX_BYTES: usize = 256 << 20;

/// Why a document gives no program.
#[derive(Debug)]
pub struct Refusal {
    pub cause: Cause,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It is not JSON, or not of this ABI.
    Foreign,
    /// It breaks a rule of the format.
    Malformed,
    /// It is larger or deeper than some host can take.
    Limit,
}

impl Refusal {
    /// Messages quote the document, whose control characters must not reach a terminal.
    fn new(cause: Cause, message: impl fmt::Display) -> Self {
        let mut printable = String::new();
        for character in message.to_string().chars() {
            match character.is_control() {
                true => printable.extend(character.escape_default()),
                false => printable.push(character),
            }
        }
        Self { cause, message: printable }
    }

    fn malformed(message: impl fmt::Display) -> Self {
        Self::new(Cause::Malformed, message)
    }

    fn within(self, part: impl fmt::Display) -> Self {
        Self::new(self.cause, format_args!("{part}: {self}"))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}

type Result<T = ()> = std::result::Result<T, Refusal>;

/// Refuses the document as malformed unless the condition holds.
macro_rules! require {
    ($holds:expr, $($message:tt)*) => {
        if !$holds {
            return Err($crate::Refusal::malformed(format_args!($($message)*)));
        }
    };
}
use require;
