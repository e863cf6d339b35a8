//! The compiler's stages, in order, from source to a product or a finished run.

use crate::cli::ErrorFormat;
use crate::console;
use crate::failure::{Failure, Outcome, Phase, Report};
use crate::source::Source;
use howlframe_backend::{Backend, Options, OutputFile, Target, feasibility};
use howlframe_bytecode::VerifiedProgram;
use howlframe_dispatch::Stop;
use howlframe_hfir::{Metering, Place, Verified};
use howlframe_hir::{Program, Root};
use howlframe_lowering::Entry;
use howlframe_operations::ErrorClass;
use howlframe_runtime::{FaultKind, Host, Settings};
use howlframe_syntax::{Diagnostic, Position, Severity, SourceMap};
use signal_hook::consts::SIGXFSZ;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

const BACKENDS: &[&dyn Backend] = &[
    &howlframe_bytecode::Bytecode, //
    &howlframe_go::Go,
    &howlframe_javascript::JavaScript,
];

/// The limits that generated code carries. The VM and the interpreter learn theirs when they run.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub max_steps: Option<u64>,
    pub no_collections: bool,
}

/// A program that has no errors.
pub struct Checked {
    pub program: Program,
    name: String,
    sources: SourceMap,
    warnings: Vec<Diagnostic>,
}

/// Whether the warnings are reported along with any errors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Warnings {
    Shown,
    Hidden,
}

pub fn check(source: &Source, warnings: Warnings) -> Outcome<Checked> {
    if source.is_artifact() {
        let name = source.file_name();
        return Err(Failure::Usage(format!("{name} is bytecode, and this needs the source file")));
    }
    let mut sources = SourceMap::default();
    let howlframe_hir::Checked { program, mut diagnostics } =
        howlframe_hir::check(&source.file_name(), &source.bytes, source, &mut sources);
    diagnostics.retain(|it| warnings == Warnings::Shown || it.is_error());
    match program {
        Some(program) => {
            Ok(Checked { program, name: source.program_name(), sources, warnings: diagnostics })
        }
        None => Err(Failure::Errors(reports(&diagnostics, &sources))),
    }
}

impl Checked {
    pub fn warnings(&self) -> Vec<Report> {
        reports(&self.warnings, &self.sources)
    }

    /// What stands for the whole file when nothing is run: a module has only its tests.
    pub fn natural_entry(&self) -> Entry {
        if self.program.root == Root::Module { Entry::Tests } else { Entry::Main }
    }

    /// The HFIR as it was lowered, if `target` can run it.
    pub fn lower(&self, entry: Entry, target: Target) -> Outcome<Verified> {
        if self.program.root == Root::Module && matches!(entry, Entry::Main) {
            let span = self.program.functions[self.program.main].span;
            let diagnostic = Diagnostic::error(
                ErrorClass::HfirTargetInfeasible,
                "a module can be checked and tested, but not run or built",
                span,
                "`use` it from a program whose root is `cli_app`",
            );
            return Err(Failure::Errors(reports(&[diagnostic], &self.sources)));
        }
        let lowered = howlframe_lowering::lower(&self.program, &self.sources, entry);
        let verified = howlframe_hfir::verify(lowered)
            .map_err(|invalid| Failure::error(ErrorClass::HfirInvalid, invalid))?;
        let obstacles = feasibility(target, &verified).into_iter();
        let obstacles: Vec<_> =
            obstacles.map(|it| self.infeasible(it.message, &it.place)).collect();
        if obstacles.is_empty() {
            Ok(verified)
        } else {
            Err(Failure::Errors(reports(&obstacles, &self.sources)))
        }
    }

