//! That `howlframe parity` fails whenever it should, and how it says so.

use crate::support::{Finished, Project, finish};
use crate::{BROKEN, HELLO};
use serde_json::{Value, json};

/// Compares the VM with a `node` that is this script, in which `real` is the true one.
fn with_node(script: &str, options: &str) -> Finished {
    let project = Project::with(&[HELLO]);
    let node = which::which("node").unwrap();
    project.write_script("bin/node", &format!("real() {{ {node:?} \"$@\"; }}\n{script}"));
    let command = project.howlframe(&format!("parity --targets bytecode,js {options} hello.howl"));
    finish(command.env("PATH", project.path("bin")))
}

#[test]
fn a_faithful_host_passes() {
    with_node(r#"real "$@""#, "").prints("PASS hello.howl\n1 passed, 0 failed, 0 skipped\n");
}

#[test]
fn a_host_that_prints_something_else_fails() {
    let run = with_node(r#"real "$@"; echo more"#, "");
    assert_eq!(
        run.exits(1).stdout,
        r#"FAIL hello.howl
  javascript: stdout differs at line 2
    bytecode: (nothing more)
    got:      "more\n"
  reproduce: howlframe parity --targets bytecode,javascript --time-limit 30s hello.howl

case        bytecode  javascript
hello.howl  ok        FAIL

0 passed, 1 failed, 0 skipped
"#
    );
}

/// Writes markup, controls and bytes that are not UTF-8 to both streams, and fails.
const UNRULY: &str = r#"say() { printf '</td><script>"&]]>\033[2J\000\377\n'; }
    say; say >&2; exit 3"#;

#[test]
fn whatever_a_program_writes_is_text_in_every_report() {
    let escapes = r"\u{1b}[2J\u{0}\xff";
    let markup = "&#60;/td&#62;&#60;script&#62;&#34;&#38;]]&#62;";
    let text = with_node(UNRULY, "");
    text.exits(1).says(&format!("| </td><script>\"&]]>{escapes}\n"));
    let junit = with_node(UNRULY, "--format junit");
    junit.exits(1).says(&format!("| {markup}{escapes}\n"));
    let folder = Project::with(&[]);
    with_node(UNRULY, &format!("--html {:?}", folder.path("new/report.html"))).exits(1);
    let html = String::from_utf8(folder.read("new/report.html")).unwrap();
    let cell = format!(r#"<td class="wrong"><span>{markup}</span><mark>\u{{1b}}</mark>"#);
    assert!(html.contains(&cell) && html.contains(r"<mark>\u{0}\xff</mark>"), "{html}");
    assert!(html.contains(r#"<td class="ok">ok</td><td class="FAIL">FAIL</td>"#), "{html}");
    assert!(!html.contains("<script") && !junit.stdout.contains("<script"));
    for report in [text.stdout, junit.stdout, html] {
        assert!(!report.contains(['\x1b', '\0', '\u{fffd}']), "{report}");
    }
}

#[test]
fn the_html_report_does_not_replace_a_case() {
    let project = Project::with(&[HELLO, BROKEN]);
    let run = project.run("parity --html hello.howl broken.howl");
    assert_eq!(run.exits(1).complains("it is a source file").stdout, "");
    assert_eq!(project.read("hello.howl"), HELLO.1.as_bytes());
}

#[test]
fn the_blame_falls_on_the_host_that_misses_the_expectation() {
    let project = Project::with(&[("a.howl", "(cli_app (print 1)) ;> 2")]);
    project.write_script("bin/node", "echo 2");
    finish(project.howlframe("parity a.howl").env("PATH", project.path("bin")))
        .exits(1)
        .says("case    bytecode  interpreter  go       javascript\n")
        .says("a.howl  FAIL      FAIL         missing  ok\n");
}

#[test]
fn a_host_that_differs_in_any_other_way_fails() {
    for (fault, complaint) in [
        ("exit 3", "exited with code 3, but bytecode exited with code 0"),
        ("kill -KILL $$", "exited with code 137"),
        ("echo oops >&2", "stderr differs at line 1"),
        (": > litter", "litter is a file (bytecode: missing)"),
    ] {
        let run = with_node(&format!("real \"$@\"; {fault}"), "");
        run.exits(1).says(&format!("javascript: {complaint}")).says("0 passed, 1 failed");
    }
}

#[test]
fn a_host_that_hangs_or_floods_fails() {
    with_node("/bin/sleep 3600 & wait", "--time-limit 2s").exits(1).says("javascript: timed out");
    with_node("exec /bin/cat /dev/zero", "").exits(1).says("javascript: wrote more than 256 MiB");
}

#[test]
fn a_program_that_no_host_compiles_fails_unless_it_expects_to() {
    let project = Project::with(&[BROKEN]);
    project.run("parity broken.howl").exits(1).says("no host compiles").says("UNDEFINED_VARIABLE");
    for (comment, code) in [("exit: 1", 1), ("expect: NAME_ERROR", 1), ("expect: TYPE_ERROR", 0)] {
        project.write("a.howl", format!("{}\n;! {comment}", BROKEN.1));
        project.run("parity a.howl").exits(code);
    }
}

#[test]
fn a_missing_toolchain_is_never_a_pass() {
    let project = Project::with(&[HELLO, ("wrong.howl", "(cli_app (print 1)) ;> 2")]);
    let run = |line| finish(project.howlframe(line).env("PATH", project.path("empty")));
    run("parity hello.howl")
        .exits(0)
        .says("go: error[BACKEND_UNSUPPORTED]")
        .says("javascript: error[BACKEND_UNSUPPORTED]")
        .says("0 passed, 0 failed, 1 skipped\n");
    run("parity --require-all hello.howl").exits(1).says("0 passed, 1 failed, 0 skipped\n");
    run("parity wrong.howl").exits(1);
}

#[test]
fn hosts_that_agree_must_still_meet_each_expectation() {
    let project = Project::with(&[]);
    for (comment, complaint) in [
        (";> out ", "stdout differs at line 1"),
        (";! exit: 4", "exit code 4 was expected"),
        (";! expect: TYPE_ERROR", "TYPE_ERROR was expected"),
        (";! message: absent", "stderr does not hold \"absent\""),
        (";! forbid: err", "stderr holds the forbidden text"),
        (";! allow: filesytem", "is not a grant"),
        (";! expect: OOPS", "a.howl:2: `expect`"),
    ] {
        project.write("a.howl", format!("(cli_app (print \"out\") (stderr \"err\"))\n{comment}"));
        project.run("parity --targets bytecode,interpreter a.howl").exits(1).says(complaint);
    }
}

#[test]
fn a_case_gets_a_fresh_folder_and_only_its_own_variables() {
    let case = r#";! allow: environment, filesystem
        ;! env: MINE=a=b
        (cli_app (print (env "MINE") (= (str (env "THEIRS") (env "PATH")) "") (list_dir "."))
          (write_file "left" ""))
        ;> a=b true []"#;
    let project = Project::with(&[("a.howl", case)]);
    finish(project.howlframe("parity --require-all a.howl").env("THEIRS", "x")).exits(0);
    assert_eq!(project.list("."), ["a.howl"]);
}

#[test]
fn a_folder_is_searched_for_cases_and_finding_none_is_an_error() {
    let module = ("cases/lib/m.howl", "(module)");
    let project = Project::with(&[("cases/b/a.howl", HELLO.1), ("cases/a.howl", HELLO.1), module]);
    project
        .run("parity --targets bytecode cases")
        .prints("PASS cases/a.howl\nPASS cases/b/a.howl\n2 passed, 0 failed, 0 skipped\n");
    project.run("parity cases/lib").exits(1).complains("no case was found");
    project.run("parity nowhere").exits(1).complains("no such file");
}

#[test]
fn reports_are_written_as_json_and_junit() {
    let project = Project::with(&[HELLO, ("a<b.howl", "(cli_app (raise \"\\a&\")) ;> x")]);
    let run = |format| project.run(&format!("parity --targets bytecode --format {format} ."));
    let report: Value = serde_json::from_str(&run("json").exits(1).stdout).unwrap();
    assert_eq!([&report["passed"], &report["failed"], &report["skipped"]], [1, 1, 0]);
    assert_eq!(report["cases"][0]["status"], "failed");
    assert_eq!(report["cases"][0]["problems"][0]["hosts"], json!(["bytecode"]));
    run("junit")
        .exits(1)
        .says(r#"<testsuite name="parity" tests="2" failures="1" skipped="0">"#)
        .says(r#"name="./a&#60;b.howl"><failure message="#)
        .says(r"\u{7}&#38;")
        .complains("1 passed, 1 failed, 0 skipped");
}
