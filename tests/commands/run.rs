//! `howlframe run`, and `version`.

use crate::support::{Project, TARGETS, finish};
use crate::{BROKEN, HELLO, SECRET, SPIN};

#[test]
fn everything_after_the_file_is_the_programs() {
    let project = Project::with(&[HELLO, SECRET]);
    for target in TARGETS {
        let run = |rest: &str| project.run(&format!("run --target {target} {rest}"));
        run("hello.howl --help -x 'a b'").prints("hello [--help -x a b]\n");
        run("hello.howl -- -- a --").prints("hello [-- a --]\n");
        run("secret.howl --allow-caps environment").exits(1).complains("CAPABILITY_DENIED");
    }
}

#[test]
fn only_the_flag_grants() {
    let project = Project::with(&[SECRET]);
    for target in TARGETS {
        let run = |options: &str| {
            let command =
                project.howlframe(&format!("run --target {target} {options} secret.howl"));
            let command = command.env("HOWLFRAME_ALLOW_CAPS", "environment");
            let command = command.env("HOWLFRAME_ERROR_FORMAT", "json");
            finish(command.env("HOWLFRAME_DEADLINE_MS", "junk").env("SECRET", "s3"))
        };
        run("--allow-caps network --allow-caps environment:read=SECRET").prints("s3\n");
        assert_eq!(
            run("").exits(1).stderr,
            "error[CAPABILITY_DENIED]: capability denied: environment\n  at secret.howl:1:17\n"
        );
    }
}

#[test]
fn source_comes_from_stdin_and_its_modules_from_the_current_folder() {
    let project = Project::with(&[("m.howl", "(module (export (defun f () 7)))")]);
    for options in ["--target bytecode", "--target js", "--target interpreter --deadline 5m"] {
        let command = project.howlframe(&format!("run {options} - x"));
        let source = r#"(cli_app (use "m.howl" as m) (print (m/f) (cli_args 0)))"#;
        finish(command.stdin_bytes(source)).prints("7 x\n");
    }
}

#[test]
fn the_program_reads_stdin_and_sets_the_exit_code() {
    let project = Project::with(&[("a.howl", "(cli_app (exit (to_int (read_line))))")]);
    for target in TARGETS {
        for deadline in ["", "--deadline 5m"] {
            let command = project.howlframe(&format!("run --target {target} {deadline} a.howl"));
            finish(command.stdin_bytes("42\n")).exits(42);
        }
    }
}

#[test]
fn an_uncaught_error_is_the_same_json_on_every_target() {
    let project = Project::with(&[("a.howl", "(cli_app (print 1)\n  (raise \"é\\n\\\"\"))")]);
    for target in TARGETS {
        let run = project.run(&format!("run --target {target} --error-format json a.howl"));
        let error = r#"{"phase":"runtime","code":"RUNTIME_ERROR","message":"é\n\"","file":"a.howl","line":2,"column":3}"#;
        assert_eq!((&*run.exits(1).stdout, run.stderr.trim_end()), ("1\n", error));
    }
}

#[test]
fn the_vm_and_the_interpreter_show_the_callers() {
    let source = "(cli_app\n(defun f (n) (if (= n 0) (raise n)) (f (- n 1)) n)\n(f 1))";
    let project = Project::with(&[("a.howl", source)]);
    for target in ["bytecode", "interpreter"] {
        project
            .run(&format!("run --target {target} a.howl"))
            .complains("  at a.howl:2:26\n  called from a.howl:2:37\n  called from a.howl:3:1\n");
    }
}

#[test]
fn limits_hold_on_every_target() {
    let project = Project::with(&[SPIN, ("list.howl", "(cli_app (print 1) (print (list 1)))")]);
    for target in TARGETS {
        let run = |rest: &str| project.run(&format!("run --target {target} {rest}"));
        run("--max-instructions 100 spin.howl").exits(1).says("start").complains("LIMIT_EXCEEDED");
        run("--no-collections list.howl").exits(1).says("1").complains("[boxes/array_unavailable]");
    }
}

#[test]
fn the_memory_limit_is_enforced_or_refused() {
    let source = "(cli_app (let (all (array)) (while true (.push all (dict (1 2))))))";
    let project = Project::with(&[("a.howl", source)]);
    let run =
        |target| project.run(&format!("run --target {target} --max-memory-bytes 99999 a.howl"));
    run("bytecode").exits(1).complains("LIMIT_EXCEEDED").complains("--max-memory-bytes");
    run("go").exits(2).complains("bytecode and interpreter");
}

