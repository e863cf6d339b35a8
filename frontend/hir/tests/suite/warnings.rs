//! Each rule of the warning engine, where it speaks and where it keeps quiet.

use crate::support::{Outcome, file, forms};
use howlframe_syntax::Severity;

/// The source that each warning of the rule points at.
fn warned(outcome: &Outcome, rule: &'static str) -> Vec<String> {
    assert!(outcome.checked.program.is_some(), "{}", outcome.rendered());
    let diagnostics = outcome.checked.diagnostics.iter();
    let warnings = diagnostics.filter(|diagnostic| diagnostic.severity == Severity::Warning(rule));
    warnings.map(|warning| outcome.text(warning.span.unwrap()).to_owned()).collect()
}

#[track_caller]
fn assert_rule(rule: &'static str, programs: &[(&str, &[&str])]) {
    for (text, expected) in programs {
        assert_eq!(warned(&forms(text), rule), *expected, "{text}");
    }
}

#[test]
fn unused_names() {
    assert_rule(
        "unused-name",
        &[
            ("(let (a 1 b 2 _c 3) (set a b))", &["a"]),
            ("(const A 1) (const B A) (defun f () (f))", &["B", "f"]),
            ("(defun f (ignored) 1) (test \"t\" (f 1))", &[]),
            ("(let (a 1) (lambda () a)) (for i (range 3)) (try_let (x 1) (catch e))", &[]),
        ],
    );
    let unused = |text| warned(&file(text), "unused-name");
    assert_eq!(unused("(module (defun f () 1) (export (defun g () 1)))"), ["f"]);
    assert!(unused("(module (defun for_include () 1))").is_empty());
    assert!(unused("(web_app (defun on_click () 1))").is_empty());
}

#[test]
fn unreachable_code() {
    assert_rule(
        "unreachable-code",
        &[
            ("(exit 0) (print 1) (print 2)", &["(print 1)"]),
            ("(while true (if (blank 1) (break) (continue)) (print 1))", &["(print 1)"]),
            ("(match 1 (_ 2) (3 4))", &["(3 4)"]),
            ("(when true (return)) (try_let (x (raise 1)) (catch e)) (print 1)", &[]),
            ("(assert false) (return) (defun f () 1)", &[]),
            ("(all x (list) (return)) (match 1 (2 3) ((or 4 _) 5))", &[]),
        ],
    );
}

#[test]
fn constant_comparisons() {
    assert_rule(
        "constant-comparison",
        &[
            (
                "(= (read_line) 1) (!= (list) (array))",
                &["(= (read_line) 1)", "(!= (list) (array))"],
            ),
            ("(defun f ((n int)) (list (= n \"1\") (= n nil) (= n 1.0)))", &["(= n \"1\")"]),
            (
                "(defun f (a) (list (< a a) (<= a a) (= a 1) (> 1 2) (< 1 2)))",
                &["(< a a)", "(> 1 2)"],
            ),
        ],
    );
}

#[test]
fn lost_appends() {
    assert_rule(
        "lost-append",
        &[
            ("(defun f (xs) (print xs) (append xs (list_len xs)))", &["(append xs (list_len xs))"]),
            ("(defun f (xs) (for x (list) (append xs x)))", &["(append xs x)"]),
            ("(defun f (xs) (append xs 1) xs)", &[]),
            ("(defun f (xs) (while (< (list_len xs) 3) (append xs 1)))", &[]),
            ("(defun f ((xs array)) (append xs 1))", &[]),
            ("(defun f (xs) (let (read (lambda () xs)) (append xs 1) read))", &[]),
        ],
    );
}

#[test]
fn hints_for_nothing() {
    assert_rule("unused-hint", &[("(defun f (n) (type_hints (n int) (m int)) n)", &["m"])]);
}
