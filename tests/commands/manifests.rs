//! The fields of a parity manifest.

use crate::support::{Finished, Project};
use serde_json::{Value, json};

const FIXTURE: &str = r#"(cli_app
  (print "a,b  ")
  (stderr (env "WHO"))
  (write_file "out" (str (read_text "in") (read_line) (fetch (cli_args 0) "PUT" "sent"))))"#;

/// Runs a manifest of one case that passes, but for these fields.
fn with_fields(fields: Value) -> Finished {
    let mut case = json!({
        "name": "the case", "fixture": "a.howl", "targets": ["bytecode", "hfir_bytecode"],
        "allow_caps": ["environment", "filesystem", "network:fetch={{server_address}}"],
        "args": ["{{server}}/old"], "stdin": "2", "env": {"WHO": "case"},
        "stdout_keys": ["b", "a"], "stderr": "case\r\n", "exit": 0,
        "expect_files": {"out": "123"}, "absent_files": ["other"],
        "expect_requests": ["PUT /old", {"path": "/new", "body": "sent"}],
    });
    case.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let manifest = json!({
        "abi": "lowered-hfir-abi/v1", "env": {"WHO": "all"}, "files": {"in": "1"},
        "serve": {"/old": {"status": 307, "headers": {"Location": "{{server}}/new"}}, "/new": "3"},
        "cases": [case],
    });
    let files = [("suite/a.howl", FIXTURE), ("suite/all.json", &manifest.to_string())];
    Project::with(&files).run("parity suite")
}

#[test]
fn every_input_reaches_the_program() {
    with_fields(json!({})).prints("PASS the case\n1 passed, 0 failed, 0 skipped\n");
    with_fields(json!({"fixture": "suite/a.howl"})).exits(0);
}

#[test]
fn every_expectation_can_fail() {
    for (fields, complaint) in [
        (json!({"stdout_keys": ["a"]}), "stdout differs"),
        (json!({"stderr": "all"}), "stderr differs"),
        (json!({"exit": 1}), "exit code 1 was expected"),
        (json!({"expect": "IO_ERROR"}), "IO_ERROR was expected"),
        (json!({"deny_all": true}), "capability denied"),
        (json!({"forbid": "a,b"}), "stdout holds the forbidden text"),
        (json!({"expect_files": {"out": "12"}}), "the file out differs"),
        (json!({"expect_files": ["other"]}), "other is missing"),
        (json!({"absent_files": "./out"}), "out exists"),
        (json!({"expect_requests": 0}), "requests seen: 2"),
        (json!({"expect_requests": ["GET /old", "/new"]}), "PUT /old \"sent\""),
        (json!({"fixture": "b.howl"}), "cases[0].fixture: no file b.howl"),
    ] {
        with_fields(fields).exits(1).says(complaint).says("--case 'the case' suite/all.json");
    }
}

#[test]
fn a_refused_field_is_named() {
    for (fields, complaint) in [
        (json!({"stdot": ""}), "cases[0].stdot: unknown field"),
        (json!({"targets": ["wasm"]}), "cases[0].targets[0]: unknown variant `wasm`"),
        (json!({"files": {"../up": ""}}), "cases[0].files: `../up` is not a path inside"),
        (json!({"env": 3}), "cases[0].env:"),
        (json!({"serve": {"old": ""}}), "cases[0].serve: expected \"/path\""),
    ] {
        with_fields(fields).exits(1).complains("manifest suite/all.json").complains(complaint);
    }
}

#[test]
fn another_abi_is_refused() {
    let project = Project::with(&[("m.json", r#"{"abi": "v2", "cases": []}"#)]);
    project.run("parity m.json").exits(1).complains(r#"abi: expected "lowered-hfir-abi/v1""#);
}
