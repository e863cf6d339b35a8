//! Nothing outlives the last use of it.

use crate::support::Project;
use crate::{confined, in_child, lower, lower_text, run, sources};
use howlframe_bytecode::compile;
use howlframe_runtime::heap;
use std::collections::BTreeSet;
use std::fs;

/// The smaller budgets stop most programs somewhere in the middle.
const BUDGETS: [u64; 3] = [3, 40, 20_000];

#[test]
fn no_object_is_live_when_a_program_has_ended() {
    in_child(&Project::with(&[]), || {
        let mut ends = BTreeSet::new();
        for path in sources() {
            let source = fs::read(&path).unwrap();
            let Some(lowered) = lower(&source, path.parent().unwrap()) else { continue };
            for form in [howlframe_hfir::optimise(lowered.clone()), lowered] {
                let program = compile(&form).unwrap_or_else(|why| panic!("{path:?}: {why:?}"));
                for steps in BUDGETS {
                    let end = run(&program, confined(steps));
                    heap::collect();
                    assert_eq!(heap::live_bytes(), 0, "{path:?} after {end}");
                    ends.extend(end.split(':').next().map(str::to_owned));
                }
            }
        }
        for end in ["ok", "exit", "TYPE_ERROR", "CAPABILITY_DENIED", "LIMIT_EXCEEDED"] {
            assert!(ends.contains(end), "no program ended in {end}");
        }
    });
}

#[test]
fn an_error_lets_go_of_all_that_it_leaves_behind() {
    // One array fits the limit, and two do not.
    let failures = [
        "(let (held (big)) (print (/ 1 zero) (list_len held)))",
        "(pair (big) (/ 1 zero))",
        "(fails (big) zero)",
        "(let (held (big)) (print (fails zero zero) (list_len held)))",
        "(let (held (big)) ((lambda () (fails held zero))))",
        "(for item (big) (/ 1 zero))",
        "(try_let (inner (fails (big) zero)) (catch again (fails (big) zero)) inner)",
    ];
    in_child(&Project::with(&[]), || {
        for failure in failures {
            let lowered = lower_text(&format!(
                "(cli_app
                  (defun big () (array_fill 150000 \"item\"))
                  (defun pair (left right) (list left right))
                  (defun fails (held zero) (pair (/ 1 zero) held))
                  (let (zero (list_len (cli_args))))
                  (try_let (result {failure})
                    (catch error (print (list_len (big))))
                    (exit 3)))"
            ));
            for form in [howlframe_hfir::optimise(lowered.clone()), lowered] {
                assert_eq!(run(&compile(&form).unwrap(), confined(1000)), "ok", "{failure}");
            }
        }
    });
}
