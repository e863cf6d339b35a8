//! `howlframe fmt`.

use crate::support::{Project, finish};
use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};

const UNTIDY: &str = "(cli_app(print   missing))";
const TIDY: &str = "(cli_app\n  (print missing))\n";

#[test]
fn files_and_folders_are_formatted_in_place() {
    let names = ["a.howl", "lib/deep/b.howl", "lib/notes.txt", "lib/.hidden/c.howl"];
    let project = Project::with(&names.map(|name| (name, UNTIDY)));
    project.run("fmt a.howl lib").prints("");
    assert_eq!(names.map(|name| project.read(name)), [TIDY, TIDY, UNTIDY, UNTIDY].map(Vec::from));
    assert_eq!(project.list("."), ["a.howl", "lib"]);
}

#[test]
fn check_lists_what_would_change_and_changes_nothing() {
    let project = Project::with(&[("a.howl", UNTIDY), ("b.howl", TIDY)]);
    assert_eq!(project.run("fmt --check a.howl b.howl").exits(1).stdout, "a.howl\n");
    assert_eq!(project.read("a.howl"), UNTIDY.as_bytes());
    project.run("fmt --check b.howl").prints("");
}

#[test]
fn stdin_goes_to_stdout() {
    let project = Project::with(&[]);
    let run = |line, text| finish(project.howlframe(line).stdin_bytes(text));
    run("fmt -", UNTIDY).prints(TIDY);
    run("fmt", TIDY).prints(TIDY);
    run("fmt --check -", TIDY).prints("");
    run("fmt --check -", UNTIDY).exits(1).says("<stdin>");
    assert_eq!(run("fmt -", "(do").exits(1).complains("error[PARSE_ERROR]").stdout, "");
}

#[test]
fn a_file_with_errors_is_untouched_and_the_others_are_formatted() {
    let project = Project::with(&[("lib/a.howl", "(do  (f 1.)"), ("lib/c.howl", UNTIDY)]);
    project.write("lib/b.howl", b"(do  \"\xff\")");
    let run = project.run("fmt missing.howl lib");
    run.exits(1).complains("no such file").complains("lib/a.howl:1:9").complains("not valid UTF-8");
    assert_eq!(project.read("lib/a.howl"), b"(do  (f 1.)");
    assert_eq!(project.read("lib/b.howl"), b"(do  \"\xff\")");
    assert_eq!(project.read("lib/c.howl"), TIDY.as_bytes());
}

#[test]
fn a_file_keeps_its_mode_and_links_and_is_not_rewritten_for_nothing() {
    let project = Project::with(&[]);
    project.write_script("script", UNTIDY);
    symlink("script", project.path("link")).unwrap();
    let facts = || fs::metadata(project.path("script")).unwrap();
    project.run("fmt link").prints("");
    assert!(project.path("link").is_symlink() && project.read("script").ends_with(TIDY.as_bytes()));
    assert_eq!(facts().mode() & 0o777, 0o755);
    let before = facts().ino();
    project.run("fmt link").prints("");
    assert_eq!(facts().ino(), before);
}

#[test]
fn the_deepest_file_is_formatted_in_proportion_to_its_size() {
    let deepest = "(do 1 ".repeat(10_000) + &")".repeat(10_000);
    let project = Project::with(&[("a.howl", &deepest)]);
    project.run("fmt a.howl").prints("");
    project.run("fmt --check a.howl").prints("");
    assert!(project.read("a.howl").len() < 20 * deepest.len());
}

#[test]
fn a_file_that_would_grow_past_the_limit_is_untouched() {
    let wide = "(do 1 ".repeat(40) + &"1 ".repeat(600_000) + &")".repeat(40);
    let project = Project::with(&[("a.howl", &wide)]);
    project.run("fmt a.howl").exits(1).complains("error[LIMIT_EXCEEDED]");
    assert!(project.read("a.howl") == wide.as_bytes());
}
