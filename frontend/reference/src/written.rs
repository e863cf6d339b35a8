//! Reads the files of `entries/`.
//!
//! An entry starts with `# ` and its names. The lines `usage: `, `takes: `, `gives: ` and `needs: `
//! fill those fields, indented lines are the example, and other lines are the meaning. An entry
//! that names a declared function adds to what the declaration says.

use crate::{Entry, Kind};
use howlframe_operations::Family;

const FILES: &[(Kind, &str)] = &[
    (Kind::Form, include_str!("../entries/forms.txt")),
    (Kind::Function, include_str!("../entries/scalars.txt")),
    (Kind::Function, include_str!("../entries/collections.txt")),
    (Kind::Function, include_str!("../entries/effects.txt")),
    (Kind::Method, include_str!("../entries/methods.txt")),
    (Kind::Grant, include_str!("../entries/grants.txt")),
    (Kind::ErrorClass, include_str!("../entries/errors.txt")),
    (Kind::Tag, include_str!("../entries/tags.txt")),
    (Kind::Warning, include_str!("../entries/warnings.txt")),
    (Kind::Refused, include_str!("../entries/refused.txt")),
];

pub fn add_to(entries: &mut Vec<Entry>) {
    for &(kind, file) in FILES {
        for text in file.split("\n\n") {
            let mut lines = text.lines();
            let heading = lines.next().and_then(|line| line.strip_prefix("# "));
            let names = heading.expect("an entry starts with its names").split(' ');
            let names: Vec<_> = names.map(str::to_owned).collect();
            let index = entries.iter().position(|it| it.names == names).unwrap_or_else(|| {
                entries.push(Entry { names, kind, ..Entry::default() });
                entries.len() - 1
            });
            lines.for_each(|line| add_line(&mut entries[index], line));
        }
    }
}

fn add_line(entry: &mut Entry, line: &str) {
    if let Some(code) = line.strip_prefix("    ") {
        return entry.example.extend([code, "\n"]);
    }
    match line.split_once(": ") {
        Some(("usage", text)) => entry.usage = text.to_owned(),
        Some(("takes", text)) => entry.takes = text.to_owned(),
        Some(("gives", text)) => entry.gives = text.to_owned(),
        Some(("needs", text)) => entry.grant = Family::from_name(text),
        _ if entry.meaning.is_empty() => entry.meaning = line.to_owned(),
        _ => entry.meaning.extend([" ", line]),
    }
}
