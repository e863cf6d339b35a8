//! Executables for other systems, and for other levels of this processor.

use crate::HELLO;
use crate::support::Project;

/// Windows lacks the most. `.ci/run` vets the runtime for the other systems.
#[test]
fn a_program_with_every_effect_cross_compiles() {
    let project = Project::with(&[("all.howl", include_str!("every_effect.howl"))]);
    project.run("build all.howl --target native --os windows --arch amd64").prints("");
    assert!(project.read("all.exe").starts_with(b"MZ"));
}

#[test]
fn a_platform_that_cannot_be_built_for_is_refused() {
    let project = Project::with(&[HELLO]);
    project.run("build hello.howl --target native --os beos").exits(2).complains("dist list");
    project.run("build hello.howl --os linux").exits(2).complains("--target native");
}

#[cfg(target_arch = "x86_64")]
mod feature_levels {
    use super::*;
    use crate::support::finish;

    const FLOAT_CASES: [&str; 5] = [
        "core/arithmetic",
        "language/floor_division",
        "optimiser/mixed_numbers",
        "values/float_edges",
        "values/float_rounding",
    ];

    #[test]
    fn the_level_reaches_go_and_the_cache_keeps_levels_apart() {
        let project = Project::with(&[HELLO]);
        for level in ["v1", "v3"] {
            let build = project.howlframe("build hello.howl --target native");
            finish(build.env("GOAMD64", level)).prints("");
            let facts = finish(project.command("go", ["version", "-m", "hello"]));
            facts.exits(0).says(&format!("GOAMD64={level}"));
        }
    }

    /// At this level Go fuses a product with a sum wherever it is allowed to.
    #[test]
    fn floats_agree_at_v3() {
        if !(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")) {
            return eprintln!("this processor cannot run GOAMD64=v3");
        }
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");
        let cases = FLOAT_CASES.map(|case| format!("'{folder}/{case}.howl'")).join(" ");
        let project = Project::with(&[]);
        let parity = project.howlframe(&format!("parity --targets bytecode,go {cases}"));
        finish(parity.env("GOAMD64", "v3")).exits(0).says("5 passed, 0 failed, 0 skipped");
    }
}
