//! Documents that give no program.

use crate::documents::*;
use crate::support::Project;
use serde_json::{Value, json};

/// Every effect that needs a grant, a branch and both loops. It is never run.
const EFFECTS: &str = r#"(cli_app
  (let (name (env "NAME")))
  (for path (list_dir name)
    (if (file_exists path) (write_file path (read_file name)) (mkdir name)))
  (while (file_exists name)
    (append_file name (exec name "x"))
    (remove_file name))
  (print (fetch name "GET") (http_request name "GET")))"#;

#[track_caller]
fn assert_refused(document: &Value, why: &str) {
    run("check", document).exits(1).complains("error[HFIR_INVALID]").complains(why);
}

/// Each way of having one operand or edge of the node missing, extra or of the wrong type.
fn damaged(node: &Value) -> Vec<Value> {
    let mut variants = Vec::new();
    let mut vary = |change: &dyn Fn(&mut Value)| {
        variants.push(node.clone());
        change(variants.last_mut().unwrap());
    };
    vary(&|node| node["operands"]["extra"] = json!({"int": "1"}));
    vary(&|node| node["edges"]["extra"] = json!({"to": "block1"}));
    for part in ["operands", "edges"] {
        for (role, given) in node[part].as_object().into_iter().flatten() {
            vary(&|node| _ = node[part].as_object_mut().unwrap().remove(role));
            vary(&|node| node[part][role] = json!({"float": 0.5}));
            if part == "edges" {
                vary(&|node| node[part][role]["to"] = json!("nowhere"));
                let more = given["arguments"].as_array().into_iter().flatten().cloned();
                let more: Value = more.chain([json!({"int": "1"})]).collect();
                vary(&|node| node[part][role]["arguments"] = more.clone());
            }
            if given["arguments"].is_array() {
                vary(&|node| node[part][role]["arguments"] = json!([]));
                vary(&|node| node[part][role]["arguments"][0] = json!({"float": 0.5}));
            }
        }
    }
    variants
}

#[test]
fn a_missing_extra_or_ill_typed_operand_or_edge_yields_no_program() {
    let document = lowered(&[("a.howl", EFFECTS)]);
    let mut targets = ["go", "js", "native", "hfir"].iter().cycle();
    let mut nodes = pointers(&document, "");
    nodes.retain(|at| {
        let node = document.pointer(at).unwrap();
        node["kind"] == "extern" || node["op"] == "branch" || node["op"] == "jump"
    });
    assert!(nodes.len() > 15);
    for at in nodes {
        for variant in damaged(document.pointer(&at).unwrap()) {
            let mut document = document.clone();
            *document.pointer_mut(&at).unwrap() = variant;
            let project = Project::with(&[("a.json", &document.to_string())]);
            project.run("build a.json").exits(1).complains("error[HFIR_BYTECODE_UNSUPPORTED]");
            let other = project.run(&format!("build a.json --target {}", targets.next().unwrap()));
            other.exits(1).complains("error[HFIR_INVALID]");
            assert_eq!(project.list("."), ["a.json"]);
        }
    }
}

#[test]
fn a_refusal_names_its_place_and_its_role() {
    let read = json!({"op": "call", "kind": "extern", "target": "read_file", "operands": {"path": {"int": "1"}}});
    let document = with_instructions(json!([read]));
    let why = "a.hfir.json: function `main`: block `entry`: instruction 1, `read_file`: \
               operand `path`: expected string, got int";
    run("run", &document).exits(1).complains("HFIR_BYTECODE_UNSUPPORTED").complains(why);
    run("run --target interpreter", &document).exits(1).complains("HFIR_INVALID").complains(why);
}

