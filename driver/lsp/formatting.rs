//! The canonical layout, as an edit.

use super::Answer;
use super::workspace::{Workspace, path_of};
use howlframe_syntax::Span;
use lsp_types::{DocumentFormattingParams, TextEdit};

/// A file that cannot be read as Howl is left alone, and its diagnostics say why.
pub fn format(
    workspace: &Workspace,
    parameters: DocumentFormattingParams,
) -> Answer<Option<Vec<TextEdit>>> {
    let path = path_of(&parameters.text_document.uri);
    let (sources, file) = workspace.decode(&path)?;
    let old = sources.text(file);
    let whole = workspace.text(&path, old).range(Span::new(file, 0..old.len()));
    let new = howlframe_syntax::format(&sources, file).ok();
    Ok(new.map(|new| Vec::from_iter((new != old).then(|| TextEdit::new(whole, new)))))
}
