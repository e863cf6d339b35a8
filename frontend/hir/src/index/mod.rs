//! Where each name of a program is defined and used, for editors.
//!
//! The checker's own resolver decides what the names mean, and this reads the trail that it leaves.

mod builder;
mod grants;
mod trail;

pub use trail::{Meaning, Trail};

use crate::notes::Notes;
use crate::report::Report;
use crate::{Loader, modules, resolve, typing};
use howlframe_operations::Family;
use howlframe_syntax::{SourceMap, Span};
use std::collections::BTreeMap;

#[derive(Debug, Default)]
pub struct Index {
    /// By the span of the name where it is declared.
    pub definitions: BTreeMap<Span, Definition>,
    /// Sorted by place. Declarations are among them.
    pub occurrences: Vec<Occurrence>,
    /// The program's own names that can be written at the cursor.
    pub candidates: Vec<Candidate>,
    /// If so, there may be uses that were not resolved.
    pub has_errors: bool,
}

#[derive(Debug)]
pub struct Definition {
    pub name: String,
    pub kind: DefinitionKind,
    /// How it is declared, with the types that are known.
    pub signature: String,
    /// The whole declaration, or the name if it has no form of its own.
    pub extent: Span,
    pub grants: Vec<Family>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    Variable,
    Function,
    Constant,
    Struct,
    Field,
    /// With the root form of its module, if that could be loaded.
    Alias(Option<Span>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence {
    /// The bare name: in `alias/name` each part is an occurrence of its own.
    pub span: Span,
    /// A key of [`Index::definitions`].
    pub definition: Span,
}

#[derive(Debug)]
pub struct Candidate {
    pub spelling: String,
    /// A key of [`Index::definitions`].
    pub definition: Span,
}

/// Indexes a root file and every file that it reaches, errors or not. `None` if it has no tree.
///
/// `cursor` is an offset in the root's decoded text. It needs a large stack, as [`crate::check`] does.
pub fn index(
    root_name: &str,
    root: &[u8],
    cursor: Option<usize>,
    loader: &dyn Loader,
    sources: &mut SourceMap,
) -> Option<Index> {
    let mut report = Report::default();
    let graph = modules::load(root_name, root, loader, sources, &mut report)?;
    let cursor = cursor.map(|offset| Span::new(graph.root.span.file, offset..offset));
    let trail = Trail { mentions: Some(Vec::new()), cursor, visible: Vec::new() };
    let notes = Notes { trail, ..Notes::default() };
    let (mut program, notes) = resolve::resolve(&graph, notes, sources, &mut report);
    let types = typing::check(&mut program, &notes, &mut report);
    let index = builder::build(&graph, &program, &notes, &types, sources);
    Some(Index { has_errors: report.errors() > 0, ..index })
}
