//! Every operation of the table and every function of the Howl library is reached by some case.

use howlframe_hfir::{InstructionKind, Metering, Verified};
use howlframe_hir::{Loader, Root};
use howlframe_lowering::Entry;
use howlframe_operations::Operation;
use howlframe_syntax::SourceMap;
use regex::Regex;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

#[test]
fn every_operation_and_library_function_has_a_case() {
    let mut operations = BTreeSet::from(Operation::ALL.map(Operation::name));
    let mut functions = library_defuns();
    let cases = ["tests/cases", "tests/conformance", "tests/pages/cases"]
        .map(|folder| crate::files_under(folder, "howl"));
    for metered in cases.iter().flatten().filter_map(|path| compile(path)) {
        // The specialised operations appear only after optimising, and small functions only before.
        let optimised = howlframe_hfir::optimise(metered.clone());
        for function in metered.functions.values().chain(optimised.functions.values()) {
            if function.is_library() {
                functions.remove(&*function.name);
            }
            for instruction in function.instructions() {
                if let InstructionKind::Primitive(operation) = instruction.kind {
                    operations.remove(operation.name());
                }
            }
        }
    }
    assert!(
        operations.is_empty() && functions.is_empty(),
        "no case reaches the operations {operations:?} or the library functions {functions:?}"
    );
}

fn library_defuns() -> BTreeSet<String> {
    let defun = Regex::new(r"(?m)^ *(?:\(export )?\(defun (\S+)").unwrap();
    let found = howlframe_library::SOURCES.iter().flat_map(|(_, text)| defun.captures_iter(text));
    found.map(|captures| captures[1].to_owned()).collect()
}

/// Nothing for a module, or for a case that expects a diagnostic: neither runs.
fn compile(path: &Path) -> Option<Verified> {
    let (name, folder) =
        (path.file_name().unwrap().to_string_lossy(), Folder(path.parent().unwrap()));
    let mut sources = SourceMap::default();
    let checked = howlframe_hir::check(&name, &fs::read(path).unwrap(), &folder, &mut sources);
    let program = checked.program.filter(|program| program.root != Root::Module)?;
    let verified =
        howlframe_hfir::verify(howlframe_lowering::lower(&program, &sources, Entry::Main))
            .unwrap_or_else(|invalid| panic!("{}: {invalid}", path.display()));
    Some(howlframe_hfir::meter(verified, Metering { steps: true, collections: true }))
}

struct Folder<'a>(&'a Path);

impl Loader for Folder<'_> {
    fn load(&self, path: &str) -> Result<Vec<u8>, String> {
        fs::read(self.0.join(path)).map_err(|error| error.to_string())
    }
}
