//! The root crate as another program uses it: through its public names alone.

mod backend;

use howlframe::{Finished, Grants, Phase, Program, Settings, Target};
use std::thread;

fn run(source: &str, settings: Settings) -> Finished {
    Program::compile("a.howl", source).unwrap().run(settings, b"").unwrap()
}

#[test]
fn a_run_takes_stdin_and_arguments_and_gives_both_streams_and_the_code() {
    let source = r#"(do (print (read_line) (cli_args)) (stderr (read_stdin)) (exit 3))"#;
    let settings = Settings { arguments: vec!["x".into()], ..Settings::default() };
    let finished = Program::compile("a.howl", source).unwrap().run(settings, b"a\nb\nc").unwrap();
    assert_eq!((&*finished.stdout, &*finished.stderr), (&b"a [x]\n"[..], &b"b\nc"[..]));
    assert!(finished.exit_code == 3 && finished.error.is_none());
}

#[test]
fn each_run_has_its_own_grants_and_stores() {
    let source =
        r#"(do (store_open s "memory://s") (print (store_keys s)) (store_put s 1 (dict)))"#;
    let program = Program::compile("a.howl", source).unwrap();
    let run = |grants| {
        let grants = Grants::parse(grants).unwrap();
        program.run(Settings { grants, ..Settings::default() }, b"").unwrap()
    };
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| (0..2).for_each(|_| assert_eq!(run("database").stdout, b"[]\n")));
        }
    });
    let Finished { stderr, exit_code, error, .. } = run("");
    let error = error.unwrap();
    assert_eq!((error.phase, error.code, error.column), (Phase::Runtime, "CAPABILITY_DENIED", 5));
    assert_eq!((stderr, exit_code), (error.text.into_bytes(), 1));
}

#[test]
fn limits_stop_an_endless_program_and_endless_output() {
    let settings = Settings { max_steps: 10_000, max_memory_bytes: 1000, ..Settings::default() };
    for (body, cause) in [("", "step limit"), ("(print 1)", "output"), ("(stderr 1)", "output")] {
        let finished = run(&format!("(do (while true {body}))"), settings.clone());
        let error = finished.error.unwrap();
        assert!(error.code == "LIMIT_EXCEEDED" && error.message.contains(cause), "{error:?}");
        assert!(finished.stdout.len() <= 1000);
    }
}

#[test]
fn errors_and_warnings_have_their_places() {
    let error = Program::compile("a.howl", "(do\n  (prnt 1)\n  (if 1 2))").err().unwrap();
    let places: Vec<_> = error.reports.iter().map(|it| (it.code, it.line)).collect();
    assert_eq!(places, [("UNDEFINED_VARIABLE", 2), ("TYPE_ERROR", 3)]);
    assert!(error.to_string().contains("a.howl:2:4"), "{error}");
    let program = Program::compile("a.howl", "(do (let (idle 1)))").unwrap();
    assert_eq!(program.warnings()[0].code, "unused-name");
}

#[test]
fn modules_come_from_the_caller_and_never_from_the_disk() {
    let source = r#"(do (use "examples/policy/rules.howl" as rules) (print rules/N))"#;
    let modules = [("examples/policy/rules.howl", "(module (export (const N 7)))")];
    let program = Program::compile_with_modules("a.howl", source, &modules).unwrap();
    assert_eq!(program.run(Settings::default(), b"").unwrap().stdout, b"7\n");
    let error = Program::compile("a.howl", source).err().unwrap();
    assert!(error.to_string().contains("no such file"), "{error}");
}

#[test]
fn a_target_gives_its_files_or_says_why_not() {
    let program = Program::compile("hello.howl", "(do (print 1))").unwrap();
    let first = |target| program.emit(target).unwrap().remove(0).name;
    let targets = [Target::Bytecode, Target::Go, Target::JavaScript];
    assert_eq!(targets.map(first), ["hello.hfbc", "main.go", "app.js"]);
    let refusal = program.emit(Target::Interpreter).unwrap_err();
    assert_eq!(refusal.reports[0].code, "BACKEND_UNSUPPORTED");
}

#[test]
fn deep_source_needs_no_stack_of_the_callers() {
    let source = format!("(do (print {}1{}))", "(- ".repeat(9000), ")".repeat(9000));
    let caller = thread::Builder::new().stack_size(64 << 10);
    let finished = caller.spawn(move || run(&source, Settings::default())).unwrap().join();
    assert_eq!(finished.unwrap().stdout, b"1\n");
}
