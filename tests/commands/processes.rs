//! Deadlines, signals, pipes and terminals.

use crate::support::{Finished, HOWLFRAME, Project, TARGETS, finish, isolated};
use crate::{HELLO, SECRET, SPIN};
use duct::unix::HandleExt;
use signal_hook::consts::SIGINT;
use std::fs::File;
use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// Long enough for any machine, so that only a fault ends a wait.
const PATIENCE: Duration = Duration::from_mins(3);

/// Starts a child and a grandchild that hold the pipe `alive` open for an hour.
const PARENT: &str = r#";! allow: process
(cli_app (print "start") (exec "/bin/sh" "-c" "exec 3> $0; sleep 3600 & wait" "ALIVE"))"#;

/// A project with [`PARENT`] as `parent.howl`.
fn family() -> Project {
    let project = Project::with(&[]);
    project.command("mkfifo", ["alive"]).run().unwrap();
    project.write("parent.howl", PARENT.replace("ALIVE", project.path("alive").to_str().unwrap()));
    project
}

/// Runs the command, calls `meanwhile` once its descendants live, and returns once all are dead.
fn outlive(
    project: &Project,
    command: duct::Expression,
    meanwhile: impl Fn(&duct::Handle),
) -> std::process::Output {
    let command = command.env("TMPDIR", project.path("."));
    let handle = isolated(command).stdout_capture().stderr_capture().start().unwrap();
    let (pipe, (sender, events)) = (project.path("alive"), mpsc::channel());
    thread::spawn(move || {
        let mut alive = File::open(pipe).unwrap();
        sender.send(()).unwrap();
        alive.read_to_end(&mut Vec::new()).unwrap();
        sender.send(()).unwrap();
    });
    events.recv_timeout(PATIENCE).expect("the descendants start");
    meanwhile(&handle);
    events.recv_timeout(PATIENCE).expect("the descendants end");
    handle.into_output().unwrap()
}

#[test]
fn the_deadline_ends_a_loop_and_keeps_its_output() {
    let project = Project::with(&[SPIN]);
    for target in TARGETS {
        let options = format!("--target {target} --deadline 1s --max-instructions {}", i64::MAX);
        let run = project.run(&format!("run {options} spin.howl"));
        run.exits(1).says("start\n").complains("error[LIMIT_EXCEEDED]").complains("--deadline");
    }
}

#[test]
fn no_descendant_outlives_the_deadline() {
    for target in TARGETS {
        let line = format!("run --target {target} --allow-caps process --deadline 3s parent.howl");
        let project = family();
        let output = outlive(&project, project.howlframe(&line), |_| {});
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &b"start\n"[..]));
    }
}

#[test]
fn a_host_that_ignores_the_deadline_is_killed() {
    let project = Project::with(&[SPIN]);
    project.write_script("bin/node", "exec /bin/sleep 3600");
    let command = project.howlframe("run --target js --deadline 10ms spin.howl");
    finish(command.env("PATH", project.path("bin")))
        .exits(1)
        .complains("deadline of 10 ms exceeded");
}

#[test]
fn an_interrupt_reaches_every_descendant_and_leaves_no_files() {
    for line in [
        "run --allow-caps process --deadline 1h parent.howl",
        "parity --targets bytecode --time-limit 1h parent.howl",
    ] {
        let project = family();
        interrupt(&project, project.howlframe(line));
        assert_eq!(project.list("."), ["alive", "parent.howl"]);
    }
}

fn interrupt(project: &Project, command: duct::Expression) {
    let output = outlive(project, command, |handle| handle.send_signal(SIGINT).unwrap());
    assert_eq!(output.status.signal(), Some(SIGINT), "{output:?}");
}

#[test]
fn an_interrupt_leaves_nothing_of_a_build_or_of_a_host_that_ignores_it() {
    for (target, tool, start) in [
        ("go", "go", r#"/bin/mkdir "${GOTMPDIR:-$TMPDIR}/go-build""#),
        ("js", "node", "trap '' INT"),
    ] {
        let project = family();
        let script = format!("{start}; exec /bin/sleep 3600 3> {:?}", project.path("alive"));
        project.write_script(&format!("bin/{tool}"), &script);
        let line = format!("parity --targets {target} --time-limit 1h --html out parent.howl");
        let command = project.howlframe(&line).env("PATH", project.path("bin"));
        interrupt(&project, command.env("HOWLFRAME_CACHE", project.path("bin")));
        assert_eq!(project.list("."), ["alive", "bin", "parent.howl"]);
        let mut cached = project.path("bin/howlframe-builds").read_dir().into_iter().flatten();
        assert!(cached.next().is_none());
    }
}

#[test]
fn a_closed_stdout_ends_the_program_quietly() {
    let project = Project::with(&[("yes.howl", r#"(cli_app (while true (print "y")))"#)]);
    let lines = TARGETS.map(|target| format!("run --target {target} yes.howl"));
    for line in lines.iter().map(String::as_str).chain(["inspect --hfir yes.howl"]) {
        let (_, writer) = std::io::pipe().unwrap();
        assert_eq!(finish(project.howlframe(line).stdout_file(writer)).exits(141).stderr, "");
    }
}

/// Runs `howlframe` on a terminal at which `typed` is typed. All that it shows is in stdout.
fn on_a_terminal(project: &Project, line: &str, typed: &str) -> Finished {
    let line = format!("{} {line}", shlex::try_quote(HOWLFRAME).unwrap());
    let command = project.command("script", ["-qec", &line, "/dev/null"]);
    finish(command.env("TERM", "xterm").stdin_bytes(typed))
}

#[test]
fn parity_shows_its_progress_on_a_terminal_and_clears_it() {
    let run = on_a_terminal(&Project::with(&[HELLO]), "parity --targets bytecode hello.howl", "");
    run.exits(0).says("] 1/1 ").says("\x1b[2K1 passed, 0 failed, 0 skipped");
}

#[test]
fn a_program_reads_the_terminal_with_a_deadline_or_without() {
    let project = Project::with(&[("ask.howl", "(cli_app (print (to_upper (read_line))))")]);
    for target in TARGETS {
        for deadline in ["", "--deadline 5m"] {
            let line = format!("run --target {target} {deadline} ask.howl");
            on_a_terminal(&project, &line, "typed\n").exits(0).says("TYPED");
        }
    }
}

#[test]
fn a_denial_on_a_terminal_names_the_flag_and_not_the_key() {
    let project = Project::with(&[SECRET]);
    for target in TARGETS {
        let run = on_a_terminal(&project, &format!("run --target {target} secret.howl"), "");
        run.exits(1).says("capability denied: environment").says("`--allow-caps environment`");
        assert!(!run.stdout.contains("SECRET"), "{run:?}");
    }
}

#[test]
fn a_program_that_cannot_start_is_named() {
    let project = Project::with(&[SPIN]);
    project.write_script("bin/node", "");
    project.write("bin/node", "#!/no/such/shell\n");
    for line in ["run --target js spin.howl", "run --target js --deadline 5s spin.howl"] {
        let finished = finish(project.howlframe(line).env("PATH", project.path("bin")));
        finished.exits(1).complains("cannot start ").complains("bin/node: no such file");
    }
}
