//! The plain nodes that each form becomes, and the spans that they keep.

use crate::support::forms;
use howlframe_hir::ExpressionKind;

/// The source, and its HIR without the library's functions.
fn shown(text: &str) -> String {
    let hir = forms(text).program().to_string();
    let own: Vec<_> = hir.split("\n\n").filter(|part| !part.starts_with("library")).collect();
    format!("{text}\n\n{}", own.join("\n\n"))
}

macro_rules! snapshots {
    ($($name:ident: $text:literal,)*) => {$(
        #[test]
        fn $name() {
            insta::assert_snapshot!(shown($text));
        }
    )*};
}

snapshots! {
    nested_lets: "(defun f (a) (let (b a) (let (c b) (let (d c)) (+ b c d))))",
    taking_apart: "(let ((x y) (list 1 2)) (print y x))",
    assignments: "(let (n 0.5 xs (list)) (inc n) (append xs (- n)))",
    conditionals: "(defun f (c) (unless c 1) (cond ((!= c 1) 2) (c) (else 3)))",
    patterns: "(defun f (v) (match v ((or 1 (or 2 3)) \"few\") (_ \"many\")))",
    early_wildcard: "(defun f (v) (match v (else 1) (2 3)))",
    failures: "(defun f (c) (assert c (list)) (raise \"no\"))",
    void_function: "(defun f (c) void (when c (return 1)) 2)",
    filled_arguments: "(pad_left 1 2) (merge (rec a 1)) (range 3) (cli_args) (fetch \"u\" \"GET\")",
    text_and_extremes: "(defun f (a) (str \"a=\" a 1) (max a 2 3))",
    inline_form_in_a_loop: "(while true (any x (range 3) (if (= x 1) (break) false)))",
    structs: "(struct P (x float) (next P?)) (let (p (parse_json P \"{}\")) (set p.next.x 1))",
    closures: "(const STEP 2) (defun f ((n int)) (lambda () (+ n STEP))) (test \"runs\" ((f 1)))",
}

#[test]
fn a_node_that_can_fail_has_the_span_of_its_form() {
    let outcome = forms("(defun f (xs) (append xs (min_by x xs (/ 1 x.n))) (print (!= xs 1)))");
    let mut spans = Vec::new();
    outcome.program().functions.values().last().unwrap().body.walk(&mut |node| match node.kind {
        ExpressionKind::Primitive { operation, .. } if operation.can_fail() => {
            spans.push((operation.name(), outcome.text(node.span)));
        }
        ExpressionKind::GetField { .. } => spans.push(("field", outcome.text(node.span))),
        _ => {}
    });
    let min_by = "(min_by x xs (/ 1 x.n))";
    let expected = [
        ("divide", "(/ 1 x.n)"),
        ("field", "x.n"),
        ("less", min_by),
        ("compare_keys", min_by),
        ("fail", min_by),
        ("append", "(append xs (min_by x xs (/ 1 x.n)))"),
        ("print", "(print (!= xs 1))"),
        ("equal", "(!= xs 1)"),
    ];
    assert_eq!(spans, expected);
}
