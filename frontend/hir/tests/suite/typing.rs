//! What local facts prove, what they leave to run time, and where ints are widened.

use crate::support::{accepts, forms, rejects};
use howlframe_hir::{Cast, ExpressionKind};

const UNKNOWN: &str = "(defun unknown () 1)";

/// The proven and the hinted type of the last form.
fn types(text: &str) -> String {
    let outcome = forms(&format!("{UNKNOWN} {text}"));
    let last = outcome.last_form();
    format!("{} / {}", last.proven.kinds, last.hinted.kinds)
}

#[test]
fn facts_come_from_literals_operators_and_the_library() {
    assert_eq!(types("(+ 1 2)"), "int / int");
    assert_eq!(types("(* 1 2 0.5)"), "float / float");
    assert_eq!(types("(- (unknown) 1)"), "number / number");
    assert_eq!(types("(+ (unknown) \"s\")"), "string / string");
    assert_eq!(types("(// 7.5 2)"), "int / int");
    assert_eq!(types("(str_trim 1)"), "string / string");
    assert_eq!(types("(map_list x (list) x)"), "list / list");
    assert_eq!(types("(const A (- 1)) (let (a A) (inc a) (do a))"), "int / int");
    assert_eq!(types("(struct P (x float)) (let (p (new P 1)) p.x)"), "float / float");
}

#[test]
fn facts_stop_at_conditionals_collections_assignments_and_unhinted_functions() {
    for text in [
        "(if true 1 2)",
        "(cond (else 1))",
        "(list_get (list 1) 0)",
        "(let (a 1) (lambda () (set a 2)) a)",
        "(unknown)",
        "(reduce total 0 x (list) 1)",
    ] {
        assert_eq!(types(text), "any / any", "{text}");
    }
}

#[test]
fn a_hint_is_never_proof() {
    assert_eq!(types("(defun f () int (unknown)) (f)"), "any / int");
    assert_eq!(types("(defun f () int (unknown)) (+ (f) 1)"), "number / int");
    assert_eq!(types("(let (a (unknown)) (type_hint a \"string\") a)"), "any / string");
    assert_eq!(types("(defun f () void 1) (f)"), "nil / nil");
}

#[test]
fn what_facts_prove_wrong_is_rejected() {
    rejects(
        "TYPE_ERROR",
        &[
            ("(map_keys (list))", "map_keys target must be dict, got list"),
            ("(when false (str_len 1))", "str_len expected string, got int"),
            ("(+ 1 2 \"a\")", "got int and string"),
            ("(< \"a\" 1.5)", "got string and float"),
            ("(* \"a\")", "* expected number"),
            ("(max 1 2 true)", "max expected"),
            ("(cli_args \"0\")", "cli_args expected int"),
            ("(merge (dict) (list))", "merge expected dict, got list"),
            ("(list_concat (list) 1)", "list_concat expected list or array, got int"),
            ("(select (list) \"a\" (dict))", "select expected string key, got dict"),
            ("(put (dict) \"a\" (list) 1)", "put expected string key, got list"),
            ("(put (dict) \"a\" \"b\" (list) 1)", "put expected string key, got list"),
            ("(get 5 0)", "get expected list, array or dict, got int"),
            ("(get (list) \"a\")", "get expected int index, got string"),
            ("(get (dict) \"a\" (list))", "get expected string key, got list"),
            ("(sort_by x (list) (dict))", "sort_by expected"),
            ("(max_by x (list) true)", "max_by expected"),
            ("(abs nil)", "abs expected number, got nil"),
            ("(and true 1)", "expected bool"),
            ("(while nil)", "expected bool"),
            ("(assert 1 \"why\")", "expected bool"),
            ("(filter x (list) 1)", "expected bool"),
            ("(for x \"abc\")", "for expected"),
            ("(for x (range \"3\"))", "range expected int"),
            ("(let ((a b) 1) (list a b))", "let expected list or array"),
            ("(dict ((list) 1))", "string key"),
            ("(count_by x (list) (list))", "string key"),
            ("(let (f 1) (f))", "expected function"),
            ("(let (s \"a\") (inc s))", "got string and int"),
            ("(let (n 1) n.x)", "field x"),
            ("(.keys (list))", "[core/mir_call/method_unsupported] list has no method .keys"),
            ("(.nothing 1)", "[core/mir_call/method_unsupported]"),
            ("(.get (array) \"0\")", "[core/array/index_type]"),
            ("(.has (dict) 1)", "[core/map/key_type]"),
            ("(.charAt \"a\" \"0\")", ".charAt expected int"),
        ],
    );
}