    /// The HFIR that `target` is given.
    pub fn compile(&self, entry: Entry, target: Target, limits: Limits) -> Outcome<Verified> {
        let at_run_time = matches!(target, Target::Bytecode | Target::Interpreter);
        let metering = Metering {
            steps: at_run_time || limits.max_steps.is_some(),
            collections: at_run_time || limits.no_collections,
        };
        let metered = howlframe_hfir::meter(self.lower(entry, target)?, metering);
        Ok(if target == Target::Interpreter { metered } else { howlframe_hfir::optimise(&metered) })
    }

    /// The files of `target`'s backend, the main one first.
    pub fn emit(
        &self,
        compiled: &Verified,
        target: Target,
        limits: Limits,
    ) -> Outcome<Vec<OutputFile>> {
        let is_page = self.program.root == Root::WebApp;
        let options = Options { name: self.name.clone(), max_steps: limits.max_steps, is_page };
        let backends = BACKENDS.iter().filter(|backend| backend.target() == target);
        let files = backends.map(|backend| backend.emit(compiled, &options));
        Ok(files.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    fn infeasible(&self, message: String, place: &Place) -> Diagnostic {
        let position = Position { line: place.line, column: place.column };
        let span = self.sources.span_at(&place.file, position);
        let hint = "choose another target, or do without this form";
        Diagnostic::error(ErrorClass::HfirTargetInfeasible, message, span, hint)
    }
}

fn reports(diagnostics: &[Diagnostic], sources: &SourceMap) -> Vec<Report> {
    let report = |diagnostic: &Diagnostic| {
        let (code, warning) = match diagnostic.severity {
            Severity::Error(class) => (class.name(), false),
            Severity::Warning(rule) => (rule, true),
        };
        let place = diagnostic.span.map(|span| {
            let Position { line, column } = sources.position(span);
            (sources.name(span.file).to_owned(), line, column)
        });
        let (file, line, column) = place.unwrap_or_default();
        let text = diagnostic.render(sources, console::wants_colour()).trim_end().to_owned() + "\n";
        let message = diagnostic.message.clone();
        Report { phase: Phase::Compile, code, message, file, line, column, warning, text }
    };
    diagnostics.iter().map(report).collect()
}

/// The bytecode of an artifact or of a source file.
pub fn bytecode(source: &Source, entry: impl Fn(&Checked) -> Entry) -> Outcome<VerifiedProgram> {
    if source.is_artifact() {
        return howlframe_bytecode::load(&source.bytes).map_err(|cause| {
            Failure::error(ErrorClass::ArtifactInvalid, format!("{}: {cause}", source.file_name()))
        });
    }
    let checked = check(source, Warnings::Hidden)?;
    let compiled = checked.compile(entry(&checked), Target::Bytecode, Limits::default())?;
    Ok(howlframe_bytecode::compile(&compiled)?)
}

/// Runs a program in this process and flushes what it printed.
pub fn execute(
    settings: Settings,
    format: ErrorFormat,
    run: impl FnOnce(&mut Host, &dyn Fn(Stop)) -> Result<(), Stop>,
) -> Outcome {
    // With a handler, a write past the limit on a file's size fails, as it does on the other hosts.
    signal_hook::flag::register(SIGXFSZ, Arc::<AtomicBool>::default())
        .map_err(|error| Failure::io("handle SIGXFSZ", error))?;
    let mut host = Host::new(settings);
    let result = run(&mut host, &|stop| _ = outcome_of(stop).map_err(|it| it.report(format)));
    let flushed = host.flush().map_err(|fault| Stop { fault, trace: Vec::new() });
    let least_code = if host.clean_up() { 0 } else { 1 };
    flushed.and(result).or_else(outcome_of).and(crate::failure::exit(least_code))
}

fn outcome_of(Stop { fault, trace }: Stop) -> Outcome {
    match fault.kind() {
        FaultKind::Exit(code) => crate::failure::exit(*code),
        FaultKind::Error { class, message } => {
            Err(Report::new(Phase::Runtime, *class, message.clone(), &trace).into())
        }
        FaultKind::Wait => unreachable!("a task that waits is set aside, and does not stop"),
    }
}
