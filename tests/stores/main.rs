//! `file://` stores between processes and hosts, and across failures.

mod crashes;
mod files;
mod locks;
#[allow(dead_code, reason = "the tests of the commands use the rest")]
#[path = "../support/mod.rs"]
mod support;

use support::{Finished, HOWLFRAME, Project, finish};

const WRITER: &str = "database,filesystem:read=db.json,filesystem:write=db.json";
const READER: &str = "database,filesystem:read=db.json";

fn project() -> Project {
    Project::with(&[("client.howl", include_str!("client.howl"))])
}

fn client(project: &Project, target: &str, grants: &str, arguments: &str) -> duct::Expression {
    let line = format!("run --target {target} --allow-caps {grants} client.howl {arguments}");
    project.howlframe(&line)
}

/// Runs a shell script in which `howl` is the client, with the grants to write.
fn script(project: &Project, target: &str, text: &str) -> Finished {
    let run = format!("\"$0\" run --target {target} --allow-caps {WRITER} $OPTIONS client.howl");
    let script = format!("howl() {{ {run} \"$@\"; }}; {text}");
    finish(project.command("/bin/sh", ["-c", &script, HOWLFRAME]))
}

#[track_caller]
fn assert_closed(project: &Project) {
    assert_eq!(project.list("."), ["client.howl", "db.json"]);
}
