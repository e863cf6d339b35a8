//! Many programs as one, so that a single `go build` and a single start of Node serve them all.

use super::generate::Program;
use std::fmt::Write;

/// What a batch prints when it comes to its last program.
const LAST: &str = "-- last program --";

/// Each program becomes a function whose error is printed, but for the last, which stands at the
/// root. So a batch of one is just that program, and errors that nothing catches are tried too.
pub fn source(programs: &[Program]) -> String {
    let (last, others) = programs.split_last().expect("a batch is not empty");
    let mut text = "(cli_app\n".to_owned();
    for Program { number, declarations, body } in others {
        _ = writeln!(text, "{declarations}\n(defun program{number} ()\n {body}\n nil)");
    }
    if !others.is_empty() {
        let functions: String = others.iter().map(|it| format!(" program{}", it.number)).collect();
        _ = writeln!(text, "(for program (list{functions})");
        _ = writeln!(text, " (try_let (done (program)) (catch error (print \"ended:\" error))))");
        _ = writeln!(text, "(print \"{LAST}\")");
    }
    text + &format!("{}\n {})\n", last.declarations, last.body)
}

/// Whether every program had its turn. One that meets a limit ends the whole batch.
pub fn is_complete(programs: &[Program], stdout: &[u8]) -> bool {
    programs.len() == 1 || stdout.rsplit(|&byte| byte == b'\n').any(|line| line == LAST.as_bytes())
}
