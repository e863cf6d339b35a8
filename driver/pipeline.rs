//! The compiler's stages, in order, from source to a product or a finished run.

use crate::cli::ErrorFormat;
use crate::console;
use crate::failure::{Failure, Outcome, Phase, Report};
use crate::source::Source;
use howlframe_backend::{Backend, Options, OutputFile, Target, feasibility};
use howlframe_bytecode::VerifiedProgram;
use howlframe_dispatch::Stop;
use howlframe_hfir::{Metering, Place, Verified};
use howlframe_hir::{Loader, Program, Root};
use howlframe_interchange::{self as interchange, Cause, Refusal};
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

pub fn backend(target: Target) -> Outcome<&'static dyn Backend> {
    BACKENDS.iter().copied().find(|backend| backend.target() == target).ok_or_else(|| {
        let message = format!("no backend makes files for the {} target", target.name());
        Failure::error(ErrorClass::BackendUnsupported, message)
    })
}

/// The limits that generated code carries. The VM and the interpreter learn theirs when they run.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub max_steps: Option<u64>,
    pub no_collections: bool,
}

/// A program that has no errors.
pub struct Checked {
    pub root: Root,
    form: Form,
    name: String,
    sources: SourceMap,
    warnings: Vec<Diagnostic>,
}

enum Form {
    Tree(Program),
    /// Read from HFIR JSON, or already lowered.
    Graph(Verified),
}

/// Whether the warnings are reported along with any errors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Warnings {
    Shown,
    Hidden,
}

/// Checks source or HFIR JSON. The class of a fault in HFIR depends on the `target`, if any.
pub fn check(source: &Source, warnings: Warnings, target: Option<Target>) -> Outcome<Checked> {
    if source.is_artifact() {
        let name = source.file_name();
        return Err(Failure::Usage(format!("{name} is bytecode, and this needs the source file")));
    }
    let name = source.program_name();
    if source.is_hfir() {
        let (graph, root) = interchange::read(&source.bytes)
            .map_err(|refusal| refused(&source.file_name(), &refusal, target))?;
        let root = match root {
            interchange::Root::CliApp => Root::CliApp,
            interchange::Root::WebApp => Root::WebApp,
            interchange::Root::HttpServer => Root::HttpServer,
        };
        let (form, sources) = (Form::Graph(graph), SourceMap::default());
        return Ok(Checked { root, form, name, sources, warnings: Vec::new() });
    }
    check_howl(name, &source.file_name(), &source.bytes, source, warnings)
}

/// Checks source. `name` is the one that products are given.
pub fn check_howl(
    name: String,
    file_name: &str,
    bytes: &[u8],
    loader: &dyn Loader,
    warnings: Warnings,
) -> Outcome<Checked> {
    let mut sources = SourceMap::default();
    let howlframe_hir::Checked { program, mut diagnostics } =
        howlframe_hir::check(file_name, bytes, loader, &mut sources);
    diagnostics.retain(|it| warnings == Warnings::Shown || it.is_error());
    match program {
        Some(program) => {
            let (root, form) = (program.root, Form::Tree(program));
            Ok(Checked { root, form, name, sources, warnings: diagnostics })
        }
        None => Err(Failure::Errors(reports(&diagnostics, &sources))),
    }
}

fn refused(name: &str, refusal: &Refusal, target: Option<Target>) -> Failure {
    let class = match (refusal.cause, target) {
        (Cause::Limit, _) => ErrorClass::LimitExceeded,
        (Cause::Malformed, Some(Target::Bytecode)) => ErrorClass::HfirBytecodeUnsupported,
        (Cause::Malformed | Cause::Foreign, _) => ErrorClass::HfirInvalid,
    };
    Failure::error(class, format_args!("{name}: {refusal}"))
}

impl Checked {
    pub fn tree(&self) -> Outcome<&Program> {
        match &self.form {
            Form::Tree(program) => Ok(program),
            Form::Graph(_) => Err(Failure::Usage(format!(
                "{} is HFIR, and this needs the source file",
                self.name
            ))),
        }
    }

    pub fn warnings(&self) -> Vec<Report> {
        reports(&self.warnings, &self.sources)
    }

    /// What stands for the whole file when nothing is run: a module has only its tests.
    pub fn natural_entry(&self) -> Entry {
        if self.root == Root::Module { Entry::Tests } else { Entry::Main }
    }

    /// The program as a graph, which unlike the tree can be dropped on a small stack.
    pub fn without_tree(self) -> Outcome<Self> {
        Ok(Self { form: Form::Graph(self.graph(Entry::Main)?), ..self })
    }

    fn graph(&self, entry: Entry) -> Outcome<Verified> {
        if let (Form::Graph(graph), Entry::Main) = (&self.form, entry) {
            return Ok(graph.clone());
        }
        let program = self.tree()?;
        if self.root == Root::Module && matches!(entry, Entry::Main) {
            let span = program.functions[program.main].span;
            let diagnostic = Diagnostic::error(
                ErrorClass::HfirTargetInfeasible,
                "a module can be checked and tested, but not run or built",
                span,
                "`use` it from a program whose root is `cli_app`",
            );
            return Err(Failure::Errors(reports(&[diagnostic], &self.sources)));
        }
        howlframe_hfir::verify(howlframe_lowering::lower(program, &self.sources, entry))
            .map_err(|invalid| Failure::error(ErrorClass::HfirInvalid, invalid))
    }

