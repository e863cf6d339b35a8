//! `howlframe inspect`.

use crate::support::Project;
use serde_json::{Value, json};

fn needs(project: &Project) -> Value {
    serde_json::from_str(&project.run("inspect a.howl --caps").exits(0).stdout).unwrap()
}

fn program(forms: &str) -> Project {
    Project::with(&[("a.howl", &format!("(cli_app {forms})"))])
}

#[test]
fn caps_are_the_narrowest_that_can_be_proven() {
    for (forms, capabilities) in [
        ("(print 1)", json!([])),
        (r#"(env "A") (env "A")"#, json!(["environment:read=A"])),
        (r#"(env "A") (env (read_line))"#, json!(["environment"])),
        (r#"(read_json "a, 5%")"#, json!(["filesystem:read=a%2C%205%25"])),
        (r#"(read_file "a") (list_dir (read_line))"#, json!(["filesystem:read=/"])),
        (r#"(read_file (read_line)) (mkdir (read_line))"#, json!(["filesystem"])),
        (r#"(exec "/bin/x" "a b" 1 (read_line) 2)"#, json!(["process:exec=/bin/x a%20b 1 **"])),
        (r#"(exec (list "/bin/x" "a") "b")"#, json!(["process:exec=/bin/x a b"])),
        (r#"(exec (list))"#, json!(["process"])),
        (r#"(const DATA "d") (read_file (str DATA "/a"))"#, json!(["filesystem:read=d/a"])),
        (r#"(read_file (str "d/" (read_line)))"#, json!(["filesystem:read=/"])),
        (r#"(fetch (str "http://a.test/" (read_line)) "GET")"#, json!(["network:fetch=a.test"])),
        (r#"(fetch (str "http://a.test" (read_line)) "GET")"#, json!(["network"])),
        (r#"(store_open s (str "memory://" (read_line)))"#, json!(["database"])),
        (r#"(exec (read_line))"#, json!(["process"])),
        (r#"(fetch "https://A.test:443/p" "GET")"#, json!(["network:fetch=a.test"])),
        (r#"(fetch "http://a.test:443" "GET")"#, json!(["network:fetch=a.test:443"])),
        (r#"(fetch "http://u@a.test" "GET")"#, json!(["network"])),
        (r#"(store_open s "memory://s") (store_put s 1 (dict))"#, json!(["database"])),
        (r#"(store_open s "file://s") (store_keys s)"#, json!(["database", "filesystem:read=s"])),
        (
            r#"(store_open s "file://s") (store_delete s 1)"#,
            json!(["database", "filesystem:read=s", "filesystem:write=s"]),
        ),
        (r#"(store_open s (read_line)) (store_put s 1 (dict))"#, json!(["database", "filesystem"])),
    ] {
        assert_eq!(needs(&program(forms))["capabilities"], capabilities, "{forms}");
    }
}

#[test]
fn the_program_runs_under_its_caps_and_under_no_fewer() {
    let project = program(
        r#"(mkdir "a b") (write_file "a b/c,d" (exec "echo" "-n" "x y" (env "HOWL_UNSET")))
           (print (read_text "a b/c,d"))"#,
    );
    let needs = needs(&project);
    let site = json!({
        "file": "a.howl", "line": 2, "column": 19,
        "operation": "read_file", "capability": "filesystem:read=a%20b/c%2Cd",
    });
    assert_eq!(needs["sites"][4], site);
    let grants: Vec<String> = serde_json::from_value(needs["capabilities"].clone()).unwrap();
    let run =
        |grants: &[String]| project.run(&format!("run --allow-caps '{}' a.howl", grants.join(",")));
    run(&grants).prints("x y \n");
    run(&grants[1..]).exits(1).complains("CAPABILITY_DENIED");
}

#[test]
fn each_stage_is_shown_as_its_own_text() {
    let project = program(r#"(defun greet (who) (+ "hello " who)) (print (greet (read_line)))"#);
    let views = ["--hir", "--hfir", "--hfir --unoptimised", "--ownership", "--bytecode"];
    let show = |view| {
        project.run(&format!("inspect a.howl {view}")).exits(0).says("hello ").stdout.clone()
    };
    let texts = views.map(show);
    assert_eq!(texts.iter().collect::<std::collections::HashSet<_>>().len(), views.len());
    project.run("build a.howl").prints("");
    project.run("inspect a.hfbc --bytecode").prints(&texts[4]);
    project.run("inspect a.howl").exits(2);
    project.run("inspect a.howl --hir --caps").exits(2);
}

#[test]
fn the_clock_is_read_at_run_time_by_one_instruction_each() {
    let project = program("(sleep 5) (print (time_now))");
    let before = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    project.run("build a.howl").prints("");
    let listing = project.run("inspect a.hfbc --bytecode").stdout;
    for operation in ["TimeNow", "Sleep"] {
        assert_eq!(listing.matches(operation).count(), 1, "{listing}");
    }
    let numbers = listing.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse::<u64>);
    assert!(numbers.max() < Some(before), "{listing}");
}
