//! Each command with HFIR JSON as its input or its product.

use crate::documents::{TOUR, TOUR_OUTPUT, lowered, outcome, run};
use crate::support::{Project, TARGETS, finish};

/// Written by the first release that had the format. It is never written again.
const VERSION_1: (&str, &str) = ("tour.hfir.json", include_str!("version_1.hfir.json"));

#[test]
fn a_stored_file_of_version_1_runs_on_every_host() {
    let project = Project::with(&[VERSION_1]);
    for target in TARGETS {
        project.run(&format!("run --target {target} tour.hfir.json")).prints(TOUR_OUTPUT);
        let piped = project.howlframe(&format!("run --target {target} -")).stdin_bytes(VERSION_1.1);
        finish(piped).prints(TOUR_OUTPUT);
    }
}

#[test]
fn the_example_in_the_manual_runs() {
    let example = include_str!("../../docs/hfir.md").split("```json").nth(1).unwrap();
    let document = serde_json::from_str(example.split("```").next().unwrap()).unwrap();
    run("run", &document).prints("1\n2\n3\n");
}

#[test]
fn every_host_stops_at_the_step_where_the_source_does() {
    let project = Project::with(&TOUR);
    project.run("build tour.howl --target hfir").prints("");
    let on_the_vm = (1..=11).map(|steps| ("bytecode", steps));
    for (target, steps) in on_the_vm.chain(TARGETS.map(|target| (target, 7))) {
        let source = project.run(&format!("run --max-instructions {steps} tour.howl"));
        let line = format!("run --target {target} --max-instructions {steps} tour.hfir.json");
        source.complains("LIMIT_EXCEEDED");
        assert_eq!(outcome(&project.run(&line)), outcome(&source), "{line}");
    }
}

#[test]
fn a_long_form_costs_no_more_steps_than_in_source() {
    let items = "(+ ONE 1) ".repeat(2100);
    let source = format!(
        "(cli_app (const ONE (- 2 1)) (const TWOS (list {items})) \
         (for turn (range 1) (print (list_len TWOS))))"
    );
    run("run --max-instructions 1", &lowered(&[("a.howl", &source)])).prints("2100\n");
}

#[test]
fn the_same_source_gives_the_same_bytes_with_every_kind_of_call() {
    let project = Project::with(&TOUR);
    project.run("build tour.howl --target hfir").prints("");
    project.run("build tour.howl --target hfir -o again.json").prints("");
    let text = String::from_utf8(project.read("tour.hfir.json")).unwrap();
    assert_eq!(text.as_bytes(), project.read("again.json"));
    for kind in ["global", "extern", "module", "method", "constructor", "closure"] {
        assert!(text.contains(&format!(r#""op": "call", "kind": "{kind}""#)), "{kind}");
    }
}

#[test]
fn json_is_checked_and_built_like_source() {
    let project = Project::with(&[VERSION_1]);
    project.run("check tour.hfir.json").prints("OK: tour.hfir.json\n");
    project.run("build tour.hfir.json").prints("");
    project.run("run tour.hfbc").prints(TOUR_OUTPUT);
    project.run("build tour.hfir.json --target hfir -o copy.json").prints("");
    project.run("run copy.json").prints(TOUR_OUTPUT);
    project.run("inspect tour.hfir.json --hfir").exits(0).says("function norm");
    for line in ["inspect tour.hfir.json --hir", "test tour.hfir.json"] {
        project.run(line).exits(2).complains("needs the source file");
    }
}

#[test]
fn effects_are_found_again_at_their_places() {
    let document = lowered(&[("a.howl", "(cli_app\n  (env \"WHO\")\n  (exec \"true\"))")]);
    run("inspect --caps", &document).exits(0).says("environment:read=WHO");
    run("run", &document).exits(1).complains("CAPABILITY_DENIED").complains("at a.howl:2:3");
    let refused = run("check --target wasm", &document);
    refused.exits(1).complains("HFIR_TARGET_INFEASIBLE").complains("at a.howl:3:3");
}

#[test]
fn a_web_app_stays_one() {
    let document = lowered(&[("page.howl", r#"(web_app (print "page"))"#)]);
    let project = Project::with(&[("page.hfir.json", &document.to_string())]);
    project.run("build page.hfir.json").prints("");
    assert!(project.path("page-js/app.js").is_file());
}

#[test]
fn blocks_may_come_in_any_order() {
    let mut document = lowered(&TOUR);
    let mut random = fastrand::Rng::with_seed(1);
    for function in document["functions"].as_array_mut().unwrap() {
        random.shuffle(function["blocks"].as_array_mut().unwrap());
    }
    for target in TARGETS {
        run(&format!("run --target {target}"), &document).prints(TOUR_OUTPUT);
    }
}
