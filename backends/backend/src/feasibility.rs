//! The one table of what each target cannot run.

use howlframe_hfir::{Place, Verified, effect_sites};
use howlframe_operations::Operation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Bytecode,
    Interpreter,
    Go,
    JavaScript,
    /// Has a row in the table, and no backend.
    Wasm,
}

impl Target {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bytecode => "bytecode",
            Self::Interpreter => "interpreter",
            Self::Go => "go",
            Self::JavaScript => "javascript",
            Self::Wasm => "wasm",
        }
    }

    /// The effects that the target cannot perform.
    pub fn lacks(self) -> &'static [Operation] {
        match self {
            Self::Bytecode | Self::Interpreter | Self::Go | Self::JavaScript => &[],
            Self::Wasm => &[Operation::Exec, Operation::SpawnAgent],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Infeasible {
    pub message: String,
    pub place: Place,
}

/// Every use, in source order, of something that the target cannot do.
pub fn feasibility(target: Target, program: &Verified) -> Vec<Infeasible> {
    if target.lacks().is_empty() {
        return Vec::new();
    }
    let lacking =
        effect_sites(program).into_iter().filter(|site| target.lacks().contains(&site.operation));
    let message = |operation: Operation| {
        format!("the {} target cannot run `{}`", target.name(), operation.name())
    };
    lacking.map(|site| Infeasible { message: message(site.operation), place: site.place }).collect()
}
