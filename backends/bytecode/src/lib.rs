//! Typed register bytecode: its compiler, its verifier and the `.hfbc` artifact.
//!
//! A call has two banks of registers. Scalars hold bools, ints and floats as bare bits; values hold
//! everything else. A callee's registers start where the caller has put its arguments.

mod artifact;
mod compile;
mod opcode;
mod program;
mod text;
mod verifier;

pub use artifact::{ArtifactError, MAGIC, load};
pub use compile::compile;
pub use opcode::{Field, Opcode, is_listed};
pub use program::{Bank, Function, Handler, Instruction, Program, Shape, source};
pub use verifier::VerifiedProgram;

use howlframe_backend::{Backend, Options, OutputFile, Target};
use howlframe_hfir::Verified;

/// Writes `NAME.hfbc`.
pub struct Bytecode;

impl Backend for Bytecode {
    fn target(&self) -> Target {
        Target::Bytecode
    }

    fn emit(&self, program: &Verified, options: &Options) -> Vec<OutputFile> {
        vec![OutputFile::new(format!("{}.hfbc", options.name), artifact::save(&compile(program)))]
    }
}
