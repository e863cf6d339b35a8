//! Which thing a name means.

use crate::support::{accepts, file, forms, rejects};
use howlframe_hir::{Callee, ExpressionKind, FunctionKind, Root, library_signatures};

/// What the last form calls.
fn callee(text: &str) -> String {
    let outcome = forms(text);
    match &outcome.last_form().kind {
        ExpressionKind::Primitive { operation, .. } => format!("primitive {}", operation.name()),
        ExpressionKind::Call { callee: Callee::Value(_), .. } => "value".to_owned(),
        ExpressionKind::Call { callee: Callee::Item(id) | Callee::Method(id), .. } => {
            let function = &outcome.program().functions[*id];
            format!("{} {}", if function.library { "library" } else { "defun" }, function.name)
        }
        other => panic!("{other:?} is not a call"),
    }
}

#[test]
fn a_head_is_a_form_then_a_defun_then_the_library_then_a_variable() {
    assert_eq!(callee("(defun not (x) x) (not true)"), "primitive not");
    assert_eq!(callee("(defun abs (x) x) (abs 1)"), "defun abs");
    assert_eq!(callee("(defun filter (f xs) xs) (filter 1 2)"), "defun filter");
    assert_eq!(callee("(let (abs (lambda (x) x))) (abs 1)"), "library abs");
    assert_eq!(callee("(let (f (lambda (x) x))) (f 1)"), "value");
}

#[test]
fn call_prefers_a_variable_to_the_library() {
    assert_eq!(callee("(let (abs (lambda (x) x))) (call abs 1)"), "value");
    assert_eq!(callee("(call abs 1)"), "library abs");
    assert_eq!(callee("(call + 1 2)"), "primitive add");
    assert_eq!(callee("(defun f () 1) (let (f 5)) (call f)"), "defun f");
    rejects("NAME_ERROR", &[("(defun f () 1) (let (f 5) (set f 6) (call f))", "both")]);
}

#[test]
fn a_built_in_method_comes_before_a_defun() {
    assert_eq!(callee("(defun size (x) x) (.size (list))"), "primitive method_size");
    assert_eq!(callee("(defun shout (x) x) (.shout 1)"), "defun shout");
    assert_eq!(callee("(.substr \"ab\" 0 1)"), "library method_substring");
}

#[test]
fn the_words_of_declarations_are_not_reserved() {
    assert_eq!(callee("(defun test (x) x) (test \"a\")"), "defun test");
    assert_eq!(callee("(defun trace (x) x) (trace 1)"), "defun trace");
    assert_eq!(callee("(defun intent (x) x) (intent 1)"), "defun intent");
    let outcome = forms(
        "(let (test (lambda (s) true) defun 1 include \"a.howl\")
           (print (test \"a\") (lambda (const a b) (list const a b))))
         (let (test true) (cond (test \"yes\")) (dict (test \"value\")))",
    );
    assert!(outcome.program().tests.is_empty() && outcome.program().constants.is_empty());
}

#[test]
fn a_defun_hides_nothing_inside_the_library() {
    let outcome = forms("(defun fail_value () 1) (fail_value) (to_base 1 2)");
    let functions = outcome.program().functions.values();
    let named: Vec<_> = functions.filter(|function| function.name == "fail_value").collect();
    assert_eq!(named.iter().map(|function| function.library).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn only_what_is_reached_of_the_library_joins_the_program() {
    assert_eq!(forms("(print (str 1 2))").program().functions.len(), 1);
    assert_eq!(forms("(print (blank 1) (blank 2))").program().functions.len(), 2);
}

#[test]
fn the_library_lists_its_exports() {
    let signatures = library_signatures();
    let find = |name| signatures.iter().find(|signature| signature.name == name);
    assert_eq!(find("str_slice").unwrap().parameters, "text from [to]");
    assert_eq!(find("merge").unwrap().result.to_string(), "dict");
    assert!(find("method_push").is_none());
}

#[test]
fn a_lambda_captures_what_the_lambdas_inside_it_use() {
    let outcome = forms("(let (a 1 b 2) (lambda (c) (lambda () (set a c))) b)");
    let program = outcome.program();
    let lambdas =
        program.functions.values().filter(|function| function.kind == FunctionKind::Lambda);
    let captures: Vec<Vec<_>> = lambdas
        .map(|lambda| lambda.captures.iter().map(|&id| &program.variables[id].name).collect())
        .collect();
    assert_eq!(captures, [vec!["a"], vec!["a", "c"]]);
    let flags: Vec<_> = program.variables.values().map(|it| (it.captured, it.reassigned)).collect();
    assert_eq!(flags, [(true, true), (false, false), (true, false)]);
}

#[test]
fn a_name_ends_with_its_scope() {
    rejects(
        "UNDEFINED_VARIABLE",
        &[
            ("(let (a 1) a) a", "`a`"),
            ("(do (let (a 1))) a", "`a`"),
            ("(if true (let (a 1))) a", "`a`"),
            ("(let (a a) 1)", "`a`"),
            ("(let (f (lambda () (f))) f)", "`f`"),
            ("(try_let (x 1) (catch e x))", "`x`"),
            ("(try_let (x 1) (catch e) e)", "`e`"),
            ("(reduce total 0 x total 1)", "`total`"),
            ("(let (a 1) (test \"t\" a))", "`a`"),
            ("(set a 1)", "`a`"),
        ],
    );
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    rejects(
        "UNDEFINED_VARIABLE",
        &[
            ("(let (total 1) totl)", "did you mean `total`"),
            ("(print True)", "did you mean `true`"),
            ("(whlie true)", "did you mean `while`"),
            ("(pad_lft 1 2)", "did you mean `pad_left`"),
            ("(struct P (x flaot))", "did you mean `float`"),
            ("(%arguments)", "unknown function"),
            ("(method_pop (array))", "unknown function"),
            ("(print abs)", "unknown variable"),
        ],
    );
}

#[test]
fn a_declared_name_is_neither_declared_again_nor_assigned() {
    rejects(
        "NAME_ERROR",
        &[
            ("(const A 1) (defun A () 1)", "twice"),
            ("(defun f (a a) a)", "twice"),
            ("(struct P (x int) (x int))", "twice"),
            ("(const A 1) (inc A)", "cannot be assigned"),
            ("(const A (list)) (append A 1)", "cannot be assigned"),
            ("(defun f () 1) (set f 1)", "cannot be assigned"),
            ("(const A B) (const B 1)", "no value yet"),
        ],
    );
    accepts(&["(const A 1) (let (A 2) (set A 3))", "(lambda (_ _) 1)"]);
}

#[test]
fn a_module_root_has_its_tests_and_nothing_to_run() {
    let outcome = file("(module (intent \"x\") (defun f () 1) (test \"one\" (assert (= (f) 1))))");
    let program = outcome.program();
    assert_eq!((program.root, program.tests[0].title.as_str()), (Root::Module, "one"));
    assert!(matches!(program.functions[program.main].body.kind, ExpressionKind::Literal(_)));
}