    /// The program as HFIR JSON, which is for no target in particular. A document stays as it is,
    /// since its graph now holds the checks that reading added.
    pub fn to_json(&self, source: &Source) -> Outcome<OutputFile> {
        let name = format!("{}.hfir.json", self.name);
        if let Form::Graph(_) = self.form {
            return Ok(OutputFile::new(name, &source.bytes[..]));
        }
        let root = match self.root {
            Root::CliApp | Root::Module => interchange::Root::CliApp,
            Root::WebApp => interchange::Root::WebApp,
            Root::HttpServer => interchange::Root::HttpServer,
        };
        let contents = interchange::write(&self.graph(Entry::Main)?, root)
            .map_err(|refusal| refused(&name, &refusal, None))?;
        Ok(OutputFile { name, contents })
    }

    /// The HFIR as it was lowered, if `target` can run it.
    pub fn lower(&self, entry: Entry, target: Target) -> Outcome<Verified> {
        let verified = self.graph(entry)?;
        let obstacles = feasibility(target, &verified).into_iter();
        let obstacles: Vec<_> =
            obstacles.flat_map(|it| self.infeasible(it.message, &it.place)).collect();
        if obstacles.is_empty() { Ok(verified) } else { Err(Failure::Errors(obstacles)) }
    }

    /// The HFIR that `target` is given.
    pub fn compile(&self, entry: Entry, target: Target, limits: Limits) -> Outcome<Verified> {
        let at_run_time = matches!(target, Target::Bytecode | Target::Interpreter);
        let metering = Metering {
            steps: at_run_time || limits.max_steps.is_some(),
            collections: at_run_time || limits.no_collections,
        };
        let metered = howlframe_hfir::meter(self.lower(entry, target)?, metering);
        Ok(if target == Target::Interpreter { metered } else { howlframe_hfir::optimise(metered) })
    }

    /// The files of `target`'s backend, the main one first.
    pub fn emit(
        &self,
        compiled: &Verified,
        target: Target,
        limits: Limits,
    ) -> Outcome<Vec<OutputFile>> {
        self.emit_with(backend(target)?, compiled, limits)
    }

    pub fn emit_with(
        &self,
        backend: &dyn Backend,
        compiled: &Verified,
        limits: Limits,
    ) -> Outcome<Vec<OutputFile>> {
        let is_page = self.root == Root::WebApp;
        let options = Options { name: self.name.clone(), max_steps: limits.max_steps, is_page };
        Ok(backend.emit(compiled, &options)?)
    }

    fn infeasible(&self, message: String, place: &Place) -> Vec<Report> {
        let class = ErrorClass::HfirTargetInfeasible;
        if let Form::Graph(_) = self.form {
            return vec![Report::new(Phase::Compile, class, message, std::slice::from_ref(place))];
        }
        let position = Position { line: place.line, column: place.column };
        let span = self.sources.span_at(&place.file, position);
        let hint = "choose another target, or do without this form";
        reports(&[Diagnostic::error(class, message, span, hint)], &self.sources)
    }
}

pub fn reports(diagnostics: &[Diagnostic], sources: &SourceMap) -> Vec<Report> {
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
        let render = |colour| diagnostic.render(sources, colour).trim_end().to_owned() + "\n";
        let (text, coloured) = (render(false), console::wants_colour().then(|| render(true)));
        let message = diagnostic.message.clone();
        Report { phase: Phase::Compile, code, message, file, line, column, warning, text, coloured }
    };
    diagnostics.iter().map(report).collect()
}

/// The bytecode of an artifact, a source file or HFIR JSON.
pub fn bytecode(source: &Source, entry: impl Fn(&Checked) -> Entry) -> Outcome<VerifiedProgram> {
    if source.is_artifact() {
        return howlframe_bytecode::load(&source.bytes).map_err(|cause| {
            Failure::error(ErrorClass::ArtifactInvalid, format!("{}: {cause}", source.file_name()))
        });
    }
    let checked = check(source, Warnings::Hidden, Some(Target::Bytecode))?;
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
    conclude(host, result)
}

/// Does what is left to do once a program has stopped.
pub fn conclude(mut host: Host, result: Result<(), Stop>) -> Outcome {
    let flushed = host.flush().map_err(|fault| Stop { fault, trace: Vec::new() });
    let least_code = if host.clean_up() { 0 } else { 1 };
    flushed.and(result).or_else(outcome_of).and(crate::failure::exit(least_code))
}

pub fn outcome_of(Stop { fault, trace }: Stop) -> Outcome {
    match fault.kind() {
        FaultKind::Exit(code) => crate::failure::exit(*code),
        FaultKind::Error { class, message } => {
            Err(Report::new(Phase::Runtime, *class, message.clone(), &trace).into())
        }
        FaultKind::Wait => unreachable!("a task that waits is set aside, and does not stop"),
    }
}
