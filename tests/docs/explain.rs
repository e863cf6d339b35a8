//! `explain` knows every name, and its examples are true.

use crate::support::Project;
use crate::{files_under, transcript};
use howlframe_operations::{ErrorClass, Family};
use howlframe_reference::{Example, Kind, entries, find};
use regex::Regex;
use std::collections::BTreeSet;
use std::fs;

#[test]
fn every_name_has_an_entry() {
    let mut names: BTreeSet<_> = howlframe_hir::built_in_names().collect();
    names.extend(ErrorClass::ALL.iter().map(ToString::to_string));
    names.extend(Family::ALL.iter().map(ToString::to_string));
    let tag = Regex::new(r"\[((?:core|boxes)/[a-z_/]+)\]").unwrap();
    let sources = [("frontend", "rs"), ("frontend", "howl"), ("runtime-shims/go", "go")];
    for path in sources.iter().flat_map(|(folder, extension)| files_under(folder, extension)) {
        let text = fs::read_to_string(path).unwrap();
        names.extend(tag.captures_iter(&text).map(|found| found[1].to_owned()));
    }
    names.retain(|name| find(name).is_none());
    assert!(names.is_empty(), "frontend/reference/entries lacks {names:?}");
}

#[test]
fn every_entry_has_names_of_its_own_a_meaning_and_an_example() {
    let mut seen = BTreeSet::new();
    for entry in entries() {
        assert!(entry.names.iter().all(|name| seen.insert(name)), "{entry:?}");
        assert!(!entry.meaning.is_empty(), "{entry:?}");
        assert!(entry.example().is_some(), "frontend/reference/entries lacks {:?}", entry.names);
    }
}

/// A program that says what it does is run. One that needs a browser, a client or a network is
/// checked, and has to be free of warnings unless it is there to show one.
#[test]
fn every_example_does_what_it_says() {
    let (project, mut to_check) = (Project::with(&[]), "check --target js".to_owned());
    for (number, entry) in entries().iter().enumerate() {
        let name = format!("{number}_{}.howl", entry.names[0].replace('/', "_"));
        match entry.example().unwrap() {
            Example::Transcript(text) => transcript::replay(&text, &Project::with(&[])),
            Example::Program(text) if text.contains("\n;") => {
                project.write(&format!("cases/{name}"), text);
            }
            Example::Program(text) if entry.kind == Kind::Warning => {
                project.write(&name, text);
                let warning = format!("warning[{}]", entry.names[0]);
                project.run(&format!("check {name}")).exits(0).complains(&warning);
            }
            Example::Program(text) => {
                project.write(&name, text);
                to_check.extend([" ", &name]);
            }
        }
    }
    assert_eq!(project.run(&to_check).exits(0).stderr, "");
    let report = project.run("parity --targets bytecode cases");
    assert_eq!(report.code, Some(0), "{}{}", report.stdout, report.stderr);
}
