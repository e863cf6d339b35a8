//! What a name is: its type, its documentation and the grants that it needs.

use super::Answer;
use super::analysis::{Analysis, closed};
use super::workspace::Workspace;
use howlframe_operations::Family;
use howlframe_reference::{Entry, Kind};
use howlframe_syntax::{Node, NodeKind, Span};
use lsp_types::{Hover, HoverContents, HoverParams, MarkupContent, MarkupKind};

pub fn hover(workspace: &Workspace, parameters: HoverParams) -> Answer<Option<Hover>> {
    let at = parameters.text_document_position_params;
    let (analysis, found) = Analysis::at(workspace, &at)?;
    let hover = |text, range| Hover { contents: HoverContents::Markup(text), range: Some(range) };
    if let Some(found) = found {
        return Ok(Some(hover(describe(&analysis, found.definition), analysis.range(found.span))));
    }
    let (mut sources, file) = workspace.decode(&analysis.root)?;
    let text = workspace.text(&analysis.root, sources.text(file));
    let closed = sources.add("", closed(&sources, file));
    let root = howlframe_syntax::read(&sources, closed, &mut Vec::new());
    Ok(root.as_ref().and_then(|root| {
        let head = head_at(root, text.offset(at.position) as u32)?;
        let entry = howlframe_reference::find(&match &head.kind {
            NodeKind::Method(name) => format!(".{name}"),
            _ => head.name()?.to_string(),
        })?;
        is_callable(entry).then(|| hover(describe_built_in(entry), text.range(head.span)))
    }))
}

pub fn is_callable(entry: &Entry) -> bool {
    matches!(entry.kind, Kind::Form | Kind::Function | Kind::Method)
}

/// The atom at the offset, if it is what a form calls.
fn head_at(node: &Node, offset: u32) -> Option<&Node> {
    let items = node.list()?;
    let index = items.iter().position(|it| (it.span.start..=it.span.end).contains(&offset))?;
    match &items[index] {
        list if list.list().is_some() => head_at(list, offset),
        atom => (index == 0 || index == 1 && items[0].is_name("call")).then_some(atom),
    }
}

fn describe(analysis: &Analysis, span: Span) -> MarkupContent {
    let definition = &analysis.index.definitions[&span];
    let before = &analysis.text(span).decoded[..definition.extent.start as usize];
    markdown([
        format!("```howl\n{}\n```", definition.signature),
        comment_at_end(before),
        needs(&definition.grants),
    ])
}

pub fn describe_built_in(entry: &Entry) -> MarkupContent {
    let fact = |label, text: &str| match text {
        "" => String::new(),
        _ => format!("{label}: {text}"),
    };
    markdown([
        entry.usage.clone(),
        entry.meaning.clone(),
        fact("Takes", &entry.takes),
        fact("Gives", &entry.gives),
        needs(entry.grant.as_slice()),
    ])
}

/// The comment lines right above the last line, if that holds only indentation.
fn comment_at_end(text: &str) -> String {
    let mut lines = text.rsplit('\n').map(str::trim);
    if lines.next() != Some("") {
        return String::new();
    }
    let comments = lines.take_while(|line| line.starts_with(';'));
    let mut comments: Vec<_> = comments.map(|line| line.trim_start_matches(';').trim()).collect();
    comments.reverse();
    comments.join("\n")
}

fn needs(grants: &[Family]) -> String {
    let mut names: Vec<_> = grants.iter().map(|family| format!("`{family}`")).collect();
    names.sort();
    match &names[..] {
        [] => String::new(),
        [name] => format!("Needs the {name} grant."),
        _ => format!("Needs the grants {}.", names.join(", ")),
    }
}

fn markdown(paragraphs: impl IntoIterator<Item = String>) -> MarkupContent {
    let paragraphs: Vec<_> = paragraphs.into_iter().filter(|it| !it.is_empty()).collect();
    MarkupContent { kind: MarkupKind::Markdown, value: paragraphs.join("\n\n") }
}
