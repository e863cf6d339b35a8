//! Holds the tree to `docs/architecture.md`: the paths that it names, and its table of crates.

use crate::{files_under, repository};
use regex::Regex;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const PAGE: &str = include_str!("../../docs/architecture.md");

#[test]
fn every_path_that_the_page_names_exists() {
    let path = Regex::new(r"`([\w-]+(?:/[\w.-]+)+)/?`").unwrap();
    let paths: Vec<_> = path.captures_iter(PAGE).map(|found| found[1].to_owned()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        assert!(repository().join(&path).exists(), "there is no {path}");
    }
}

#[test]
fn no_crate_depends_on_what_it_must_not_know() {
    let rows = rows();
    for (name, dependencies) in crates() {
        let row = rows.iter().find(|row| row.paths.contains(&name.as_str()));
        let row = row.unwrap_or_else(|| panic!("the table of crates has no row for {name}"));
        for dependency in dependencies {
            assert!(!row.forbids(&dependency), "{name} must not know {dependency}");
        }
    }
}

#[test]
fn a_crate_that_must_not_know_the_file_system_does_not_use_it() {
    let file_system = Regex::new(r"\bfs::").unwrap();
    for row in rows().iter().filter(|row| row.must_not_know.contains("the file system")) {
        for path in row.paths.iter().flat_map(|it| files_under(&format!("{it}/src"), "rs")) {
            assert!(!file_system.is_match(&fs::read_to_string(&path).unwrap()), "{path:?}");
        }
    }
}

struct Row {
    paths: Vec<&'static str>,
    must_not_know: String,
}

impl Row {
    fn forbids(&self, path: &str) -> bool {
        let is_backend = path.starts_with("backends/");
        let is_compiler = is_backend || path.starts_with("frontend/");
        let is_excepted =
            path == "frontend/operations" && self.must_not_know.contains("but for the operation");
        let meanings = [
            ("ast", path == "frontend/syntax"),
            ("hir", path == "frontend/hir"),
            ("hfir", path == "frontend/hfir"),
            ("any backend", is_backend),
            ("each other", self.paths.contains(&path)),
            ("the runtime", path == "runtime-shims/rust"),
            ("the compiler", is_compiler && !is_excepted),
            ("everything else", true),
        ];
        let mut phrases = self.must_not_know.split([',', '.']).map(str::trim);
        phrases.any(|phrase| meanings.contains(&(phrase, true)))
    }
}

fn rows() -> Vec<Row> {
    let table = PAGE.lines().skip_while(|line| *line != "| Path | Job | Must not know |").skip(2);
    let row = |line: &'static str| {
        let cells: Vec<_> = line.split('|').collect();
        let paths = cells[1].split('`').skip(1).step_by(2).collect();
        Row { paths, must_not_know: cells[3].to_lowercase() }
    };
    table.take_while(|line| line.starts_with('|')).map(row).collect()
}

/// The path of each crate, with those of the crates here that it is built from.
fn crates() -> BTreeMap<String, Vec<String>> {
    let command = duct::cmd!(env!("CARGO"), "metadata", "--no-deps", "--format-version=1");
    let metadata: Value = serde_json::from_str(&command.dir(repository()).read().unwrap()).unwrap();
    let relative = |folder: &Path| match folder.strip_prefix(repository()).unwrap().to_str() {
        Some("") => "driver".to_owned(),
        path => path.unwrap().to_owned(),
    };
    let describe = |package: &Value| {
        let manifest = Path::new(package["manifest_path"].as_str().unwrap());
        let dependencies = package["dependencies"].as_array().unwrap().iter();
        let paths =
            dependencies.filter(|it| it["kind"] != "dev").flat_map(|it| it["path"].as_str());
        (relative(manifest.parent().unwrap()), paths.map(|it| relative(it.as_ref())).collect())
    };
    metadata["packages"].as_array().unwrap().iter().map(describe).collect()
}
