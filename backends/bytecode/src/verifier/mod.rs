//! The verifier, which alone makes a [`VerifiedProgram`]. It has three stages:
//!
//! 1. [`encoding`] needs nothing but the bytecode, and makes a forged artifact harmless.
//! 2. [`agreement`]: the code of each block and edge performs the ownership events of its source.
//! 3. [`layout`]: the registers are shared out so that no value gets in another's way.
//!
//! Compiling runs all three on every function. An artifact has no source, so loading runs the first.
//! No stage uses another's result.

mod agreement;
mod bounds;
mod contents;
mod flow;
mod layout;
mod metering;

pub use agreement::agreement;
pub use layout::layout;

use crate::Program;
use std::fmt;

/// A program that has passed [`encoding`].
#[derive(Clone, Debug)]
pub struct VerifiedProgram(Program);

impl std::ops::Deref for VerifiedProgram {
    type Target = Program;
    fn deref(&self) -> &Program {
        &self.0
    }
}

/// The first rule that a program breaks.
#[derive(Debug, PartialEq, Eq)]
pub struct Rejection {
    pub rule: &'static str,
    /// The instruction at fault, unless it is a table.
    pub position: Option<u32>,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.rule)?;
        self.position.map_or(Ok(()), |position| write!(f, ", at instruction {position}"))
    }
}

impl std::error::Error for Rejection {}

impl From<&'static str> for Rejection {
    fn from(rule: &'static str) -> Self {
        Self { rule, position: None }
    }
}

/// The first stage: the rules of `bounds`, `flow` and `metering`. The other two passes index
/// whatever the first has found to exist.
pub fn encoding(program: Program) -> Result<VerifiedProgram, Rejection> {
    bounds::check(&program)?;
    flow::check(&program)?;
    metering::check(&program)?;
    Ok(VerifiedProgram(program))
}

type Rule<T = ()> = Result<T, &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Rule {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn at(position: u32) -> impl Fn(&'static str) -> Rejection {
    move |rule| Rejection { rule, position: Some(position) }
}
