//! Keeps the documentation true: its examples run, its references are current, and everything in
//! the library has a case.

mod architecture;
mod bytecode;
mod coverage;
mod examples;
mod explain;
mod reference;
#[path = "../support/mod.rs"]
#[expect(dead_code, reason = "the tests of the commands use the rest")]
mod support;
mod transcript;
mod tutorial;

use std::path::{Path, PathBuf};
use std::{env, fs};
use walkdir::WalkDir;

const UPDATE: &str = "UPDATE_DOCS=1 cargo test --test docs reference";

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every file with the extension under a folder of the repository, in order.
fn files_under(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(repository().join(folder)).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

/// A fenced block of a page.
struct Block<'a> {
    /// What follows the opening fence.
    kind: &'a str,
    line: usize,
    text: String,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let mut lines = (1..).zip(page.lines());
    let mut blocks = Vec::new();
    while let Some((line, kind)) =
        lines.find_map(|(number, line)| Some((number, line.trim().strip_prefix("```")?)))
    {
        let inside = lines.by_ref().map(|(_, line)| line).take_while(|line| line.trim() != "```");
        blocks.push(Block { kind, line, text: inside.flat_map(|line| [line, "\n"]).collect() });
    }
    blocks
}

/// Compares `docs/NAME.md` with what was generated from its outline, or rewrites it if asked to.
fn assert_current(name: &str, body: &str) {
    let path = repository().join(format!("docs/{name}.md"));
    let page =
        format!("<!-- Generated from tests/docs/{name}_outline.md by `{UPDATE}`. -->\n\n{body}");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    let written = fs::read_to_string(&path).unwrap();
    assert!(written == page, "docs/{name}.md is stale; rewrite it with `{UPDATE}`");
}
