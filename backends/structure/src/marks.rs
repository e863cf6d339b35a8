//! Carries source positions through printing. A line can start with a mark, made of control
//! characters that no literal or name holds, and the backend turns the marks into its source map.

use cranelift_entity::EntityRef;
use howlframe_hfir::{PlaceId, Site};

const OPEN: char = '\u{1}';
const CLOSE: char = '\u{2}';

pub fn mark(site: Site) -> String {
    site.map(|place| format!("{OPEN}{}{CLOSE}", place.index())).unwrap_or_default()
}

/// A line's indentation, its mark, and the rest of it.
pub fn unmark(line: &str) -> (&str, Site, &str) {
    let (indentation, rest) =
        line.split_at(line.len() - line.trim_start_matches([' ', '\t']).len());
    match rest.strip_prefix(OPEN).and_then(|rest| rest.split_once(CLOSE)) {
        Some((number, rest)) => (indentation, number.parse().ok().map(PlaceId::new), rest),
        None => (indentation, None, rest),
    }
}
