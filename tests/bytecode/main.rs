//! The bytecode verifier against forgeries, and the VM against whatever the verifier lets through.

mod acceptance;
mod artifacts;
mod assembly;
mod encoding;
mod execution;
mod heap;
mod mutation;
mod provenance;
#[path = "../support/mod.rs"]
pub mod support;

use howlframe_hfir::{Metering, Verified};
use howlframe_hir::Root;
use howlframe_lowering::Entry;
use howlframe_runtime::{FaultKind, Host, Settings};
use howlframe_syntax::SourceMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, thread};
use support::{Finished, Project};
use walkdir::WalkDir;

/// Set in a child, where it also stands for what the empty grant must keep from a program.
const SECRET: (&str, &str) = ("HOWLFRAME_TEST_SECRET", "the-secret-value");

/// Imports are read from the folder.
struct Folder<'a>(&'a Path);

impl howlframe_hir::Loader for Folder<'_> {
    fn load(&self, path: &str) -> Result<Vec<u8>, String> {
        fs::read(self.0.join(path)).map_err(|error| error.to_string())
    }
}

/// The metered HFIR of a `cli_app` without errors, not yet optimised.
fn lower(source: &[u8], folder: &Path) -> Option<Verified> {
    let mut sources = SourceMap::default();
    let checked = howlframe_hir::check("main.howl", source, &Folder(folder), &mut sources);
    let program = checked.program.filter(|program| program.root == Root::CliApp)?;
    let lowered = howlframe_lowering::lower(&program, &sources, Entry::Main);
    let metering = Metering { steps: true, collections: true };
    Some(howlframe_hfir::meter(howlframe_hfir::verify(lowered).unwrap(), metering))
}

fn lower_text(source: &str) -> Verified {
    lower(source.as_bytes(), Path::new("")).expect("the program has no errors")
}

/// Every source file of the cases and of the conformance suite.
fn sources() -> Vec<PathBuf> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let folders =
        ["cases", "conformance"].map(|it| WalkDir::new(tests.join(it)).sort_by_file_name());
    let paths = folders.into_iter().flatten().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "howl")).collect()
}

/// No grants, and limits that end any program soon.
fn confined(max_steps: u64) -> Settings {
    let deadline = Some(Duration::from_millis(100));
    Settings { max_steps, max_memory_bytes: 4 << 20, deadline, ..Settings::default() }
}

/// How a run on the VM ends: `ok`, `exit`, or `CLASS: message`.
fn run(program: &howlframe_bytecode::VerifiedProgram, settings: Settings) -> String {
    let mut host = Host::new(settings);
    let outcome = howlframe_vm::run(program, &mut host, &drop);
    host.flush().unwrap();
    match outcome.as_ref().map_err(|stop| stop.fault.kind()) {
        Ok(()) => "ok".into(),
        Err(FaultKind::Exit(_)) => "exit".into(),
        Err(FaultKind::Wait) => panic!("the program ended in a wait"),
        Err(FaultKind::Error { class, message }) => format!("{class}: {message}"),
    }
}

/// The VM uses its process's streams and folder, so `body` runs in a child that repeats the current
/// test in `project`. Only the parent gets a result.
fn in_child(project: &Project, body: impl FnOnce()) -> Option<Finished> {
    if env::var_os(SECRET.0).is_some() {
        body();
        return None;
    }
    let test = thread::current().name().expect("a test's thread has its name").to_owned();
    let child = project.command(env::current_exe().unwrap(), ["--exact", &test, "--nocapture"]);
    // The compiler recurses over source, and some cases nest deeply.
    let child = child.env("RUST_MIN_STACK", (1 << 30).to_string());
    let finished = support::finish(child.env(SECRET.0, SECRET.1));
    let errors = &finished.stderr[finished.stderr.find("panicked").unwrap_or(0)..];
    assert!(finished.stdout.contains("ok. 1 passed"), "{:?}: {errors:.4000}", finished.code);
    Some(finished)
}