#[test]
fn a_misspelt_option_stops_the_run_and_shows_what_is_accepted() {
    let project = Project::with(&[HELLO]);
    for (options, accepted) in [
        ("--allow-caps filesytem", "filesystem:read=PATH"),
        ("--target go --allow-caps filesystem:read=", "filesystem:read=PATH"),
        ("--deadline 1s --allow-caps net", "network:fetch=HOST"),
        ("--max-instructions 0", "positive"),
        ("--max-instructions -5", "positive"),
        ("--max-memory-bytes 1GB", "positive"),
        ("--deadline 5", "5s"),
        ("--target wasm", "interpreter"),
    ] {
        let run = project.run(&format!("run {options} hello.howl"));
        assert_eq!(run.exits(2).complains(accepted).stdout, "");
    }
}

#[test]
fn what_cannot_be_run_is_named() {
    let project = Project::with(&[BROKEN, ("m.howl", "(module)"), ("folder/a", "")]);
    project.run("run broken.howl").exits(1).complains("error[UNDEFINED_VARIABLE]");
    project.run("run m.howl").exits(1).complains("a module can be checked and tested");
    project.run("run no.howl").exits(1).complains("error[IO_ERROR]: cannot read no.howl: no such");
    project.run("run folder").exits(1).complains("it is a folder");
    project.run("run /dev/zero").exits(1).complains("error[LIMIT_EXCEEDED]");
}

#[test]
fn an_artifact_runs_on_the_vm_only_and_only_intact() {
    let project = Project::with(&[HELLO, ("text.hfbc", "(cli_app)")]);
    project.run("build hello.howl").prints("");
    project.run("run hello.hfbc a").prints("hello [a]\n");
    project.run("run --target go hello.hfbc").exits(2).complains("needs the source");

    let mut damaged = project.read("hello.hfbc");
    *damaged.last_mut().unwrap() ^= 1;
    project.write("damaged", damaged);
    for file in ["damaged", "text.hfbc"] {
        project.run(&format!("run {file}")).exits(1).complains("error[ARTIFACT_INVALID]");
    }
}

#[test]
fn a_missing_toolchain_says_how_to_install_it() {
    let project = Project::with(&[HELLO]);
    for (target, source) in [("go", "https://go.dev/dl/"), ("js", "https://nodejs.org/")] {
        let command = project.howlframe(&format!("run --target {target} hello.howl"));
        finish(command.env("PATH", project.path("empty")))
            .exits(1)
            .complains("error[BACKEND_UNSUPPORTED]")
            .complains(source);
    }
}

#[test]
fn go_builds_once_and_whatever_surrounds_it() {
    let project = Project::with(&[HELLO, ("go.mod", "junk"), ("go.work", "junk")]);
    let go = which::which("go").unwrap();
    let log = project.path("builds");
    project.write_script("bin/go", &format!("echo >> {log:?}; exec {go:?} \"$@\""));
    let run = || {
        let command = project.howlframe("run --target go hello.howl");
        let command = command.env("PATH", project.path("bin")).env("GOFLAGS", "-junk");
        let command = command.env("GOOS", "plan9").env("GOWORK", project.path("go.work"));
        finish(command.env("HOWLFRAME_CACHE", project.path("cache"))).prints("hello []\n");
    };
    std::thread::scope(|scope| drop([scope.spawn(run), scope.spawn(run)]));
    let builds = project.read("builds");
    run();
    assert_eq!(project.read("builds"), builds);
    assert_eq!(project.list("cache/howlframe-builds").len(), 1);
}

#[test]
fn a_cache_that_others_can_write_to_is_refused() {
    let project = Project::with(&[HELLO, ("cache/howlframe-builds/planted", "")]);
    project.command("chmod", ["777", "cache/howlframe-builds"]).run().unwrap();
    let command = project.howlframe("run --target js hello.howl");
    finish(command.env("HOWLFRAME_CACHE", project.path("cache")))
        .exits(1)
        .complains("other users can write to it");
}

#[test]
fn version_and_wrong_usage() {
    let project = Project::with(&[]);
    project.run("version").prints(concat!("howlframe ", env!("CARGO_PKG_VERSION"), "\n"));
    project.run("").exits(2).complains("Usage:");
    project.run("biuld a.howl").exits(2).complains("build");
}
