//! Takes the marks out of the script, and makes a version 3 source map of them.

use howlframe_hfir::Program;
use howlframe_structure::unmark;

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Gives the script and its map.
pub(crate) fn extract(marked: &str, program: &Program) -> (String, String) {
    let (mut script, mut mappings) = (String::with_capacity(marked.len()), String::new());
    let mut sources = Vec::new();
    // A segment holds its source, line and column as differences from the one before.
    let mut previous = [0; 3];
    for line in marked.lines() {
        let (indentation, site, code) = unmark(line);
        if let Some(place) = site.map(|place| &program.places[place]) {
            let source =
                sources.iter().position(|&known| known == &*place.file).unwrap_or_else(|| {
                    sources.push(&*place.file);
                    sources.len() - 1
                });
            let current = [source as i64, i64::from(place.line) - 1, i64::from(place.column) - 1];
            push_number(&mut mappings, indentation.len() as i64);
            current
                .iter()
                .zip(previous)
                .for_each(|(now, before)| push_number(&mut mappings, now - before));
            previous = current;
        }
        mappings.push(';');
        script.extend([indentation, code, "\n"]);
    }
    let map = serde_json::json!({ "version": 3, "file": "app.js", "sources": sources, "names": [], "mappings": mappings });
    (script, format!("{map}\n"))
}

/// Base-64 VLQ: the sign in the lowest bit, then five bits a digit, with a sixth for "more follow".
fn push_number(out: &mut String, number: i64) {
    let mut rest = number.unsigned_abs() << 1 | u64::from(number < 0);
    loop {
        let more = if rest > 31 { 32 } else { 0 };
        out.push(DIGITS[(rest & 31 | more) as usize].into());
        rest >>= 5;
        if rest == 0 {
            return;
        }
    }
}
