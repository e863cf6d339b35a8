//! Definitions, references and a document's symbols.

use super::Answer;
use super::analysis::Analysis;
use super::workspace::{Workspace, path_of};
use howlframe_hir::DefinitionKind;
use howlframe_syntax::Span;
use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, GotoDefinitionParams,
    GotoDefinitionResponse, Location, ReferenceParams, SymbolKind,
};
use std::collections::BTreeMap;

pub fn definition(
    workspace: &Workspace,
    parameters: GotoDefinitionParams,
) -> Answer<Option<GotoDefinitionResponse>> {
    let (analysis, found) = Analysis::at(workspace, &parameters.text_document_position_params)?;
    Ok(found.map(|found| {
        let span = match analysis.index.definitions[&found.definition].kind {
            DefinitionKind::Alias(Some(module)) => Span { end: module.start, ..module },
            _ => found.definition,
        };
        analysis.location(workspace, span).into()
    }))
}

pub fn references(
    workspace: &Workspace,
    parameters: ReferenceParams,
) -> Answer<Option<Vec<Location>>> {
    let (analysis, found) = Analysis::at(workspace, &parameters.text_document_position)?;
    let Some(found) = found else { return Ok(None) };
    let (place, mut locations) = (analysis.place(found.definition), BTreeMap::new());
    for analysis in analysis.with_users(workspace, found.definition)? {
        for it in analysis.occurrences_of(&place) {
            if parameters.context.include_declaration || it.span != it.definition {
                locations.insert(analysis.place(it.span), analysis.location(workspace, it.span));
            }
        }
    }
    Ok(Some(locations.into_values().collect()))
}

pub fn symbols(
    workspace: &Workspace,
    parameters: DocumentSymbolParams,
) -> Answer<Option<DocumentSymbolResponse>> {
    let analysis = Analysis::of(workspace, &path_of(&parameters.text_document.uri))?;
    let mut symbols: Vec<DocumentSymbol> = Vec::new();
    let definitions = analysis.index.definitions.iter();
    for (&span, definition) in definitions.filter(|(it, _)| analysis.path(**it) == analysis.root) {
        let kind = match definition.kind {
            DefinitionKind::Variable => continue,
            DefinitionKind::Function => SymbolKind::FUNCTION,
            DefinitionKind::Constant => SymbolKind::CONSTANT,
            DefinitionKind::Struct => SymbolKind::STRUCT,
            DefinitionKind::Field => SymbolKind::FIELD,
            DefinitionKind::Alias(_) => SymbolKind::MODULE,
        };
        #[expect(deprecated, reason = "the field `deprecated` must be given a value")]
        let symbol = DocumentSymbol {
            name: definition.name.clone(),
            detail: Some(definition.signature.clone()),
            kind,
            tags: None,
            deprecated: None,
            range: analysis.range(definition.extent),
            selection_range: analysis.range(span),
            children: None,
        };
        match symbols.last_mut().filter(|_| kind == SymbolKind::FIELD) {
            Some(structure) => structure.children.get_or_insert_default().push(symbol),
            None => symbols.push(symbol),
        }
    }
    Ok(Some(DocumentSymbolResponse::Nested(symbols)))
}
