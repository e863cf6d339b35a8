//! Replays a shell session: commands after `$ `, each followed by what it prints.

use crate::support::{HOWLFRAME, Project, finish};
use std::env;
use std::path::Path;

/// Each command has a shell of its own, in the project's folder. `…` stands for any text.
pub fn replay(transcript: &str, project: &Project) {
    let folder = Path::new(HOWLFRAME).parent().unwrap().display();
    let path = format!("{folder}:{}", env::var("PATH").unwrap());
    for step in format!("\n{}", transcript.trim_end()).split("\n$ ").skip(1) {
        let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
        let script = format!("exec 2>&1\n{command}");
        let run = finish(project.command("sh", ["-c", &script]).env("PATH", &path));
        let pattern = regex::escape(expected).replace('…', "(?s:.*)");
        let is_as_shown = regex::Regex::new(&format!("^{pattern}\n?$")).unwrap();
        assert!(is_as_shown.is_match(&run.stdout), "$ {command}\n{}", run.stdout);
        if !expected.contains("error") && !expected.contains("FAIL") {
            run.exits(0);
        }
    }
}
