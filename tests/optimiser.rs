//! What the optimiser proves of programs without hints. `tests/cases/optimiser` shows that it keeps
//! their meaning.

#[allow(dead_code, reason = "other suites use the rest")]
mod support;

use support::Project;

fn optimised(forms: &str) -> String {
    let source = format!("(cli_app (let (n (list_len (cli_args)))) {forms})");
    Project::with(&[("p.howl", &source)]).run("inspect p.howl --hfir").exits(0).stdout.clone()
}

#[track_caller]
fn assert_holds(forms: &str, present: &[&str], absent: &[&str]) {
    let text = optimised(forms);
    present.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
    absent.iter().for_each(|part| assert!(!text.contains(part), "{part:?} in:\n{text}"));
}

#[test]
fn a_function_is_specialised_for_each_type_of_argument() {
    let forms = "(defun twice (x) (+ x x)) (print (twice n) (twice (/ n 2)) (twice (str n)))";
    assert_holds(forms, &["-> int", "-> float", "-> string"], &[" add("]);
}

#[test]
fn instances_that_come_out_the_same_are_one_function() {
    let text = optimised("(defun first (a) (.get a 0)) (print (first (list n)) (first (list 2)))");
    assert_eq!(text.matches("function first").count(), 1, "{text}");
}

#[test]
fn a_shared_helper_keeps_arrays_of_different_items_apart() {
    let forms = "(defun swap (a) (let (x (.get a 0))) (.set a 0 (.get a 1)) (.set a 1 x))
                 (swap (array 1 n)) (swap (array 0.5 1.5))";
    assert_holds(forms, &["int_array_get", "float_array_set"], &[" array_get"]);
}

#[test]
fn a_store_of_another_kind_through_an_alias_unpacks_the_array() {
    let forms = r#"(let (a (array 1 2) d (rec items a))) (.push d.items "x") (print (.get a n))"#;
    assert_holds(forms, &[" array_get"], &["int_array_get", "array_pack"]);
}

#[test]
fn a_miss_does_not_box_the_arithmetic_on_a_hit() {
    let forms = r#"(let (d (dict ("k" n)))) (print (* 2 (map_get d "k")))"#;
    assert_holds(forms, &["expect_int", "int_multiply"], &[" multiply("]);
}

#[test]
fn a_sum_that_starts_at_an_int_is_a_float_in_its_loop() {
    let forms = "(let (sum 0)) (for i (range n) (set sum (+ sum (/ i 2)))) (print sum)";
    assert_holds(forms, &["float_add", "number_of"], &["expect_float"]);
}

#[test]
fn only_the_ints_that_can_overflow_keep_their_check() {
    let forms = "(let (total 1)) (for i (range n) (set total (* total (+ i 1)))) (print total)";
    assert_holds(forms, &["small_add", "int_multiply"], &["int_add"]);
}
