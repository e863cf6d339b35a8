//! A compiler for Howl, as a library and as the `howlframe` command.
//!
//! A [`Program`] is compiled from a string. It can then be run under the grants that you give it,
//! with its output captured, or emitted as bytecode, Go or JavaScript.
//!
//! ```
//! use howlframe::{Grants, Program, Settings, Target};
//!
//! let source = r#"(cli_app (print "Hello," (read_line)) (env "HOME"))"#;
//! let program = Program::compile("greet.howl", source)?;
//!
//! let denied = program.run(Settings::default(), b"Ada")?;
//! assert_eq!(denied.stdout, b"Hello, Ada\n");
//! assert_eq!(denied.error.unwrap().code, "CAPABILITY_DENIED");
//!
//! let grants = Grants::parse("environment:read=HOME")?;
//! let allowed = program.run(Settings { grants, ..Settings::default() }, b"Ada")?;
//! assert_eq!(allowed.exit_code, 0);
//!
//! assert_eq!(program.emit(Target::Go)?[0].name, "main.go");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To make something else of a program, implement [`Backend`], which reads the graph of [`hfir`],
//! and pass it to [`Program::emit_with`].

mod abi;
mod cache;
mod capabilities;
mod cli;
mod commands;
mod console;
mod deadline;
mod embedding;
mod failure;
mod fuzz;
mod help;
mod hosts;
mod lsp;
mod output;
mod parity;
mod pipeline;
mod policy;
mod process;
mod source;
mod toolchain;

pub use embedding::{Error, Finished, Program};
pub use failure::{Phase, Report};
pub use howlframe_backend::{Backend, Options, OutputFile, Refusal, Target};
pub use howlframe_hfir as hfir;
pub use howlframe_operations as operations;
pub use howlframe_runtime::{GrantError, Grants, Settings};
pub use parity::{CaseId, list_cases};

use clap::Parser;
use cli::{Cli, Command};
use failure::{Failure, Outcome};
use std::ffi::OsString;
use std::process::ExitCode;
use std::{panic, thread};

/// The compiler recurses over source that may nest 10,000 deep. Pages never touched cost nothing.
const STACK_BYTES: usize = 256 << 20;

/// Carries out a command line, given without the program's own name.
pub fn main(arguments: Vec<OsString>) -> ExitCode {
    let arguments = abi::translate(arguments);
    let cli = Cli::parse_from(["howlframe".into()].iter().chain(&arguments));
    let format = cli.error_format;
    let outcome = on_large_stack(|| carry_out(cli, &arguments));
    process::conclude(outcome.map_or_else(|failure| failure.report(format), |()| 0))
}

fn on_large_stack<T: Send>(work: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
    thread::scope(|scope| {
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work)
            .map_err(|error| Failure::io("reserve 256 MiB of address space for the stack", error))
            .and_then(|work| work.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
    })
}

fn carry_out(cli: Cli, arguments: &[OsString]) -> Outcome {
    let format = cli.error_format;
    match cli.command {
        Command::Run(options) => match options.deadline {
            Some(limit) if !cli.supervised => deadline::supervise(arguments, limit),
            _ => commands::run(&options, format),
        },
        Command::Build(options) => commands::build(&options),
        Command::Check(options) => commands::check(&options, format),
        Command::Test(options) => commands::test(&options, format),
        Command::Parity(options) => parity::run(&options),
        Command::Fuzz(options) => fuzz::run(&options),
        Command::Inspect(options) => commands::inspect(&options),
        Command::Fmt(options) => commands::fmt(&options, format),
        Command::Lsp { .. } => lsp::serve(),
        Command::Explain { name } => commands::explain(name.as_deref()),
        Command::Completions { shell } => commands::completions(shell),
        Command::Version => console::line(format_args!("howlframe {}", cli::VERSION)),
    }
}
