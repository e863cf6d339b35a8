//! Runs the programs of `examples/` and of the documentation on every host.

use crate::{Block, blocks, files_under, repository};
use std::fs;
use std::path::Path;

const HOWLFRAME: &str = env!("CARGO_BIN_EXE_howlframe");

#[test]
fn every_example_in_the_documentation_passes_parity() {
    let folder = tempfile::tempdir().unwrap();
    for page in files_under("docs", "md").into_iter().chain([repository().join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let stem = page.file_stem().unwrap().to_string_lossy();
        for Block { line, text, .. } in blocks(&text).into_iter().filter(|it| it.kind == "lisp") {
            fs::write(folder.path().join(format!("{stem}_line_{line}.howl")), text).unwrap();
        }
    }
    assert_parity(folder.path());
}

#[test]
fn every_example_program_passes_parity() {
    assert_parity(&repository().join("examples"));
}

#[test]
fn the_sample_log_is_summarised() {
    let report = run_in_examples(&["log_summary.howl", "access.log"]).read().unwrap();
    assert!(report.starts_with("Requests: 30\nUnreadable lines: 1\n"), "{report}");
}

#[test]
fn the_sample_requests_are_decided_by_the_sample_policy() {
    let run = run_in_examples(&["policy/main.howl", "policy/policy.json"]);
    let decisions = run.stdin_path(repository().join("examples/policy/requests.jsonl")).read();
    let expected = [
        r#"{"allowed":true,"reason":"anyone reads public pages"}"#,
        r#"{"allowed":false,"reason":"no rule applies"}"#,
        r#"{"allowed":true,"reason":"owners and administrators do anything"}"#,
        r#"{"allowed":false,"reason":"changes need a recent second factor"}"#,
    ];
    assert_eq!(decisions.unwrap(), expected.join("\n"));
}

fn run_in_examples(arguments: &[&str]) -> duct::Expression {
    let arguments = ["run", "--allow-caps", "filesystem:read=."].iter().chain(arguments);
    duct::cmd(HOWLFRAME, arguments).dir(repository().join("examples"))
}

fn assert_parity(folder: &Path) {
    let parity = duct::cmd!(HOWLFRAME, "parity", "--require-all", folder);
    let output = parity.stderr_to_stdout().stdout_capture().unchecked().run().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    let ran_nothing = report.lines().any(|line| line.starts_with("0 passed"));
    assert!(output.status.success() && !ran_nothing, "{report}");
}
