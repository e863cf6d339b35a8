//! `howlframe check`.

use crate::support::Project;
use crate::{BROKEN, HELLO};
use serde_json::Value;

#[test]
fn every_file_is_checked_and_every_error_shown() {
    let project = Project::with(&[BROKEN, HELLO, ("m.howl", "(module)")]);
    let run = project.run("check broken.howl hello.howl m.howl");
    run.exits(1).complains("error[UNDEFINED_VARIABLE]").complains("error[TYPE_ERROR]");
    run.complains("broken.howl:2:10").complains("(print missing)");
    assert_eq!(run.stdout, "OK: hello.howl\nOK: m.howl\n");
}

#[test]
fn json_errors_are_one_object_a_line() {
    let run = Project::with(&[BROKEN]).run("check --error-format json broken.howl");
    let errors: Vec<Value> =
        run.stderr.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let summary = |error: &Value| ["phase", "code", "file", "line"].map(|it| error[it].to_string());
    assert_eq!(
        errors.iter().map(|error| summary(error).join(" ")).collect::<Vec<_>>(),
        [
            r#""compile" "UNDEFINED_VARIABLE" "broken.howl" 2"#,
            r#""compile" "TYPE_ERROR" "broken.howl" 3"#
        ]
    );
}

#[test]
fn check_warns_and_run_does_not() {
    let project = Project::with(&[("a.howl", "(cli_app (let (idle 1) (print 2)))")]);
    project.run("check a.howl").exits(0).says("OK: a.howl").complains("warning").complains("idle");
    project.run("check --no-warnings a.howl").prints("OK: a.howl\n");
    project.run("run a.howl").prints("2\n");
}

#[test]
fn a_target_adds_feasibility() {
    let project = Project::with(&[HELLO, ("exec.howl", r#"(cli_app (exec "true"))"#)]);
    for target in ["bytecode", "interpreter", "go", "js"] {
        project.run(&format!("check exec.howl --target {target}")).prints("OK: exec.howl\n");
    }
    project.run("check hello.howl --target wasm").prints("OK: hello.howl\n");
    let run = project.run("check exec.howl --target wasm");
    run.exits(1).complains("error[HFIR_TARGET_INFEASIBLE]").complains("exec.howl:1:10");
}
