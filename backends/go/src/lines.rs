//! Renders a declaration, with the `//line` directives that lead back to the Howl source.

use genco::fmt::Indentation;
use genco::lang::go::Tokens;
use howlframe_hfir::Program;
use howlframe_structure::{render, unmark};
use std::fmt::Write;

/// Appends the declaration and a blank line.
pub(crate) fn push_with_directives(out: &mut String, declaration: &Tokens, program: &Program) {
    // The file and line that Go takes the next line to be, since the last directive.
    let mut assumed = None;
    for line in render(declaration, Indentation::Tab).lines() {
        let (indentation, site, code) = unmark(line);
        if let Some(place) = site.map(|place| &program.places[place])
            && assumed.replace((&place.file, place.line)) != Some((&place.file, place.line))
        {
            // A colon would read as the start of the line number.
            let file = place
                .file
                .replace(|each: char| !each.is_alphanumeric() && !"./-_".contains(each), "_");
            _ = writeln!(out, "//line {file}:{}", place.line);
        }
        _ = writeln!(out, "{indentation}{code}");
        assumed = assumed.map(|(file, line)| (file, line + 1));
    }
    out.push('\n');
}
