//! Documents that are accepted although they leave out a limit or claim what is not so.

use crate::documents::*;
use crate::support::TARGETS;
use serde_json::{Value, json};

/// Asserts that all hosts do the same, and gives their stdout and stderr.
#[track_caller]
fn on_every_host(options: &str, document: &Value) -> String {
    let runs = TARGETS.map(|target| run(&format!("run --target {target} {options}"), document));
    runs.iter().for_each(|other| assert_eq!(outcome(other), outcome(&runs[0])));
    format!("{}{}", runs[0].stdout, runs[0].stderr)
}

#[test]
fn false_claims_become_errors_that_all_hosts_share() {
    let unknown =
        json!({"result": "v", "op": "json_parse", "operands": {"text": {"string": "1.5"}}});
    let cast =
        |ty: &str| json!({"result": ty, "op": "cast", "type": ty, "operands": {"value": "v"}});
    let closure = json!({"result": "f", "op": "make_closure", "target": "idle", "operands": {"captures": []}});
    let list =
        |id: &str, items: Value| json!({"result": id, "op": "list", "operands": {"values": items}});
    let lists = [list("none", json!([])), list("one", json!(["v"]))];
    let op = |op: &str, operands: Value| json!({"op": op, "operands": operands});
    let mut call_value = op("call", json!({"callee": "f", "arguments": ["v"]}));
    call_value["kind"] = json!("closure");
    let attempts = [
        (cast("int"), "TYPE_ERROR: cast expected int, got float"),
        (cast("struct:s"), "TYPE_ERROR: cast expected func"),
        (call_value, "ARITY_ERROR: function expected 0 arguments, got 1"),
        (op("int_increment", json!({"value": {"int": i64::MAX.to_string()}})), "overflow"),
        (op("float_fixed", json!({"value": {"float": 1.0}, "places": {"int": "101"}})), "0 to 20"),
        (op("json_encode", json!({"value": "v", "indent": {"int": "-1"}})), "from 0 to 10"),
        (op("string_character", json!({"text": {"string": "é"}, "index": {"int": "1"}})), "index"),
        (op("sort_by_keys", json!({"items": "none", "keys": "one"})), "a key for each item"),
        (json!({"op": "turn"}), "RUNTIME_ERROR: unreachable code was reached"),
    ];

    let start = json!([unknown, closure, lists[0], lists[1]]);
    let mut blocks =
        vec![json!({"id": "entry", "instructions": start, "terminator": jump("guard0")})];
    for (index, (attempt, _)) in attempts.iter().enumerate() {
        let [guard, body, handler, error] =
            ["guard", "body", "handler", "error"].map(|part| format!("{part}{index}"));
        let edges = json!({"body": {"to": body}, "handler": {"to": handler}});
        let report = json!([{"result": error, "op": "caught_error"}, print(json!(error))]);
        blocks.extend([
            json!({"id": guard, "terminator": {"op": "guard", "edges": edges}}),
            json!({"id": body, "instructions": [attempt], "terminator": {"op": "unreachable"}}),
            json!({"id": handler, "instructions": report, "terminator": jump(&format!("guard{}", index + 1))}),
        ]);
    }
    blocks.push(json!({"id": format!("guard{}", attempts.len()), "terminator": returns()}));
    let mut document = with_blocks(blocks.into());
    document["structs"] = json!([{"id": "s", "name": "func", "fields": []}]);
    add_function(&mut document, "idle", json!([]));

    let output = on_every_host("", &document);
    assert_eq!(output.lines().count(), attempts.len(), "{output}");
    for (line, (_, expected)) in output.lines().zip(attempts) {
        assert!(line.contains(expected), "{line}");
    }
}

#[test]
fn names_and_texts_stay_text() {
    let odd = "*/ \"`${x}\\\n\u{1}0\u{2}\u{2028}</script>😀";
    let build = json!({
        "result": "r", "name": odd, "op": "call", "kind": "constructor", "target": "s",
        "operands": {"fields": [{"string": odd}, {"float": -0.0}]},
    });
    let mut document = with_instructions(json!([build, print(json!("r")), call(odd)]));
    let fields = json!([{"name": odd, "type": "string"}, {"name": "", "type": "float"}]);
    document["structs"] = json!([{"id": "s", "name": odd, "fields": fields}]);
    document["files"] = json!([odd]);
    let class = json!({"string": "VALUE_ERROR"});
    let fail = json!({"op": "fail", "operands": {"class": class, "message": {"string": odd}}});
    add_function(&mut document, odd, json!([fail]));
    assert!(on_every_host("", &document).ends_with(&format!("]: {odd}\n  at {odd}:1:1\n")));
}

#[test]
fn no_loop_or_tree_of_calls_is_free_of_steps() {
    let spin = json!([{"id": "entry", "terminator": jump("spin")}, {"id": "spin", "terminator": jump("spin")}]);
    assert!(
        on_every_host("--max-instructions 100", &with_blocks(spin)).contains("--max-instructions")
    );

    let mut tree = with_instructions(json!([call("f0")]));
    for level in 0..60 {
        let next = call(&format!("f{}", level + 1));
        add_function(&mut tree, &format!("f{level}"), json!([next, next]));
    }
    add_function(&mut tree, "f60", json!([]));
    run("run --max-instructions 100", &tree).exits(1).complains("--max-instructions");
}

#[test]
fn a_recursion_in_library_code_meets_both_limits() {
    let mut document = with_instructions(json!([call("again")]));
    add_function(&mut document, "again", json!([call("again")]));
    run("run --max-instructions 100", &document).exits(1).complains("--max-instructions");
    assert!(on_every_host("", &document).contains("depth"));
}

#[test]
fn only_the_real_library_may_use_collections_under_no_collections() {
    let source = r#"(cli_app (print (regex_replace "a" "banana" "o")))"#;
    let mut document = lowered(&[("a.howl", source)]);
    run("run --no-collections", &document).prints("bonono\n");
    let text = document.to_string().replace(r#"{"string":"$"}"#, r#"{"string":"%"}"#);
    let altered: Value = serde_json::from_str(&text).unwrap();
    run("run", &altered).prints("bonono\n");
    run("run --no-collections", &altered).exits(1).complains("[boxes/array_unavailable]");

    document = with_instructions(json!([call("regex_replace")]));
    add_function(
        &mut document,
        "regex_replace",
        json!([{"op": "dict", "operands": {"entries": []}}]),
    );
    run("run --no-collections", &document).exits(1).complains("[boxes/map_unavailable]");
}
