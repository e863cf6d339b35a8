//! The compiler as a library: a program is compiled once, and then emitted or run.

use crate::failure::{Failure, Outcome, Report};
use crate::pipeline::{self, Checked, Limits, Warnings};
use howlframe_backend::{Backend, OutputFile, Target};
use howlframe_hir::Loader;
use howlframe_lowering::Entry;
use howlframe_operations::ErrorClass;
use howlframe_runtime::{Capture, Host, Settings, heap};
use std::cell::RefCell;
use std::ffi::OsStr;
use std::fmt;
use std::path::Path;
use std::rc::Rc;

/// A program that has no errors.
///
/// Each method works on a thread of its own, whose stack holds the deepest source, so it may be
/// called from any thread, and from several at once.
pub struct Program {
    checked: Checked,
    warnings: Vec<Report>,
}

/// Why a program was not compiled, emitted or started. It displays as the command line words it.
#[derive(Debug)]
pub struct Error {
    /// At least one, in the order of their places.
    pub reports: Vec<Report>,
}

/// What a program did.
#[derive(Debug)]
pub struct Finished {
    pub stdout: Vec<u8>,
    /// It ends with the text of `error`, if there is one.
    pub stderr: Vec<u8>,
    pub exit_code: u8,
    /// The error that nothing caught.
    pub error: Option<Report>,
}

impl Program {
    /// Compiles a program that uses no modules. `name` is what errors call the file.
    pub fn compile(name: &str, source: &str) -> Result<Self, Error> {
        Self::compile_with_modules(name, source, &[])
    }

    /// Compiles a program that may `use` and `include` these files, each a path from the
    /// program's folder and a text. Nothing is read from the disk.
    pub fn compile_with_modules(
        name: &str,
        source: &str,
        modules: &[(&str, &str)],
    ) -> Result<Self, Error> {
        perform(|| {
            let stem = Path::new(name).file_stem().map_or("program".into(), OsStr::to_string_lossy);
            let (bytes, loader) = (source.as_bytes(), &Modules(modules));
            let checked = pipeline::check_howl(stem.into(), name, bytes, loader, Warnings::Shown)?;
            Ok(Self { warnings: checked.warnings(), checked: checked.without_tree()? })
        })
    }

    pub fn warnings(&self) -> &[Report] {
        &self.warnings
    }

    /// The files that `howlframe build` makes for `Bytecode`, `Go` or `JavaScript`, the main one
    /// first. It needs no toolchain.
    pub fn emit(&self, target: Target) -> Result<Vec<OutputFile>, Error> {
        perform(|| self.emit_now(pipeline::backend(target)?))
    }

    /// The files that another backend makes. It is given the optimised program, if the program is
    /// feasible for its target.
    pub fn emit_with(&self, backend: &(impl Backend + Sync)) -> Result<Vec<OutputFile>, Error> {
        perform(|| self.emit_now(backend))
    }

    fn emit_now(&self, backend: &dyn Backend) -> Outcome<Vec<OutputFile>> {
        let compiled = self.checked.compile(Entry::Main, backend.target(), Limits::default())?;
        self.checked.emit_with(backend, &compiled, Limits::default())
    }

    /// Runs the program on the VM, within `settings`. The default grants nothing.
    ///
    /// The standard streams of this process are left alone. The memory limit bounds the captured
    /// output too, separately from the program's values. An `http_server` runs until the process
    /// gets SIGINT or SIGTERM, and takes those signals over.
    pub fn run(&self, settings: Settings, stdin: &[u8]) -> Result<Finished, Error> {
        perform(|| {
            let compiled =
                self.checked.compile(Entry::Main, Target::Bytecode, Limits::default())?;
            let bytecode = howlframe_bytecode::compile(&compiled)?;
            let capture = Rc::new(RefCell::new(Capture::default()));
            let record = |outcome: Outcome| record(outcome, &mut capture.borrow_mut().stderr);
            let mut host = Host::capturing(settings, stdin.to_vec(), capture.clone());
            let log = |stop| _ = record(pipeline::outcome_of(stop));
            let result = howlframe_vm::run(&bytecode, &mut host, &log);
            let (exit_code, error) = record(pipeline::conclude(host, result));
            // The heap is this thread's own, and its cycles would outlive it.
            heap::collect();
            let Capture { stdout, stderr } = capture.take();
            Ok(Finished { stdout, stderr, exit_code, error })
        })
    }
}

/// Writes the outcome's error, if it is one, and gives the exit code and that error.
fn record(outcome: Outcome, stderr: &mut Vec<u8>) -> (u8, Option<Report>) {
    match outcome {
        Ok(()) => (0, None),
        Err(Failure::Exit(code)) => (code, None),
        Err(failure) => {
            stderr.extend(failure.to_string().bytes());
            (1, Error::of(failure).reports.pop())
        }
    }
}

fn perform<T: Send>(work: impl FnOnce() -> Outcome<T> + Send) -> Result<T, Error> {
    crate::on_large_stack(work).map_err(Error::of)
}

struct Modules<'a>(&'a [(&'a str, &'a str)]);

impl Loader for Modules<'_> {
    fn load(&self, path: &str) -> Result<Vec<u8>, String> {
        let module = self.0.iter().find(|(name, _)| *name == path);
        module.map(|(_, text)| Vec::from(*text)).ok_or_else(|| "no such file".to_owned())
    }
}

impl Error {
    fn of(failure: Failure) -> Self {
        match failure {
            Failure::Errors(reports) => Self { reports },
            other => Self::of(Failure::error(ErrorClass::BackendUnsupported, other)),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.reports.iter().try_for_each(|report| f.write_str(&report.text))
    }
}

impl std::error::Error for Error {}
