//! Generates `docs/hfir.schema.json` from the document's types and the vocabulary.

use crate::ABI;
use crate::document::{Document, Ending};
use crate::vocabulary::{ENTRIES, Entry};
use serde_json::{Map, Value, json};
use std::{env, fs};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/hfir.schema.json");

/// Requires the object at `key` to have just these roles. With none, it may be left out.
fn with_roles(schema: &mut Value, key: &str, roles: &[&str], variadic: bool) {
    let shape = |index: usize| match key {
        "edges" => json!(true),
        _ if variadic && index == roles.len() - 1 => json!({"type": "array"}),
        _ => json!({"type": ["string", "object"]}),
    };
    let shapes: Map<_, _> =
        roles.iter().enumerate().map(|(index, &role)| (role.to_owned(), shape(index))).collect();
    schema["properties"][key] =
        json!({"properties": shapes, "required": roles, "additionalProperties": false});
    with_key(schema, key, !roles.is_empty());
}

fn with_key(schema: &mut Value, key: &str, is_required: bool) {
    schema["required"].as_array_mut().unwrap().extend(is_required.then(|| key.into()));
}

fn instruction(entry: &Entry) -> Value {
    let mut schema = json!({"properties": {"op": {"const": entry.op}}, "required": []});
    for (key, is_wanted) in entry.attributes().into_iter().chain([("kind", entry.kind.is_some())]) {
        with_key(&mut schema, key, is_wanted);
        schema["properties"][key] = match (key, is_wanted, entry.external) {
            ("kind", true, _) => json!({"const": entry.kind}),
            ("target", _, Some(name)) => json!({"const": name}),
            _ => json!(is_wanted),
        };
    }
    with_roles(&mut schema, "operands", &entry.roles, entry.variadic);
    schema
}

fn terminator(ending: Ending) -> Value {
    let mut schema = json!({"properties": {"op": {"const": ending}}, "required": []});
    let [operands, edges] = ending.roles();
    with_roles(&mut schema, "operands", operands, false);
    with_roles(&mut schema, "edges", edges, false);
    schema
}

#[test]
fn the_published_schema_is_that_of_the_format() {
    use Ending::*;
    let mut schema = schemars::schema_for!(Document).to_value();
    schema["title"] = ABI.into();
    schema["properties"]["abi"] = json!({"const": ABI});
    schema["$defs"]["Instruction"]["anyOf"] = ENTRIES.iter().map(instruction).collect();
    schema["$defs"]["Terminator"]["anyOf"] =
        json!([Jump, Branch, Guard, Leave, Return, Unreachable].map(terminator));
    let generated = crate::layout::to_bytes(&schema);
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PATH, &generated).unwrap();
    }
    assert!(fs::read(PATH).unwrap() == generated, "run this test again with UPDATE_DOCS=1");
}
