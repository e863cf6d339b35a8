//! Typed register bytecode: its compiler, its verifier and the `.hfbc` artifact.
//!
//! A call has two banks of registers. Scalars hold bools, ints and floats as bare bits; values hold
//! everything else. A callee's registers start where the caller has put its arguments.

mod artifact;
mod compile;
mod field;
mod opcode;
mod program;
mod provenance;
mod text;
pub mod verifier;

pub use artifact::{ArtifactError, MAGIC, load, save};
pub use compile::draft;
pub use field::{Field, Mark};
pub use opcode::{Opcode, is_listed};
pub use program::{Bank, Function, Handler, Holds, Instruction, Program, Shape, source};
pub use provenance::{Draft, Origin, Provenance, Register, Span};
pub use verifier::VerifiedProgram;

use howlframe_backend::{Backend, Options, OutputFile, Refusal, Target};
use howlframe_hfir::Verified;
use howlframe_operations::ErrorClass;

/// Compiles a program and puts it through all three stages of the verifier.
pub fn compile(source: &Verified) -> Result<VerifiedProgram, Refusal> {
    let draft = draft(source);
    let sites = draft.program.sites.clone();
    let checked = verifier::agreement(source, &draft).and(verifier::layout(source, &draft));
    checked.and_then(|()| verifier::encoding(draft.program)).map_err(|rejection| {
        let site = rejection.position.and_then(|position| *sites.get(position as usize)?);
        Refusal {
            class: ErrorClass::HfirBytecodeUnsupported,
            message: format!("the bytecode for this program does not verify: {rejection}"),
            place: site.and_then(|site| source.places.values().nth(site as usize).cloned()),
        }
    })
}

/// Writes `NAME.hfbc`.
pub struct Bytecode;

impl Backend for Bytecode {
    fn target(&self) -> Target {
        Target::Bytecode
    }

    fn emit(&self, program: &Verified, options: &Options) -> Result<Vec<OutputFile>, Refusal> {
        let compiled = compile(program)?;
        Ok(vec![OutputFile::new(format!("{}.hfbc", options.name), save(&compiled))])
    }
}
