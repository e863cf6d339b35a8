//! Generates `docs/library.md` from `library_outline.md`, in which each line `@ name…` stands for a
//! table of those functions, as `howlframe explain` describes them.

use howlframe_reference::{Entry, Kind, entries};
use std::collections::BTreeMap;

#[test]
fn the_library_reference_is_current() {
    crate::assert_current("library", &generate());
}

fn generate() -> String {
    let listed = entries().iter().filter(|it| matches!(it.kind, Kind::Function | Kind::Method));
    let mut unlisted: BTreeMap<_, _> = listed.map(|it| (it.names[0].as_str(), it)).collect();

    let mut page = String::new();
    for line in include_str!("library_outline.md").lines() {
        let Some(names) = line.strip_prefix("@ ") else {
            page.extend([line, "\n"]);
            continue;
        };
        page += "| Call | Takes | Gives | Meaning |\n|---|---|---|---|\n";
        for name in names.split(' ') {
            let Entry { usage, takes, gives, meaning, .. } =
                unlisted.remove(name).unwrap_or_else(|| panic!("{name} is unknown or repeated"));
            page += &format!("| {usage} | {takes} | {gives} | {meaning} |\n");
        }
    }
    assert!(unlisted.is_empty(), "library_outline.md leaves out {:?}", unlisted.keys());
    page
}
