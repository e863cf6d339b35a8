//! The resolved and typed tree of a Howl program, and the passes that make it from source.
//!
//! In order: `modules` loads the files and `symbols` collects their declarations, `resolve` turns
//! names into ids and sugar into plain nodes, `typing` checks local facts, `warnings` runs its
//! rules, `casts` makes widenings explicit, and `normalise` tidies the tree for lowering.

mod build;
mod casts;
mod declarations;
mod display;
mod header;
mod index;
mod library;
mod methods;
mod modules;
mod normalise;
mod notes;
mod operators;
mod refused;
mod report;
mod resolve;
mod route;
mod symbols;
mod tree;
mod types;
mod typing;
mod walk;
mod warnings;

pub use index::{Candidate, Definition, DefinitionKind, Index, Occurrence, index};
pub use library::{LibrarySignature, library_signatures};
pub use tree::*;

use howlframe_syntax::{Diagnostic, SourceMap};
use notes::Notes;
use report::Report;

/// Where the files that a program names come from.
pub trait Loader {
    /// The bytes of a file, or the cause in words. `path` is normalised, and relative to the root
    /// file's folder unless the program wrote an absolute one.
    fn load(&self, path: &str) -> Result<Vec<u8>, String>;
}

#[derive(Debug)]
pub struct Checked {
    /// `None` just when one of the diagnostics is an error.
    pub program: Option<Program>,
    /// Sorted by place.
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks a root file and every file that it reaches.
///
/// The passes recurse as deep as the source nests, so the caller provides a large stack.
pub fn check(
    root_name: &str,
    root: &[u8],
    loader: &dyn Loader,
    sources: &mut SourceMap,
) -> Checked {
    check_with(resolve::resolve, root_name, root, loader, sources)
}

/// The checker's own names: its forms, operators, methods (with their dots) and warnings.
pub fn built_in_names() -> impl Iterator<Item = String> {
    let methods = methods::METHODS.iter().flat_map(|method| method.names);
    resolve::built_in_heads()
        .chain(operators::OPERATORS.iter().map(|operator| operator.symbol))
        .chain(refused::FOREIGN.split(' '))
        .chain(warnings::names())
        .map(str::to_owned)
        .chain(methods.map(|name| format!(".{name}")))
}

/// An empty program that holds the whole library.
pub fn check_library(sources: &mut SourceMap) -> Program {
    struct NoFiles;
    impl Loader for NoFiles {
        fn load(&self, _: &str) -> Result<Vec<u8>, String> {
            Err("the library uses no modules".into())
        }
    }
    let checked =
        check_with(resolve::resolve_library, "<library>", b"(cli_app)", &NoFiles, sources);
    checked.program.expect("the library has no errors")
}

fn check_with(
    resolve: fn(&modules::Graph, Notes, &mut SourceMap, &mut Report) -> (Program, Notes),
    root_name: &str,
    root: &[u8],
    loader: &dyn Loader,
    sources: &mut SourceMap,
) -> Checked {
    let mut report = Report::default();
    let program = modules::load(root_name, root, loader, sources, &mut report).and_then(|graph| {
        let (mut program, notes) = resolve(&graph, Notes::default(), sources, &mut report);
        typing::check(&mut program, &notes, &mut report);
        (report.errors() == 0).then(|| {
            warnings::run(&program, &notes, &mut report);
            casts::insert(&mut program);
            normalise::normalise(&mut program, &notes);
            program
        })
    });
    Checked { program, diagnostics: report.into_sorted() }
}
