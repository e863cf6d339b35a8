//! Making documents, and finding their parts.

use crate::support::{Finished, Project};
use serde_json::{Value, json};

/// Uses every construct and every kind of call.
pub const TOUR: [(&str, &str); 2] =
    [("tour.howl", include_str!("tour.howl")), ("shapes.howl", include_str!("shapes.howl"))];
pub const TOUR_OUTPUT: &str = "norm 25\nmoved 3\ntotal 6\ncaught DIVISION_BY_ZERO\na-b é 2.50\n";

/// The document of the first file.
pub fn lowered(files: &[(&str, &str)]) -> Value {
    let project = Project::with(files);
    project.run(&format!("build {} --target hfir -o out.json", files[0].0)).prints("");
    serde_json::from_slice(&project.read("out.json")).unwrap()
}

/// A document whose `main` has these blocks, and starts at `entry`.
pub fn with_blocks(blocks: Value) -> Value {
    json!({
        "abi": howlframe_interchange::ABI, "root": "cli_app", "main": "main", "files": ["a.howl"],
        "functions": [
            {"id": "main", "name": "main", "at": [0, 1, 1], "entry": "entry", "blocks": blocks},
        ],
    })
}

pub fn with_instructions(instructions: Value) -> Value {
    with_blocks(json!([{"id": "entry", "instructions": instructions, "terminator": returns()}]))
}

pub fn returns() -> Value {
    json!({"op": "return", "operands": {"value": {"nil": null}}})
}

pub fn jump(to: &str) -> Value {
    json!({"op": "jump", "edges": {"next": {"to": to}}})
}

pub fn branch(condition: &str, yes: &str, no: &str) -> Value {
    let edges = json!({"then": {"to": yes}, "else": {"to": no}});
    json!({"op": "branch", "operands": {"condition": condition}, "edges": edges})
}

pub fn print(value: Value) -> Value {
    json!({"op": "call", "kind": "extern", "target": "print", "operands": {"values": [value]}})
}

/// A library function of one block.
pub fn add_function(document: &mut Value, id: &str, instructions: Value) {
    let blocks = json!([{"id": "entry", "instructions": instructions, "terminator": returns()}]);
    let function = json!({"id": id, "name": id, "entry": "entry", "blocks": blocks});
    document["functions"].as_array_mut().unwrap().push(function);
}

pub fn call(id: &str) -> Value {
    json!({"op": "call", "kind": "global", "target": id, "operands": {"arguments": []}})
}

/// The JSON pointer of the value, and of everything inside it.
pub fn pointers(value: &Value, own: &str) -> Vec<String> {
    let children: Vec<(String, _)> = match value {
        Value::Array(items) => {
            items.iter().zip(0..).map(|(it, at)| (format!("{at}"), it)).collect()
        }
        Value::Object(entries) => entries.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => Vec::new(),
    };
    let inner = children.iter().flat_map(|(key, child)| pointers(child, &format!("{own}/{key}")));
    [own.to_owned()].into_iter().chain(inner).collect()
}

/// Runs `howlframe LINE a.hfir.json` in a fresh folder.
pub fn run(line: &str, document: &Value) -> Finished {
    Project::with(&[("a.hfir.json", &document.to_string())]).run(&format!("{line} a.hfir.json"))
}

/// What a user can tell two runs apart by. Only some hosts say where a call came from.
pub fn outcome(run: &Finished) -> (Option<i32>, &str, &str) {
    (run.code, &run.stdout, run.stderr.split("  called from").next().unwrap())
}
