//! The index of one root file, with its spans tied to paths and to the editor's positions.

use super::Answer;
use super::text::Text;
use super::workspace::{Drafts, Files, Workspace, path_of};
use howlframe_hir::{DefinitionKind, Index, Occurrence};
use howlframe_syntax::{FileId, SourceMap, Span, unclosed_lists};
use lsp_types::{Location, Range, TextDocumentPositionParams};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A file and an offset in it, which unlike a span means the same in every analysis.
pub type Place = (PathBuf, u32);

pub struct Analysis {
    pub root: PathBuf,
    /// Empty, and with errors, if the root has no tree.
    pub index: Index,
    /// The files that have names in them.
    files: BTreeMap<FileId, (PathBuf, Text)>,
}

impl Analysis {
    pub fn new(workspace: &Workspace, root: &Path, drafts: &Drafts, cursor: Option<usize>) -> Self {
        let (files, mut sources) = (Files::new(workspace, root, drafts), SourceMap::default());
        let index = files.root().ok().and_then(|(name, bytes)| {
            howlframe_hir::index(&name, &bytes, cursor, &files, &mut sources)
        });
        let index = index.unwrap_or(Index { has_errors: true, ..Index::default() });
        let paths = files.paths.into_inner();
        let modules = index.definitions.values().filter_map(|definition| match definition.kind {
            DefinitionKind::Alias(module) => module,
            _ => None,
        });
        let mut files = BTreeMap::new();
        for Span { file, .. } in index.occurrences.iter().map(|it| it.span).chain(modules) {
            files.entry(file).or_insert_with(|| {
                let path = &paths[sources.name(file)];
                (path.clone(), workspace.text(path, sources.text(file)))
            });
        }
        Self { root: root.to_owned(), index, files }
    }

    /// Of a file as it stands, but with any lists that are left open closed at its end.
    pub fn of(workspace: &Workspace, root: &Path) -> Answer<Self> {
        let (sources, file) = workspace.decode(root)?;
        let text = sources.text(file);
        let drafts = Drafts::from([(root.to_owned(), closed(&sources, file))]);
        let mut analysis = Self::new(workspace, root, &drafts, None);
        if drafts[root] != text {
            analysis.index.has_errors = true;
            for (path, own) in analysis.files.values_mut().filter(|(path, _)| path == root) {
                *own = workspace.text(path, text);
            }
        }
        Ok(analysis)
    }

    /// The analysis of a document, and the program's name that a position is in or just after.
    pub fn at(
        workspace: &Workspace,
        at: &TextDocumentPositionParams,
    ) -> Answer<(Self, Option<Occurrence>)> {
        let analysis = Self::of(workspace, &path_of(&at.text_document.uri))?;
        let root = analysis.files.iter().find(|(_, (path, _))| *path == analysis.root);
        let occurrence = root.and_then(|(&file, (_, text))| {
            let offset = text.offset(at.position) as u32;
            let mut occurrences = analysis.index.occurrences.iter().copied();
            occurrences
                .find(|it| it.span.file == file && (it.span.start..=it.span.end).contains(&offset))
        });
        Ok((analysis, occurrence))
    }

    /// This analysis, and those of the other files in the workspace that may name the definition.
    pub fn with_users(self, workspace: &Workspace, definition: Span) -> Answer<Vec<Self>> {
        if self.index.definitions[&definition].kind == DefinitionKind::Variable {
            return Ok(vec![self]);
        }
        let home = self.path(definition).to_owned();
        let home_name = home.file_name().unwrap_or_default().to_string_lossy();
        let mut analyses = Vec::new();
        for path in workspace.source_files()?.into_iter().filter(|path| *path != self.root) {
            // What cannot be read as text names nothing.
            let Ok(other) = Self::of(workspace, &path) else { continue };
            let is_opaque = other.index.has_errors && other.files.is_empty();
            let names_home =
                |(sources, file): (SourceMap, _)| sources.text(file).contains(&*home_name);
            if other.reaches(&home) || is_opaque && names_home(workspace.decode(&path)?) {
                analyses.push(other);
            }
        }
        analyses.push(self);
        Ok(analyses)
    }

    pub fn reaches(&self, path: &Path) -> bool {
        self.files.values().any(|(own, _)| own == path)
    }

    /// Where the definition at a place is named, its declaration included.
    pub fn occurrences_of(&self, (path, start): &Place) -> impl Iterator<Item = Occurrence> {
        let occurrences = self.index.occurrences.iter().copied();
        occurrences
            .filter(move |it| it.definition.start == *start && self.path(it.definition) == path)
    }

    pub fn path(&self, span: Span) -> &Path {
        &self.files[&span.file].0
    }

    pub fn text(&self, span: Span) -> &Text {
        &self.files[&span.file].1
    }

    pub fn place(&self, span: Span) -> Place {
        (self.path(span).to_owned(), span.start)
    }

    pub fn range(&self, span: Span) -> Range {
        self.text(span).range(span)
    }

    pub fn location(&self, workspace: &Workspace, span: Span) -> Location {
        Location::new(workspace.uri(self.path(span)), self.range(span))
    }
}

/// The file's text, and then any `)` that it lacks.
pub fn closed(sources: &SourceMap, file: FileId) -> String {
    sources.text(file).to_owned() + &"\n)".repeat(unclosed_lists(sources, file))
}
