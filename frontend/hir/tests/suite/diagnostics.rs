//! Malformed and refused forms, and diagnostics as a user sees them.

use crate::support::{file, rejects};

#[test]
fn a_malformed_form_is_a_parse_error() {
    let malformed = "(let (a) a); (let ((a 1)) a); (let (a.b 1)); (let (nil 1)); \
        (set 1 2); (inc a.b); \
        (if true); (when); (cond 1); (cond (else 1) (true 2)); (match); (match 1 ()); \
        (match 1 ((or) 2)); (while); (for (a b) (list)); (while true (break 1)); (and); (not 1 2); \
        (lambda x x); (lambda ((a int 1)) a); (call); (return 1 2); (try_let (x 1) x); (raise); \
        (assert); (new); (defun f); (defun f (1) 1) (f); (struct P (x)) (new P); (const A); \
        (use \"a.howl\"); (export 1); (test untitled); (defun f () (test \"t\")); (type_hint x); \
        (dict 1); (append (list) 1); (map_list 1 (list) 2)";
    let programs: Vec<_> = malformed.split("; ").map(|text| (text, "malformed")).collect();
    rejects("PARSE_ERROR", &programs);
    rejects(
        "PARSE_ERROR",
        &[
            ("()", "not a form"),
            ("(print .size)", "not at the head"),
            ("(while (do (break) true))", "outside any loop"),
            ("(map_list x (list) (continue))", "outside any loop"),
            ("(const A (dict))", "a constant is built from"),
            ("(defun list () 1) (const A (list))", "a constant is built from"),
            ("(const A (return 1))", "a constant is built from"),
        ],
    );
    file("(print 1)").assert_error("PARSE_ERROR", "not a root form");
}

#[test]
fn a_refused_form_is_named_and_not_looked_into() {
    rejects("HFIR_TARGET_INFEASIBLE", &[("(schema users (column id))", "`schema`")]);
    file("(wasm_app)").assert_error("HFIR_TARGET_INFEASIBLE", "`wasm_app`");
}

#[test]
fn a_literal_pattern_is_checked_for_every_regex_function() {
    rejects(
        "INVALID_REGEX",
        &[("(regex_find \"(\" \"\")", ""), ("(regex_split \"a**\" \"\")", "")],
    );
}

fn shown(text: &str) -> String {
    format!("{text}\n\n{}", file(text).rendered())
}

#[test]
fn errors_of_every_pass_come_together_in_source_order() {
    insta::assert_snapshot!(shown(
        r#"(cli_app
  (struct Point (x int) (y int))
  (defun area (width height) (* width hieght))
  (let (count "3" origin (new Point 0 0))
    (print (+ count 1) origin.z)
    (print (area 2) 12px "a\qb")
    (if (str_len count) (set area 1))
    (str_repeat "-" count)
    (for (i 3) (print i)))
  (defun area () 0))"#
    ));
}

#[test]
fn an_unclosed_parenthesis_is_shown_where_it_opened() {
    insta::assert_snapshot!(shown(
        "(cli_app\n  (defun f (x)\n    (print (+ x 1))\n  (print (f 1))\n  (print \"done\"))"
    ));
}

#[test]
fn characters_of_other_languages_are_named() {
    insta::assert_snapshot!(shown("(cli_app\n  (print [1, “名前”] \u{200B}))"));
}

#[test]
fn warnings_name_their_rule() {
    insta::assert_snapshot!(shown(
        r#"(cli_app
  (defun collect (items) (append items 1))
  (let (spare 1)
    (when (= (read_line) 0)
      (exit 1)
      (collect (list)))))"#
    ));
}
