//! Renaming. The edit is tried out first, and refused unless every name keeps its meaning.

use super::Answer;
use super::analysis::Analysis;
use super::workspace::{Drafts, Workspace};
use howlframe_hir::{DefinitionKind, Occurrence};
use howlframe_syntax::{SourceMap, Span};
use lsp_types::{
    PrepareRenameResponse, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};
use std::collections::BTreeMap;
use std::path::Path;

/// The spans to replace in each file, by their starts, each with the analysis that it is from.
type Changes<'a> = BTreeMap<&'a Path, BTreeMap<u32, (&'a Analysis, Span)>>;

pub fn prepare(
    workspace: &Workspace,
    at: TextDocumentPositionParams,
) -> Answer<Option<PrepareRenameResponse>> {
    let (analysis, found) = subject(workspace, &at)?;
    Ok(Some(PrepareRenameResponse::Range(analysis.range(found.span))))
}

pub fn rename(workspace: &Workspace, parameters: RenameParams) -> Answer<Option<WorkspaceEdit>> {
    let name = parameters.new_name;
    if !is_name(&name) {
        return Err(format!("`{}` is not a name", name.escape_debug()));
    }
    let (analysis, found) = subject(workspace, &parameters.text_document_position)?;
    let place = analysis.place(found.definition);
    let analyses = without_errors(analysis.with_users(workspace, found.definition)?)?;
    let mut changes = Changes::new();
    for analysis in &analyses {
        for Occurrence { span, .. } in analysis.occurrences_of(&place) {
            changes.entry(analysis.path(span)).or_default().insert(span.start, (analysis, span));
        }
    }
    let drafts = apply(&changes, &name);
    for before in &analyses {
        let after = Analysis::new(workspace, &before.root, &drafts, None);
        if after.index.has_errors || !bindings(before).eq(bindings(&after)) {
            let file = before.root.display();
            return Err(format!(
                "renaming this to `{name}` would change what a name means in {file}"
            ));
        }
    }
    let edits = changes.iter().map(|(path, spans)| {
        let edits = spans.values().map(|&(it, span)| TextEdit::new(it.range(span), name.clone()));
        (workspace.uri(path), edits.collect())
    });
    Ok(Some(WorkspaceEdit::new(edits.collect())))
}

fn subject(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
) -> Answer<(Analysis, Occurrence)> {
    let (analysis, found) = Analysis::at(workspace, at)?;
    let found = found.ok_or("only a name that the program declares can be renamed")?;
    if analysis.index.definitions[&found.definition].kind == DefinitionKind::Field {
        return Err("a field cannot be renamed, since it is found by name at run time".to_owned());
    }
    Ok((analysis, found))
}

fn is_name(text: &str) -> bool {
    let mut sources = SourceMap::default();
    let file = sources.add("", text.to_owned());
    howlframe_syntax::read(&sources, file, &mut Vec::new()).is_some_and(|node| node.is_name(text))
}

/// An error can hide a use. But a file that is meant for `include` need not check on its own.
fn without_errors(analyses: Vec<Analysis>) -> Answer<Vec<Analysis>> {
    let (broken, sound): (Vec<_>, Vec<_>) =
        analyses.into_iter().partition(|it| it.index.has_errors);
    match broken.iter().find(|it| !sound.iter().any(|other| other.reaches(&it.root))) {
        Some(broken) => Err(format!("fix the errors of {} first", broken.root.display())),
        None => Ok(sound),
    }
}

fn apply(changes: &Changes, name: &str) -> Drafts {
    let drafts = changes.iter().map(|(path, spans)| {
        let (mut draft, mut old, mut copied) = (String::new(), "", 0);
        for &(analysis, span) in spans.values() {
            old = &analysis.text(span).decoded;
            draft.extend([&old[copied..span.start as usize], name]);
            copied = span.end as usize;
        }
        (path.to_path_buf(), draft + &old[copied..])
    });
    drafts.collect()
}

/// For each name in order, the number of the one that declares it. No spelling or offset shows.
fn bindings(analysis: &Analysis) -> impl Iterator<Item = usize> {
    let occurrences = &analysis.index.occurrences;
    occurrences.iter().map(|it| occurrences.partition_point(|other| other.span < it.definition))
}
