//! The canonical layout of a source file.
//!
//! The layout depends on the tree, the comments and the blank lines, and on no other white space.
//! Atoms are copied from the source, so a literal keeps its spelling.

mod gap;
mod page;
mod printer;
mod shape;

use crate::{Diagnostic, FileId, MAX_FILE_BYTES, SourceMap, read};
use howlframe_operations::ErrorClass;

/// The file in its canonical layout, with LF line ends, or the errors that reading it finds.
///
/// It recurses as deep as the file's parentheses nest.
///
/// ```
/// let mut sources = howlframe_syntax::SourceMap::default();
/// let file = sources.add("a.howl", "( cli_app(print  1.50) ) ; done".to_owned());
/// let formatted = howlframe_syntax::format(&sources, file).unwrap();
/// assert_eq!(formatted, "(cli_app\n  (print 1.50)) ; done\n");
/// ```
pub fn format(sources: &SourceMap, file: FileId) -> Result<String, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let Some(root) = read(sources, file, &mut errors).filter(|_| errors.is_empty()) else {
        return Err(errors);
    };
    // Decoding takes one CR from before each LF, so a CR that is still there must be doubled.
    let text = printer::print(sources.text(file), &root).replace("\r\n", "\r\r\n");
    if text.len() > MAX_FILE_BYTES {
        let (name, limit) = (sources.name(file), MAX_FILE_BYTES >> 20);
        let message = format!("once formatted, {name} would pass the limit of {limit} MiB");
        let hint = "split it into modules";
        return Err(vec![Diagnostic::error(ErrorClass::LimitExceeded, message, None, hint)]);
    }
    Ok(text)
}