#[test]
fn what_is_not_version_1_is_said_to_be_so() {
    let mut later = with_instructions(json!([{"novelty": 1}]));
    later["abi"] = json!("lowered-hfir-abi/v2");
    assert_refused(&later, r#"its `abi` must be "lowered-hfir-abi/v1""#);
    let project = Project::with(&[("cut.json", r#"{"abi": "#)]);
    project.run("run cut.json").exits(1).complains("HFIR_INVALID").complains("not JSON");
}

#[test]
fn what_the_compiler_derives_or_the_optimiser_writes_is_not_in_the_format() {
    for op in ["small_add", "int_array_get", "step", "admit_collection", "check_depth", "env"] {
        assert_refused(&with_instructions(json!([{"op": op}])), "no such operation");
    }
    assert_refused(&with_instructions(json!([{"op": "\u{1b}[2J"}])), r"`\u{1b}[2J`");
}

#[test]
fn a_graph_must_be_reducible_and_define_what_it_uses() {
    let test = json!({"result": "c", "op": "is_nil", "operands": {"value": {"nil": null}}});
    let entry = json!({"id": "entry", "instructions": [test], "terminator": branch("c", "a", "b")});
    let tangle =
        json!([entry, {"id": "a", "terminator": jump("b")}, {"id": "b", "terminator": jump("a")}]);
    assert_refused(&with_blocks(tangle), "irreducible");

    let list = json!({"result": "l", "op": "list", "operands": {"values": []}});
    let partial = json!([
        entry,
        {"id": "a", "instructions": [list], "terminator": jump("b")},
        {"id": "b", "instructions": [print(json!("l"))], "terminator": returns()},
    ]);
    assert_refused(&with_blocks(partial), "`l` is not defined on every path");
}

#[test]
fn what_hosts_assume_of_an_instruction_is_required() {
    let text = json!({"string": "x"});
    let class = json!({"string": "TYPE_ERROR"});
    for (instruction, why) in [
        (json!({"op": "fail", "operands": {"class": text, "message": text}}), "class of error"),
        (
            json!({"result": "r", "op": "fail", "operands": {"class": class, "message": text}}),
            "no `result`",
        ),
        (json!({"op": "dict", "operands": {"entries": [text]}}), "has no value"),
        (json!({"op": "dict", "operands": {"entries": [{"int": "1"}, text]}}), "expected string"),
        (json!({"op": "has_kind", "operands": {"value": text, "kinds": {"int": "-1"}}}), "kinds"),
        (json!({"op": "cast", "type": "never", "operands": {"value": text}}), "not the type"),
        (json!({"op": "turn", "at": [0, 0, 1]}), "from 1 to"),
        (json!({"op": "caught_error"}), "out of place"),
        (call("main"), "`main` cannot be called"),
    ] {
        assert_refused(&with_instructions(json!([instruction])), why);
    }
}

#[test]
fn a_global_is_written_once_before_anything_can_read_it() {
    let write = json!({"op": "write_global", "target": "g", "operands": {"value": {"int": "1"}}});
    let read = json!({"op": "read_global", "target": "g"});
    for (main, other, why) in [
        (json!([read, write]), json!([]), "too late"),
        (json!([call("other"), write]), json!([read]), "too late"),
        (json!([write, write]), json!([]), "out of turn"),
        (json!([write]), json!([write]), "only `main`"),
    ] {
        let mut document = with_instructions(main);
        document["globals"] = json!([{"id": "g", "name": "G"}]);
        add_function(&mut document, "other", other);
        assert_refused(&document, why);
    }
}

#[test]
fn a_server_starts_once_and_under_its_own_root() {
    let captures = json!({"captures": []});
    let task = json!({"result": "f", "op": "make_closure", "target": "idle", "operands": captures});
    let operands = json!({"port": {"int": "0"}, "serialized": {"bool": false}, "dispatch": "f"});
    let start = json!({"op": "call", "kind": "extern", "target": "http_server_start", "operands": operands});
    let mut document = with_instructions(json!([call("serve"), call("serve")]));
    add_function(&mut document, "serve", json!([task, start]));
    add_function(&mut document, "idle", json!([]));
    assert_refused(&document, "needs the root `http_server`");
    document["root"] = json!("http_server");
    assert_refused(&document, "more than once");
}

#[test]
fn nesting_is_limited_but_not_below_what_source_can_have() {
    let (open, close) = ("(while (blank (read_line)) (print 1) ".repeat(499), ")".repeat(499));
    run("check", &lowered(&[("a.howl", &format!("(cli_app {open}{close})"))])).exits(0);

    let test = json!({"result": "c", "op": "is_nil", "operands": {"value": {"nil": null}}});
    let mut blocks =
        vec![json!({"id": "entry", "instructions": [test], "terminator": jump("in0")})];
    for level in 0..600 {
        let [head, tail] = ["in", "out"].map(|part| format!("{part}{level}"));
        let inner = if level == 599 { tail.clone() } else { format!("in{}", level + 1) };
        let outer = if level == 0 { "end".to_owned() } else { format!("out{}", level - 1) };
        blocks.push(json!({"id": head, "terminator": jump(&inner)}));
        blocks.push(json!({"id": tail, "terminator": branch("c", &head, &outer)}));
    }
    blocks.push(json!({"id": "end", "terminator": returns()}));
    run("check", &with_blocks(blocks.into())).exits(1).complains("error[LIMIT_EXCEEDED]");
}
