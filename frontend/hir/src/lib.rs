//! The resolved and typed tree of a Howl program.

mod tree;

pub use tree::*;

use howlframe_syntax::{Diagnostic, SourceMap};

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

pub fn check(root_name: &str, root: &[u8], _: &dyn Loader, sources: &mut SourceMap) -> Checked {
    let diagnostics = howlframe_syntax::decode(root_name, root, sources).err().into_iter().collect();
    Checked { program: None, diagnostics }
}

impl std::fmt::Display for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{self:#?}")
    }
}
