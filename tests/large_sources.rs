//! Source just inside the language's limits runs on all four hosts.

#[allow(dead_code, reason = "other suites use the rest")]
mod support;

use support::Project;

fn agrees(forms: &str, expected: &str) {
    let hide = r#"(defun hide (v) (map_get (dict ("v" v)) "v"))"#;
    let source = format!("(cli_app {hide}\n{forms})\n;> {expected}\n");
    Project::with(&[("large.howl", &source)]).run("parity --require-all large.howl").exits(0);
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn five_thousand_nested_lets() {
    let lets = lines(5000, |index| format!("(let (v{} (+ v{index} 1))", index + 1));
    agrees(
        &format!("(let (v0 (list_len (cli_args))) {lets}(print v5000){}", ")".repeat(5001)),
        "5000",
    );
}

#[test]
fn a_cond_of_five_thousand_arms() {
    let arms = lines(5000, |index| format!("((= x {index}) {})", index * 2));
    agrees(
        &format!("(defun pick (x) (cond {arms})) (print (pick 4999) (pick (hide 7)))"),
        "9998 14",
    );
}

#[test]
fn a_long_cond_whose_tests_hold_statements() {
    let test = |index| format!("(or (= x {index}) (let (y (hide x)) (= y -{index})))");
    let arms = lines(2500, |index| format!("({} {index})", test(index)));
    agrees(&format!("(defun pick (x) (cond {arms})) (print (pick (hide -2499)))"), "2499");
}

#[test]
fn five_hundred_nested_branches() {
    let branches = lines(500, |index| format!("(if (> x {index}) (do (inc n)"));
    let closing = r#") (print "never"))"#.repeat(500);
    agrees(&format!("(let (x (hide 1000) n 0)) {branches}{closing} (print n)"), "500");
}

#[test]
fn a_hundred_thousand_constants() {
    let items = lines(100_000, |index| match index % 4 {
        0 => index.to_string(),
        1 => format!("\"é\\\"{index}\""),
        2 => "2.0".into(),
        _ => r#"(dict ("k" (list nil true)))"#.into(),
    });
    let shown = "(print (list_len items) (list_slice items -4) (type_of (.get items 2)))";
    agrees(
        &format!("(let (items (list {items}))) {shown}"),
        "100000 [99996 é\"99997 2 map[k:[nil true]]] float",
    );
}

#[test]
fn long_forms_of_computed_items_keep_their_order_and_their_variables() {
    let items = lines(2100, |index| match index {
        1000 => "(do (set base 10) 0)".into(),
        _ => "(+ base (next))".into(),
    });
    let entries = lines(1100, |index| format!("((+ base {index}) (next))"));
    let forms = format!(
        "(let (base 1 calls 0 next (lambda () (inc calls) calls)))
         (let (items (array {items}) entries (dict {entries})))
         (print (.get items 999) (.get items 2099) (type_of items) (map_len entries) (map_get entries 1109))"
    );
    agrees(&forms, "1001 2109 array 1100 3199");
}
