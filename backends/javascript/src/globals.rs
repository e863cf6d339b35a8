//! The names that a program takes in its page. One of them may be `fetch` or `Map`, which the
//! runtime needs, so the script binds each to its earlier value before anything is exported.

use crate::expressions::JavaScriptDialect;
use howlframe_hfir::{Constant, InstructionKind, Program};
use howlframe_operations::Operation;
use howlframe_structure::Dialect;

/// Sorted, and without those by which the script cannot mean anything of the page's.
pub(crate) fn taken_names(program: &Program) -> Vec<&str> {
    let mut names = Vec::new();
    for function in program.functions.values() {
        for instruction in function.instructions() {
            if let InstructionKind::Primitive(Operation::ExportGlobal) = instruction.kind
                && let Some(Constant::String(name)) = function.constant(instruction.operands[0])
                && can_name_a_built_in(name)
            {
                names.push(&**name);
            }
        }
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// The runtime refuses to export `globalThis`, through which the others are found.
fn can_name_a_built_in(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !["howl", "Howl", "globalThis"].iter().any(|own| name.starts_with(own))
        && JavaScriptDialect::reserved().all(|word| word != name)
}
