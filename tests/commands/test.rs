//! `howlframe test`.

use crate::support::{Project, TARGETS};
use crate::{BROKEN, HELLO};

const TESTS: &str = r#"(cli_app
  (print "the root does not run")
  (test "adds" (assert (= (+ 1 1) 2)))
  (test "fails" (print "clue") (assert false "no"))
  (test "is denied" (env "A"))
  (test "spins" (while true))
  (test "has steps of its own" (for i (range 900) i) (assert (= (read_line) ""))))"#;

#[test]
fn each_test_runs_alone_on_every_target() {
    let project = Project::with(&[("a.howl", TESTS)]);
    for target in TARGETS {
        let run = project.run(&format!("test a.howl --target {target} --max-instructions 1000"));
        assert_eq!(
            run.exits(1).stdout,
            "PASS a.howl: adds\nclue\nFAIL a.howl: fails\nFAIL a.howl: is denied\n\
             FAIL a.howl: spins\nPASS a.howl: has steps of its own\n2 passed, 3 failed\n"
        );
        run.complains("error[RUNTIME_ERROR]: no\n  at a.howl:4:32").complains("LIMIT_EXCEEDED");
    }
}

#[test]
fn a_module_is_tested_under_the_grants_given() {
    let project = Project::with(&[HELLO, ("m.howl", r#"(module (test "reads" (env "A")))"#)]);
    project
        .run("test --allow-caps environment m.howl hello.howl")
        .prints("PASS m.howl: reads\n1 passed, 0 failed\n");
}

#[test]
fn a_file_that_does_not_compile_and_a_test_that_hangs_both_fail() {
    let slow = ("slow.howl", r#"(module (test "naps" (sleep 3600000)))"#);
    let run = Project::with(&[BROKEN, slow]).run("test --time-limit 100ms broken.howl slow.howl");
    run.exits(1).complains("error[TYPE_ERROR]");
    run.says("FAIL slow.howl: naps (timed out after 100ms)\n0 passed, 2 failed\n");
}
