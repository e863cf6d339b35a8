//! Every case does the same from its HFIR JSON as from its source.

use crate::support::{Finished, Project, finish};
use serde_json::Value;
use std::path::Path;
use std::{fs, thread};
use walkdir::WalkDir;

#[test]
fn the_cases_run_alike_from_json() {
    compare_all("tests/cases");
}

/// Without the grants of their manifest, so those with an effect end at its denial.
#[test]
fn the_abi_fixtures_run_alike_from_json() {
    compare_all("tests/conformance/abi_v1");
}

/// This is where effects are granted and servers get their requests.
#[test]
fn the_manifests_are_met_from_json() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    for path in ["conformance/lowered_hfir_abi_v1.json", "cases/servers/requests.json"] {
        let (path, project) = (tests.join(path), Project::with(&[]));
        let mut manifest: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        for case in manifest["cases"].as_array_mut().unwrap() {
            let fixture = case["fixture"].as_str().unwrap();
            let source = path.with_file_name(fixture);
            let json = format!("{fixture}.json");
            project
                .run(&format!("build --target hfir '{}' -o {json}", source.display()))
                .prints("");
            case["fixture"] = json.into();
        }
        project.write("manifest.json", manifest.to_string());
        project
            .run("parity --targets bytecode manifest.json")
            .exits(0)
            .says(" 0 failed, 0 skipped");
    }
}

fn compare_all(folder: &str) {
    let files = WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let files = files.into_iter().map(|entry| entry.unwrap().into_path());
    let programs: Vec<_> =
        files.filter(|it| it.extension().is_some_and(|it| it == "howl")).collect();
    assert!(!programs.is_empty());
    let share = programs.len().div_ceil(thread::available_parallelism().unwrap().get());
    thread::scope(|scope| {
        for part in programs.chunks(share) {
            scope.spawn(|| part.iter().for_each(|program| compare(program)));
        }
    });
}

fn compare(program: &Path) {
    let text = String::from_utf8_lossy(&fs::read(program).unwrap()).into_owned();
    let stated = |key: &'static str| {
        text.lines().filter_map(move |line| {
            let value = line.split_once(";! ")?.1.strip_prefix(key)?.strip_prefix(':')?;
            Some(value.strip_prefix(' ').unwrap_or(value))
        })
    };
    let stdin: String = stated("stdin").flat_map(|line| [line, "\n"]).collect();
    let run = |options: &[&str], file: &Path, stdin: &[u8]| {
        let mut line = vec!["run".to_owned()];
        // A server that may listen never ends.
        let grants = stated("allow").filter(|_| !text.contains("(http_server"));
        line.extend(grants.map(|grant| format!("--allow-caps={grant}")));
        line.extend(stated("max-instructions").map(|most| format!("--max-instructions={most}")));
        line.extend(options.iter().map(|&option| option.to_owned()));
        line.push(file.display().to_string());
        line.extend(stated("args").flat_map(str::split_whitespace).map(str::to_owned));
        let project = Project::with(&[]);
        let command = project.command(crate::support::HOWLFRAME, line).stdin_bytes(stdin);
        let variables = stated("env").flat_map(|it| it.split_once('='));
        finish(variables.fold(command, |command, (name, value)| command.env(name, value)))
    };
    let assert_same = |how: &str, json: &Finished, source: &Finished| {
        let [json, source] = [json, source].map(|it| (it.code, &it.stdout, &it.stderr));
        assert_eq!(json, source, "{} {how}", program.display());
    };

    let project = Project::with(&[]);
    let build = project.run(&format!("build --target hfir -o a.hfir.json '{}'", program.display()));
    if build.code != Some(0) {
        return assert_same("refused", &build, &run(&[], program, b""));
    }
    let (file, stdin) = (project.path("a.hfir.json"), stdin.as_bytes());
    assert_same("from a file", &run(&[], &file, stdin), &run(&[], program, stdin));
    // How many steps a task spends while another waits for a child is a matter of timing.
    if text.contains("(spawn ") && text.contains("(exec ") {
        return;
    }
    // A small budget shows that steps fall in the same places, and keeps long cases short.
    for options in
        [&["--max-instructions=23"][..], &["--no-collections", "--max-instructions=5000"]]
    {
        let json = match stdin.is_empty() {
            true => run(options, Path::new("-"), &project.read("a.hfir.json")),
            false => run(options, &file, stdin),
        };
        assert_same(options[0], &json, &run(options, program, stdin));
    }
}
