//! Grants, limits and the standard streams, tried on every host through the real command.

mod denials;
mod grants;
mod limits;
mod servers;
mod streams;
#[allow(dead_code, reason = "the tests of the commands use the rest")]
#[path = "../support/mod.rs"]
mod support;
mod tasks;

use support::{Finished, TARGETS};

/// What the four hosts give, which must be the same but for the callers that two of them list.
#[track_caller]
fn agreed(run: impl Fn(&str) -> Finished) -> Finished {
    let [reference, others @ ..] = TARGETS.map(|target| {
        let mut finished = run(target);
        let lines = finished.stderr.split_inclusive('\n');
        finished.stderr = lines.filter(|line| !line.starts_with("  called from ")).collect();
        finished
    });
    for (other, target) in others.iter().zip(&TARGETS[1..]) {
        assert_eq!(
            (other.code, &other.stdout, &other.stderr),
            (reference.code, &reference.stdout, &reference.stderr),
            "{target} differs from {}",
            TARGETS[0]
        );
    }
    reference
}
