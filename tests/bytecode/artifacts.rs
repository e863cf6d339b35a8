//! A program does the same from its artifact as from its source.

use crate::sources;
use crate::support::{HOWLFRAME, Project, finish};
use std::fs;

/// They cut the long cases short, which has to happen at the same place too.
const LIMITS: [&str; 4] = ["--max-instructions", "20000", "--max-memory-bytes", "4000000"];

#[test]
fn every_case_runs_alike_from_source_and_artifact_and_without_collections_if_it_makes_none() {
    let (project, mut without_collections) = (Project::with(&[]), 0);
    for path in sources() {
        let source = path.to_str().unwrap();
        let build = ["build", "--target=bytecode", source, "-o", "case.hfbc"];
        if finish(project.command(HOWLFRAME, build)).code != Some(0) {
            continue;
        }
        let run = |words: &[&str]| {
            let finished =
                finish(project.command(HOWLFRAME, [&["run"], &LIMITS[..], words].concat()));
            (finished.code, finished.stdout, finished.stderr)
        };
        let expected = run(&[source]);
        assert_eq!(run(&["case.hfbc"]), expected, "{source}");

        let restricted = run(&["--no-collections", "case.hfbc"]);
        let may_catch = String::from_utf8_lossy(&fs::read(&path).unwrap()).contains("try_let");
        if !may_catch && !restricted.2.contains("_unavailable]") {
            assert_eq!(restricted, expected, "{source}");
            without_collections += 1;
        }
    }
    assert!(without_collections > 0);
}
