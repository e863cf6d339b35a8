//! Holds the generator to the operation table and the library: what is pure must be reached.

use super::generate::Program;
use super::{batch, shrink};
use howlframe_hfir::{InstructionKind, Metering, Verified};
use howlframe_lowering::Entry;
use howlframe_operations::{Access, Operation};
use howlframe_syntax::SourceMap;
use std::collections::BTreeSet;

/// The search stops as soon as nothing is missing.
const MAX_PROGRAMS: u64 = 3000;

const PURE_TOPICS: &[&str] = &["checks", "collections", "numbers", "optimised", "strings"];
const IMPURE_FILES: &[&str] = &["console", "files", "requests", "routing", "store", "tasks"];

#[test]
fn every_pure_operation_and_library_function_is_reached() {
    let pure = Operation::ALL.map(Operation::describe).into_iter();
    let pure = pure.filter(|it| PURE_TOPICS.contains(&it.topic) && it.access != Access::Host);
    let mut missing: BTreeSet<_> = pure.map(|it| it.name.to_owned()).collect();
    assert!(missing.contains("int_add"));
    missing.extend(pure_library_functions());
    for start in (0..MAX_PROGRAMS).step_by(50) {
        let programs: Vec<_> = (start..start + 50).map(|it| Program::generate(1, it)).collect();
        let lowered = lower(&batch::source(&programs));
        let optimised = howlframe_hfir::optimise(lowered.clone());
        for function in lowered.functions.values().chain(optimised.functions.values()) {
            missing.remove(&*function.name);
            for instruction in function.instructions() {
                if let InstructionKind::Primitive(operation) = instruction.kind {
                    missing.remove(operation.name());
                }
            }
        }
        if missing.is_empty() {
            return;
        }
    }
    panic!("the grammar in driver/fuzz/grammar never reaches {missing:?}");
}

fn pure_library_functions() -> impl Iterator<Item = String> {
    let files = howlframe_library::SOURCES.iter();
    let files = files.filter(|(name, _)| !IMPURE_FILES.iter().any(|it| name.starts_with(it)));
    let text: String = files.map(|(_, text)| *text).collect();
    let names = howlframe_hir::library_signatures().into_iter().map(|it| it.name);
    names.filter(move |name| text.contains(&format!("(defun {name} ")))
}

fn lower(source: &str) -> Verified {
    let mut sources = SourceMap::default();
    let checked = shrink::check(source, &mut sources);
    let Some(program) = checked.program else {
        let errors = checked.diagnostics.iter().filter(|it| it.is_error());
        panic!("{}", errors.map(|it| it.render(&sources, false)).collect::<String>());
    };
    let lowered =
        howlframe_hfir::verify(howlframe_lowering::lower(&program, &sources, Entry::Main));
    howlframe_hfir::meter(lowered.unwrap(), Metering { steps: true, collections: false })
}
