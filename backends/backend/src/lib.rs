//! The interface of a HowlFrame backend, and what each target can run.

mod feasibility;

pub use feasibility::{Infeasible, Target, feasibility};

use howlframe_hfir::{Place, Verified};
use howlframe_operations::ErrorClass;

/// Turns a program into files. It sees verified HFIR alone and decides nothing about its meaning.
pub trait Backend {
    fn target(&self) -> Target;

    /// The program has passed [`feasibility`] for the target. The same program gives the same bytes.
    fn emit(&self, program: &Verified, options: &Options) -> Result<Vec<OutputFile>, Refusal>;
}

/// Why a backend made nothing of a program.
#[derive(Debug)]
pub struct Refusal {
    pub class: ErrorClass,
    pub message: String,
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// The name of the root file, without its extension.
    pub name: String,
    /// The budget of a generated program that counts its steps.
    pub max_steps: Option<u64>,
    /// The program is meant for a browser, whose thread must never block.
    pub is_page: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputFile {
    pub name: String,
    pub contents: Vec<u8>,
}

impl OutputFile {
    pub fn new(name: impl Into<String>, contents: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), contents: contents.into() }
    }
}
