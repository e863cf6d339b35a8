//! Whatever would never finish ends at a limit, at the same place on every host.

use crate::agreed;
use crate::servers::Server;
use crate::support::{Finished, HOWLFRAME, Project, finish};
use rustix::process::{Pid, test_kill_process};
use std::fs::File;

/// The most memory that any process of a run may take, in KiB.
const MEMORY_CAP: u32 = 2 << 20;

/// `endless.howl`, with a function that keeps 200 locals across its call of itself.
fn project() -> Project {
    let bindings: String = (0..200).map(|index| format!("v{index} (* n {index}) ")).collect();
    let locals: String = (0..200).map(|index| format!(" v{index}")).collect();
    let wide = format!("(defun wide (n) (let ({bindings}) (+ (wide (+ n 1)){locals})))");
    Project::with(&[("endless.howl", &include_str!("endless.howl").replace("; WIDE", &wide))])
}

/// `run` under a cap on memory and, unless `line` sets another, a generous deadline.
fn capped(project: &Project, target: &str, line: &str) -> duct::Expression {
    let options = "--deadline 2m --allow-caps filesystem,network,process";
    let script =
        format!("ulimit -d {MEMORY_CAP}; exec \"$0\" run --target {target} {options} {line}");
    project.command("/bin/sh", ["-c", &script, HOWLFRAME])
}

#[track_caller]
fn assert_ended(finished: &Finished, message: &str) {
    finished.exits(1).complains(&format!("error[LIMIT_EXCEEDED]: {message}\n  at endless.howl:"));
    assert_eq!(finished.stdout, "start\n");
}

#[test]
fn the_step_limit_strikes_at_the_same_step() {
    let project = project();
    let run = |way| {
        let line = format!("--max-instructions 3000 endless.howl {way}");
        agreed(|target| finish(capped(&project, target, &line)))
    };
    let message = "step limit of 3000 exceeded; raise it with --max-instructions";
    assert_ended(&run("loop"), message);
    run("count").exits(1).complains(message).says("\n2990\n");
}

#[test]
fn endless_recursion_ends_at_the_depth_limit() {
    let project = project();
    for way in ["direct", "mutual", "guarded", "closure", "wide"] {
        let line = format!("endless.howl {way}");
        let finished = agreed(|target| finish(capped(&project, target, &line)));
        assert_ended(&finished, "call depth limit of 16000 exceeded");
    }
}

#[test]
fn endless_data_ends_at_the_size_limit() {
    let (project, server) = (project(), Server::plain());
    File::create(project.path("sparse")).unwrap().set_len(1 << 36).unwrap();
    for way in [
        "double",
        "line < /dev/zero",
        "stdin < /dev/zero",
        "file /dev/zero",
        "file sparse",
        "child 'cat /dev/zero & exec cat /dev/zero >&2'",
        &format!("request http://127.0.0.1:{}/endless", server.port),
        &format!("request http://127.0.0.1:{}/raw/huge", server.port),
    ] {
        let line = format!("endless.howl {way}");
        let finished = agreed(|target| finish(capped(&project, target, &line)));
        assert_ended(&finished, "size limit exceeded: a string or bytes holds at most 256 MiB");
    }
}

#[test]
fn the_memory_limit_counts_values_and_what_is_being_read() {
    let project = project();
    for target in ["bytecode", "interpreter"] {
        for way in ["hoard", "double", "line < /dev/zero", "file /dev/zero", "child yes"] {
            let line = format!("--max-memory-bytes 5000000 endless.howl {way}");
            let message =
                "memory limit of 5000000 bytes exceeded; raise it with --max-memory-bytes";
            assert_ended(&finish(capped(&project, target, &line)), message);
        }
    }
}

#[test]
fn dropped_cycles_do_not_count_against_the_memory_limit() {
    let program = r#"(cli_app
      (for i (range 300000)
        (let (d (dict ("id" i))))
        (map_set d "self" d))
      (print "done"))"#;
    let project = Project::with(&[("cycles.howl", program)]);
    for target in ["bytecode", "interpreter"] {
        let line = format!("run --target {target} --max-memory-bytes 3000000 cycles.howl");
        project.run(&line).prints("done\n");
    }
}

#[test]
fn every_wait_ends_at_the_deadline() {
    let (project, server) = (project(), Server::plain());
    let (stdin, _writer) = std::io::pipe().unwrap();
    for way in [
        "sleep",
        "line",
        "child 'exec sleep 1000'",
        "child 'exec sleep 1000 >&- 2>&-'",
        &format!("request http://127.0.0.1:{}/silent", server.port),
        &format!("request http://127.0.0.1:{}/stalled", server.port),
    ] {
        let line = format!("--deadline 300ms endless.howl {way}");
        let finished = agreed(|target| {
            finish(capped(&project, target, &line).stdin_file(stdin.try_clone().unwrap()))
        });
        assert_ended(&finished, "deadline of 300 ms exceeded; raise it with --deadline");
    }
}

#[test]
fn a_child_that_passes_a_limit_is_killed_with_no_deadline_set() {
    let project = project();
    let child = "'echo $$ > id; trap \"\" PIPE; while :; do cat /dev/zero; done'";
    agreed(|target| {
        let line = format!("run --target {target} --allow-caps process endless.howl child {child}");
        let finished = project.run(&line);
        let id = String::from_utf8(project.read("id")).unwrap().trim().parse().unwrap();
        assert!(test_kill_process(Pid::from_raw(id).unwrap()).is_err(), "it outlived {target}");
        finished
    })
    .complains("size limit exceeded");
}

#[test]
fn no_collections_denies_making_one_and_nothing_else() {
    let program = r#"(cli_app
      (print (try_let (r (list 1)) (catch e e) r))
      (print (try_let (r (parse_json "{}")) (catch e e) r))
      (print (parse_json "1") (pad_left 2 3) (cli_args 0)))"#;
    let project = Project::with(&[("scalar.howl", program)]);
    agreed(|target| project.run(&format!("run --target {target} --no-collections scalar.howl x")))
        .prints(
            "CAPABILITY_DENIED: [boxes/array_unavailable] --no-collections forbids making a list or an array\n\
             CAPABILITY_DENIED: [boxes/map_unavailable] --no-collections forbids making a dict\n\
             1   2 x\n",
        );
}
