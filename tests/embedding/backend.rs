//! A backend from outside the workspace: it draws the program's calls for Graphviz.

use howlframe::hfir::{InstructionKind, Verified};
use howlframe::{Backend, Options, OutputFile, Program, Refusal, Target};
use std::collections::BTreeSet;

struct CallGraph;

impl Backend for CallGraph {
    fn target(&self) -> Target {
        Target::Wasm
    }

    fn emit(&self, program: &Verified, options: &Options) -> Result<Vec<OutputFile>, Refusal> {
        let mut edges = BTreeSet::new();
        for caller in program.functions.values() {
            for instruction in caller.instructions() {
                if let InstructionKind::Call(callee) = instruction.kind {
                    let callee = &program.functions[callee];
                    edges.insert(format!("  {:?} -> {:?}\n", caller.name, callee.name));
                }
            }
        }
        let text = format!("digraph {{\n{}}}\n", String::from_iter(edges));
        Ok(vec![OutputFile::new(format!("{}.dot", options.name), text)])
    }
}

#[test]
fn a_new_backend_is_given_the_verified_graph() {
    let source = "(cli_app
                    (defun fib (n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
                    (print (fib 20)))";
    let files = Program::compile("fib.howl", source).unwrap().emit_with(&CallGraph).unwrap();
    let expected = "digraph {\n  \"fib\" -> \"fib\"\n  \"main\" -> \"fib\"\n}\n";
    assert_eq!(files, [OutputFile::new("fib.dot", expected)]);
}

#[test]
fn it_is_never_given_what_its_target_cannot_run() {
    let program = Program::compile("a.howl", r#"(cli_app (exec "true"))"#).unwrap();
    let error = program.emit_with(&CallGraph).unwrap_err();
    assert_eq!((error.reports[0].code, error.reports[0].column), ("HFIR_TARGET_INFEASIBLE", 10));
}
