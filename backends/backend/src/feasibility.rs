//! The one table of what each target cannot run.

use howlframe_hfir::{Place, Verified, effect_sites};
use howlframe_operations::{Operation, page_form};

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

    pub const fn can_run(self, operation: Operation) -> bool {
        match self {
            Self::JavaScript => true,
            Self::Bytecode | Self::Interpreter | Self::Go => !operation.is_page_form(),
            Self::Wasm => !matches!(
                operation,
                page_form!() | Operation::Exec | Operation::SpawnAgent | Operation::HttpServerStart
            ),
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
    let lacking = effect_sites(program).into_iter().filter(|site| !target.can_run(site.operation));
    // Hosts that refuse one program must do so in the same words.
    let message = |operation: Operation| match operation.is_page_form() {
        true => format!("only the js target can run the page form `{}`", operation.name()),
        false => format!("the {} target cannot run `{}`", target.name(), operation.name()),
    };
    lacking.map(|site| Infeasible { message: message(site.operation), place: site.place }).collect()
}
