//! `use`, `export` and `include`.

use crate::support::{Files, Outcome};

fn project(forms: &str, files: &[(&str, &str)]) -> Outcome {
    Outcome::of("main.howl", format!("(cli_app {forms})").as_bytes(), &Files(files))
}

#[test]
fn a_file_is_loaded_once_however_its_path_is_spelled() {
    let outcome = project(
        r#"(use "./lib/a.howl" as a) (use "lib/../shared.howl" as s) (a/take (new s/Point 1))"#,
        &[
            (
                "lib/a.howl",
                r#"(module (use "../shared.howl" as m) (export (defun take ((p m/Point)) p.x)))"#,
            ),
            ("shared.howl", "(module (export (struct Point (x int))))"),
        ],
    );
    assert_eq!(outcome.program().structs.len(), 1);
}

#[test]
fn constants_follow_those_of_the_modules_they_use() {
    let outcome = project(
        r#"(const LOCAL (+ m/BASE 1)) (use "../m.howl" as m)"#,
        &[("../m.howl", "(module (export (const BASE 1)))")],
    );
    let names: Vec<_> = outcome.program().constants.values().map(|it| &it.name).collect();
    assert_eq!(names, ["BASE", "LOCAL"]);
}

#[test]
fn included_files_share_one_namespace_and_are_spliced_once() {
    let outcome = project(
        r#"(include "a.howl") (include "b.howl") (defun hook () 1) (print (a) (common))"#,
        &[
            ("a.howl", r#"(module (include "c.howl") (use "m.howl" as m) (defun a () (hook)))"#),
            ("b.howl", r#"(module (include "c.howl") (use "m.howl" as m))"#),
            ("c.howl", "(module (defun common () 1))"),
            ("m.howl", "(module)"),
        ],
    );
    assert_eq!(outcome.program().functions.len(), 4);
}

#[test]
fn the_tests_of_a_used_module_are_checked_but_not_kept() {
    let root = r#"(use "m.howl" as m)"#;
    assert!(project(root, &[("m.howl", r#"(module (test "t" 1))"#)]).program().tests.is_empty());
    project(root, &[("m.howl", r#"(module (test "t" (if 1 2)))"#)])
        .assert_error("TYPE_ERROR", "bool");
}

#[test]
fn a_slash_reads_from_a_module_only_after_an_alias() {
    let outcome = project("(defun km/h (x) x) (km/h 1)", &[]);
    assert_eq!(outcome.program().functions.len(), 2);
}

#[test]
fn a_bad_import_is_reported_once() {
    let files = [
        ("m.howl", "(module (const HIDDEN 1) (export (defun area () 1)))"),
        ("app.howl", "(cli_app)"),
        ("back.howl", r#"(module (include "main.howl"))"#),
        ("clash.howl", "(module (defun f () 1))"),
    ];
    for (forms, message) in [
        (r#"(use "gone.howl" as g) (g/f g/X (new g/P))"#, "cannot load gone.howl: no such file"),
        (r#"(include "gone.howl") (f X)"#, "cannot load"),
        (r#"(use "app.howl" as a)"#, "not a module"),
        (r#"(use "back.howl" as b)"#, "main.howl -> back.howl -> main.howl"),
        (r#"(use "m.howl" as m) m/HIDDEN"#, "private"),
        (r#"(use "m.howl" as m) (m/aera)"#, "did you mean `area`"),
        (r#"(use "m.howl" as m) (set m/area 1)"#, "cannot be assigned"),
        (r#"(use "m.howl" as m) (use "clash.howl" as m)"#, "twice"),
        (r#"(include "clash.howl") (defun f () 2)"#, "twice"),
    ] {
        project(forms, &files).assert_error("NAME_ERROR", message);
    }
}

#[test]
fn a_module_holds_only_declarations() {
    let used = |text| project(r#"(use "m.howl" as m)"#, &[("m.howl", text)]);
    used("(module (print 1))").assert_error("PARSE_ERROR", "only declarations");
    used("(module (const A))").assert_error("PARSE_ERROR", "malformed `const`");
    used("(module (schema users))").assert_error("HFIR_TARGET_INFEASIBLE", "schema");
}
