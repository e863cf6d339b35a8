//! Source just inside the limits checks, and source past them is refused.

use crate::support::forms;

/// Runs with a stack like the one that the driver gives the frontend.
fn on_large_stack(test: fn()) {
    std::thread::Builder::new().stack_size(256 << 20).spawn(test).unwrap().join().unwrap();
}

fn nest(open: &str, depth: usize) -> String {
    format!("{}true{}", open.repeat(depth), ")".repeat(depth))
}

#[test]
fn control_nests_500_deep() {
    on_large_stack(|| {
        for open in [
            "(if true ",
            "(while true ",
            "(lambda () ",
            "(try_let (x 1) (catch e) ",
            "(any x (list) ",
        ] {
            assert_eq!(forms(&nest(open, 500)).errors(), []);
            forms(&nest(open, 501)).assert_error("LIMIT_EXCEEDED", "500");
        }
    });
}

#[test]
fn parentheses_nest_10000_deep() {
    on_large_stack(|| {
        assert_eq!(forms(&nest("(not ", 9_999)).errors(), []);
        forms(&nest("(not ", 10_000)).assert_error("LIMIT_EXCEEDED", "10000");
        let path = format!("(let (d (dict)) d{})", ".a".repeat(10_001));
        forms(&path).assert_error("LIMIT_EXCEEDED", "10000");
    });
}

#[test]
fn long_forms_check() {
    on_large_stack(|| {
        for text in [
            format!("(let (a 0)) {}", nest("(let (a (+ a 1)) ", 5_000)),
            format!("(cond {})", "((blank 1) 2) ".repeat(5_000)),
            format!("(list {})", "1 ".repeat(100_000)),
            format!("(max {})", "1 ".repeat(20_000)),
        ] {
            assert_eq!(forms(&text).errors(), []);
        }
    });
}

#[test]
fn every_one_of_thousands_of_errors_is_reported() {
    let text: String = (0..3_000).map(|n| format!("(let (known{n} unknown{n})) ")).collect();
    assert_eq!(forms(&text).errors().len(), 3_000);
}
