//! The flags by which ABI v1 names the hosts.

use crate::support::{Project, finish};
use crate::{BROKEN, HELLO, PAGE, SECRET, SPIN};

#[test]
fn validate_is_check_with_json_errors() {
    let project = Project::with(&[HELLO, BROKEN]);
    project.run("-validate hello.howl").prints("OK: hello.howl\n");
    let run = project.run("--validate broken.howl");
    run.exits(1).complains(r#"{"phase":"compile","code":"UNDEFINED_VARIABLE","#);
}

#[test]
fn both_compile_flags_give_the_bytes_of_build() {
    let project = Project::with(&[("src/hello.howl", HELLO.1)]);
    project.run("build src/hello.howl").prints("");
    project.run("-compile-bc src/hello.howl").prints("");
    project.run("--compile-hfir-bc src/hello.howl -o after").prints("");
    project.run("-o before -compile-hfir-bc src/hello.howl").prints("");
    for artifact in ["src/hello.howl.bc.bin", "after", "before"] {
        assert_eq!(project.read(artifact), project.read("hello.hfbc"));
        project.run(&format!("-run-bc {artifact} -o x")).prints("hello [-o x]\n");
    }
}

#[test]
fn the_run_flags_take_grants_and_limits_before_the_file() {
    let project = Project::with(&[SECRET, SPIN]);
    project.run("-compile-bc secret.howl").prints("");
    for (flag, file) in [("-run-bc", "secret.howl.bc.bin"), ("-run", "secret.howl")] {
        let run = |line: String| finish(project.howlframe(&line).env("SECRET", "s3"));
        run(format!("{flag} -allow-caps environment {file}")).prints("s3\n");
        run(format!("{flag} {file} -allow-caps environment"))
            .exits(1)
            .complains(r#"{"phase":"runtime","code":"CAPABILITY_DENIED","#);
    }
    project.run("-run-bc -max-instructions 5 spin.howl").exits(1).complains("LIMIT_EXCEEDED");
    project.run("-run-bc -unknown spin.howl").exits(2);
    project.run("-run").exits(2);
}

#[test]
fn a_bare_file_becomes_server_go_or_app_js() {
    let project = Project::with(&[HELLO, PAGE, BROKEN]);
    project.run("hello.howl -o out").prints("");
    assert_eq!(project.list("out"), ["server.go"]);
    finish(project.command("go", ["run", "out/server.go"])).prints("hello []\n");
    project.run("page.howl").prints("");
    finish(project.command("node", ["app.js"])).prints("page\n");
    project.run("broken.howl -o none").exits(1).complains(r#"{"phase":"compile""#);
    assert!(!project.path("none").exists());
}