#[test]
fn hints_and_fields_are_facts() {
    rejects(
        "TYPE_ERROR",
        &[
            ("(defun f ((n int)) (str_len n))", "got int"),
            ("(defun f () int \"a\")", "return int"),
            ("(defun f () (when true (return \"a\")) (type_hint return int))", "return int"),
            ("(f \"a\") (defun f (n) (type_hints (n int)) n)", "for `n`"),
            ("(let (f (lambda ((n int)) n)) (f \"a\"))", "for `n`"),
            ("(let (a 1) (type_hint a string) a)", "hinted string"),
            ("(struct P (x int)) (new P nil)", "P.x expected int, got nil"),
            ("(struct P (x int)) (defun f ((p P?)) (set p.x \"a\"))", "P.x expected int"),
            ("(struct P (size int)) (defun f ((p P)) p.sise)", "did you mean `size`"),
            ("(struct P) (struct Q) (defun f ((p P)) p) (f (new Q))", "expected P for `p`, got Q"),
        ],
    );
}

#[test]
fn what_facts_do_not_prove_wrong_is_accepted() {
    accepts(&[
        "(defun f ((n int) (x float)) (list n x)) (f 1.5 1) (f nil nil) (f (raise 1) (exit 1))",
        "(defun f ((n int)) (set n \"a\") (str_len n))",
        "(defun f () int (if true \"a\" \"b\"))",
        "(defun f () void (return 1) 2)",
        "(defun f ((a \"[]int\") (b Nothing)) (list (str_len a) (str_len b)))",
        "(struct T) (defun f ((a T)) (type_param T) a) (f 1)",
        "(type_param T) (struct Box (item T) (other \"[]int\")) (new Box 1 2)",
        "(struct P (x int?)) (new P nil) (new P 2.0)",
        "(for i (range 3) (str_len i))",
        "(/ 1 0) (+ 9223372036854775807 1) (= 1 \"1\")",
        "(let (a 1) (append a 1))",
        "(+ 1 (return) \"a\")",
        "(defun regex_match (a b) (list a b)) (regex_match \"(\" 1)",
    ]);
}

#[test]
fn a_known_callee_has_its_arguments_counted() {
    rejects(
        "ARITY_ERROR",
        &[
            ("(+)", "at least 1 argument,"),
            ("(< 1 2 3)", "2 arguments, got 3"),
            ("(str_slice \"a\")", "2 to 3 arguments"),
            ("(fetch \"u\")", "2 to 4 arguments"),
            ("(for x (range))", "1 to 3 arguments"),
            ("(rec a)", "pairs"),
            ("(map_list x (list))", "3 arguments"),
            ("(.push (array))", ".push expected 2"),
            ("(defun f () 1) (.f)", "at least 1"),
            ("(struct P (x int)) (new P)", "new P expected 1"),
            ("(new Array 1)", "new Array expected 0"),
            ("((lambda (a) a))", "lambda expected 1"),
            ("(defun f (a) a) (let (g (do f)) (g))", "f expected 1"),
        ],
    );
}

/// The source of each operand that is widened.
fn widened(text: &str) -> Vec<String> {
    let outcome = forms(&format!("{UNKNOWN} (struct P (x float?) (n int)) {text}"));
    let mut found = Vec::new();
    for function in outcome.program().functions.values() {
        function.body.walk(&mut |node| {
            if matches!(node.kind, ExpressionKind::Cast(Cast::Widen, _)) {
                found.push(outcome.text(node.span).to_owned());
            }
        });
    }
    found
}

#[test]
fn a_proven_int_is_widened_where_it_meets_a_float() {
    assert_eq!(widened("(+ 1 0.5 2)"), ["1", "2"]);
    assert_eq!(widened("(* (unknown) 0.5 2)"), ["2"]);
    assert_eq!(widened("(/ 9 (+ 1 1)) (sqrt 4)"), ["9", "(+ 1 1)", "4"]);
    assert_eq!(widened("(let (p (new P 1 2)) (set p.x 3) (set p.n 4))"), ["1", "3"]);
}

#[test]
fn nothing_is_widened_where_that_could_change_a_result() {
    for text in [
        "(+ 1 2 0.5)",
        "(< 1 0.5) (= 1 1.0)",
        "(+ 1 (unknown))",
        "(defun f ((x float) (n int)) (list (+ x 1) (+ n 0.5))) (f 1 2)",
        "(defun f ((p P)) (set p.x 1))",
    ] {
        assert_eq!(widened(text), [""; 0], "{text}");
    }
}
