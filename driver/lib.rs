//! The `howlframe` command: its command line, the toolchains that it drives, and parity.

mod abi;
mod cache;
mod capabilities;
mod cli;
mod commands;
mod console;
mod deadline;
mod failure;
mod help;
mod hosts;
mod output;
mod parity;
mod pipeline;
mod policy;
mod process;
mod source;
mod toolchain;

pub use parity::{CaseId, list_cases};

use clap::Parser;
use cli::{Cli, Command};
use failure::{Failure, Outcome};
use std::ffi::OsString;
use std::process::ExitCode;
use std::{panic, thread};

/// The compiler recurses over source that may nest 10,000 deep. Pages never touched cost nothing.
const STACK_BYTES: usize = 1 << 30;

/// Carries out a command line, given without the program's own name.
pub fn main(arguments: Vec<OsString>) -> ExitCode {
    let arguments = abi::translate(arguments);
    let cli = Cli::parse_from(["howlframe".into()].iter().chain(&arguments));
    let format = cli.error_format;
    let outcome = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || carry_out(cli, &arguments))
        .map_err(|error| Failure::io("reserve 1 GiB of address space for the stack", error))
        .and_then(|work| work.join().unwrap_or_else(|payload| panic::resume_unwind(payload)));
    process::conclude(outcome.map_or_else(|failure| failure.report(format), |()| 0))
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
        Command::Inspect(options) => commands::inspect(&options),
        Command::Fmt(options) => commands::fmt(&options, format),
        Command::Explain { name } => commands::explain(name.as_deref()),
        Command::Completions { shell } => commands::completions(shell),
        Command::Version => console::line(format_args!("howlframe {}", cli::VERSION)),
    }
}
