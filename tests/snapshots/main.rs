//! What each stage makes of a few small programs, with the source above the result.
//! `INSTA_UPDATE=always cargo test --test snapshots` rewrites the files in `expected/`.

#[path = "../support/mod.rs"]
pub mod support;

use support::Project;

const PROGRAMS: [(&str, &str); 4] = [
    ("closure", include_str!("programs/closure.howl")),
    ("guard", include_str!("programs/guard.howl")),
    ("loop", include_str!("programs/loop.howl")),
    ("structs", include_str!("programs/structs.howl")),
];

fn snapshot(stage: &str, show: impl Fn(&Project) -> String) {
    for (name, source) in PROGRAMS {
        let result = show(&Project::with(&[("main.howl", source)]));
        let text = format!("{source}\n----- {stage} -----\n\n{}", result.trim());
        insta::with_settings!({
            snapshot_path => "expected",
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(format!("{name}_{stage}"), text);
        });
    }
}

fn inspected(stage: &str, options: &str) {
    let line = format!("inspect main.howl {options}");
    snapshot(stage, |project| project.run(&line).exits(0).stdout.clone());
}

/// The part of the file between the two marks, which leaves out the runtime.
fn generated(target: &str, file: &str, [opening, closing]: [&str; 2]) {
    snapshot(target, |project| {
        project.run(&format!("build main.howl --target {target} -o out")).prints("");
        let text = String::from_utf8(project.read(&format!("out/{file}"))).unwrap();
        text.split_once(opening).unwrap().1.split_once(closing).unwrap().0.to_owned()
    });
}

#[test]
fn unoptimised_hfir() {
    inspected("unoptimised", "--hfir --unoptimised");
}

#[test]
fn optimised_hfir() {
    inspected("optimised", "--hfir");
}

#[test]
fn ownership() {
    inspected("ownership", "--ownership");
}

#[test]
fn bytecode() {
    inspected("bytecode", "--bytecode");
}

#[test]
fn go() {
    generated("go", "main.go", ["howlMain)\n}\n", "//line runtime.go:1"]);
}

#[test]
fn javascript() {
    generated("js", "app.js", ["from the runtime.\n{\n", "// The code passes an index"]);
}
