//! The names that can be written at the cursor.
//!
//! The word being typed is swapped for a placeholder and open lists are closed right after it, so
//! that the resolver can say what is in scope there.

use super::Answer;
use super::analysis::Analysis;
use super::hover::{describe_built_in, is_callable};
use super::workspace::{Drafts, Workspace, path_of};
use howlframe_hir::DefinitionKind;
use howlframe_reference::Kind;
use howlframe_syntax::{Span, name_at, unclosed_lists};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse, Documentation,
    TextEdit,
};
use std::collections::BTreeMap;

const PLACEHOLDER: &str = "_";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Head,
    Operand,
    Method,
    Field,
}

pub fn complete(
    workspace: &Workspace,
    parameters: CompletionParams,
) -> Answer<Option<CompletionResponse>> {
    let at = parameters.text_document_position;
    let path = path_of(&at.text_document.uri);
    let (sources, file) = workspace.decode(&path)?;
    let text = workspace.text(&path, sources.text(file));
    let (source, cursor) = (&text.decoded, text.offset(at.position));
    let Some(word) = name_at(&sources, file, cursor) else { return Ok(None) };
    let (wanted, start) = match source[word.start..cursor].rfind('.') {
        Some(0) => (Wanted::Method, word.start + 1),
        Some(dot) => (Wanted::Field, word.start + dot + 1),
        None if source[..word.start].trim_end().ends_with('(') => (Wanted::Head, word.start),
        None => (Wanted::Operand, word.start),
    };
    let closers = ")".repeat(unclosed_lists(&sources, file));
    let draft = [&source[..start], PLACEHOLDER, &closers, &source[word.end..]].concat();
    let analysis =
        Analysis::new(workspace, &path, &Drafts::from([(path.clone(), draft)]), Some(start));

    let range = text.range(Span::new(file, start..cursor));
    let mut items = BTreeMap::new();
    for item in own_items(&analysis, wanted).chain(built_in_items(wanted)) {
        let text_edit = Some(TextEdit::new(range, item.label.clone()).into());
        items.entry(item.label.clone()).or_insert(CompletionItem { text_edit, ..item });
    }
    Ok(Some(items.into_values().collect::<Vec<_>>().into()))
}

fn own_items(analysis: &Analysis, wanted: Wanted) -> impl Iterator<Item = CompletionItem> {
    let candidates = analysis.index.candidates.iter().filter(|it| it.spelling != PLACEHOLDER);
    candidates.filter_map(move |candidate| {
        let definition = &analysis.index.definitions[&candidate.definition];
        let kind = match (definition.kind, wanted) {
            (DefinitionKind::Field, Wanted::Field) => CompletionItemKind::FIELD,
            (DefinitionKind::Field | DefinitionKind::Alias(_), _) | (_, Wanted::Field) => {
                return None;
            }
            (DefinitionKind::Function, _) => CompletionItemKind::FUNCTION,
            (_, Wanted::Method) => return None,
            (DefinitionKind::Variable, _) => CompletionItemKind::VARIABLE,
            (DefinitionKind::Constant, _) => CompletionItemKind::CONSTANT,
            (DefinitionKind::Struct, _) => CompletionItemKind::STRUCT,
        };
        let item =
            CompletionItem::new_simple(candidate.spelling.clone(), definition.signature.clone());
        Some(CompletionItem { kind: Some(kind), ..item })
    })
}

/// A library function is not a value, so it is offered only at the head of a form.
fn built_in_items(wanted: Wanted) -> impl Iterator<Item = CompletionItem> {
    let entries = howlframe_reference::entries().iter().filter(|entry| is_callable(entry));
    let names = entries.flat_map(|entry| entry.names.iter().map(move |name| (entry, name)));
    names.filter_map(move |(entry, name)| {
        let (label, kind) = match (name.strip_prefix('.'), wanted, entry.kind) {
            (Some(method), Wanted::Method, _) => (method, CompletionItemKind::METHOD),
            (None, Wanted::Head, Kind::Form) => (&name[..], CompletionItemKind::KEYWORD),
            (None, Wanted::Head, _) => (&name[..], CompletionItemKind::FUNCTION),
            _ => return None,
        };
        Some(CompletionItem {
            label: label.to_owned(),
            kind: Some(kind),
            documentation: Some(Documentation::MarkupContent(describe_built_in(entry))),
            ..CompletionItem::default()
        })
    })
}
