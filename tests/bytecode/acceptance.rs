//! The verifier's bounds and its caution about calls refuse nothing that the compiler makes.

use crate::support::Project;

fn repeated(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

#[track_caller]
fn prints(forms: &str, stdout: &str) {
    let source = format!("(cli_app (let (n (list_len (cli_args)))) {forms})");
    let project = Project::with(&[("a.howl", &source)]);
    project.run("build a.howl").prints("");
    project.run("run a.hfbc").prints(stdout);
}

#[test]
fn loops_nested_deeply() {
    let opening = repeated(300, |i| format!("(for i{i} (range 1) (let (s{i} (str n i{i}))) "));
    let closing = repeated(300, |i| format!("(set n (+ n (str_len s{}) -1)))", 299 - i));
    prints(&format!("{opening}{closing} (print (> n 299))"), "true\n");
}

#[test]
fn many_registers_in_a_protected_region_and_many_branches_after_it() {
    let items = repeated(3000, |i| format!("(str (// {i} (+ n 1))) "));
    let branches = repeated(3000, |i| format!("(when (= n {i}) (set n (+ n (str_len (str n)))))"));
    let guarded =
        format!("(try_let (all (list {items})) (catch e (print e)) (print (list_len all)))");
    prints(&format!("{guarded} {branches} (print n)"), "3000\n3000\n");
}

#[test]
fn a_function_that_only_a_page_could_call_with_itself() {
    let source = "(web_app (defun apply (action) (action 1)) (apply (lambda (n) (print n))))";
    Project::with(&[("a.howl", source)]).run("run --target bytecode a.howl").prints("1\n");
}
