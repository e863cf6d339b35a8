//! `howlframe fuzz`.

use crate::support::{Project, finish};
use std::env;

#[test]
fn generated_programs_agree_on_all_four_hosts() {
    let project = Project::with(&[]);
    project.run("fuzz --seed 1 --count 200").prints("seed 1\n200 passed, 0 failed\n");
    assert!(project.list(".").is_empty());
}

#[test]
fn a_program_depends_on_its_seed_and_its_number_alone() {
    let project = Project::with(&[]);
    let program = |options: &str| project.run(&format!("fuzz --print {options}")).stdout;
    let third = program("--seed 7 --first 2 --count 1");
    assert!(third.starts_with("(cli_app") && program("--seed 7 --count 3").ends_with(&third));
    assert_ne!(third, program("--seed 8 --first 2 --count 1"));
}

#[test]
fn a_disagreement_is_shrunk_and_saved_as_a_case() {
    let project = Project::with(&[]);
    // It stands for a host that prints nothing.
    project.write_script("bin/node", "exit 0");
    let path = format!("{}:{}", project.path("bin").display(), env::var("PATH").unwrap());
    let faulty = |line| finish(project.howlframe(line).env("PATH", &path));
    faulty("fuzz --seed 1 --count 4 --targets js --max-failures 1")
        .exits(1)
        .says("FAIL program 0 on javascript: stdout differs at line 1")
        .says("0 passed, 1 failed\n");
    let case = String::from_utf8(project.read("fuzz-failures/seed_1_program_0.howl")).unwrap();
    assert!(case.contains("(print") && case.lines().count() < 10, "{case}");
    faulty("parity --targets interpreter,js fuzz-failures").exits(1);
    project.run("parity --targets interpreter,js fuzz-failures").exits(0);
}
