//! The commands and their options.

use crate::help;
use crate::hosts::Host;
use crate::policy::{Policy, parse_count, parse_duration};
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Compiles and runs Howl programs, which can do only what their runner grants.
#[derive(Debug, Parser)]
#[command(name = "howlframe", version, args_override_self = true)]
#[command(after_help = help::HOWLFRAME)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// How errors are written to stderr.
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text", display_order = 99)]
    pub error_format: ErrorFormat,
    /// Another `howlframe` started this one and watches its deadline.
    #[arg(long, hide = true)]
    pub supervised: bool,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run a source file, a .hfbc artifact or HFIR JSON.
    #[command(after_help = help::RUN)]
    Run(Run),
    /// Compile a program to bytecode, Go, a native executable, JavaScript or HFIR JSON.
    #[command(after_help = help::BUILD)]
    Build(Build),
    /// Report every error and warning, and run nothing.
    #[command(after_help = help::CHECK)]
    Check(Check),
    /// Run the `test` blocks of source files.
    #[command(after_help = help::TEST)]
    Test(Test),
    /// Run programs on every host and compare what they do.
    #[command(after_help = help::PARITY)]
    Parity(Parity),
    /// Generate programs, compare the hosts on them, and shrink what they disagree on.
    #[command(after_help = help::FUZZ)]
    Fuzz(Fuzz),
    /// Show the grants that a program needs, or a stage of its compilation.
    #[command(after_help = help::INSPECT)]
    Inspect(Inspect),
    /// Rewrite source files in the canonical layout.
    #[command(after_help = help::FMT)]
    Fmt(Fmt),
    /// Serve an editor, with the Language Server Protocol on stdin and stdout.
    #[command(after_help = help::LSP)]
    Lsp {
        /// Some editors pass this to ask for the only transport that there is.
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Describe a form, a function, a grant, an error class, a tag or a warning.
    #[command(after_help = help::EXPLAIN)]
    Explain {
        /// Without it, every name is listed.
        name: Option<String>,
    },
    /// Print a script that completes commands and options in a shell.
    #[command(after_help = help::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
    /// Print the version.
    Version,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ErrorFormat {
    Text,
    Json,
}

impl ErrorFormat {
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Json => "json",
        }
    }
}

#[derive(Debug, Args)]
#[command(override_usage = "howlframe run [OPTIONS] <FILE> [ARG]...")]
pub struct Run {
    /// The host to run on.
    #[arg(long, default_value = "bytecode")]
    pub target: Host,
    #[command(flatten)]
    pub policy: Policy,
    /// End the program and its child processes after this long, such as 5s or 250ms.
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true)]
    pub deadline: Option<Duration>,
    /// Run the test whose index is the first line of stdin.
    #[arg(long, hide = true)]
    pub tests: bool,
    /// The program (`-` for stdin), then its arguments. Nothing after the file is an option.
    #[arg(value_name = "FILE", required = true, trailing_var_arg = true)]
    pub program: Vec<OsString>,
}

#[derive(Debug, Args)]
pub struct Build {
    /// The source file or HFIR JSON (`-` for stdin).
    pub file: PathBuf,
    /// What to make [default: js for a web_app, else bytecode].
    #[arg(long)]
    pub target: Option<Product>,
    /// Where to put it [default: NAME.hfbc, NAME-go/, NAME, NAME-js/ or NAME.hfir.json].
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// The system that a native executable is for, as Go names it: linux, darwin, windows...
    #[arg(long)]
    pub os: Option<String>,
    /// The processor that a native executable is for, as Go names it: amd64, arm64...
    #[arg(long)]
    pub arch: Option<String>,
    /// Compile a limit of this many steps into Go or JavaScript [default: none, but for a server].
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub max_instructions: Option<u64>,
    /// Compile a ban on lists, arrays and dicts into Go or JavaScript.
    #[arg(long)]
    pub no_collections: bool,
    /// Make a program that runs the test whose index is the first line of stdin.
    #[arg(long, hide = true)]
    pub tests: bool,
    /// Compile the program's forms under this root.
    #[arg(long, hide = true)]
    pub root: Option<Root>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Product {
    Bytecode,
    Go,
    Native,
    #[value(alias = "javascript")]
    Js,
    Hfir,
    /// What ABI v1 makes of a bare file: `app.js` for a `web_app`, else `server.go`.
    #[value(hide = true)]
    AbiV1,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, serde::Deserialize)]
#[value(rename_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Root {
    CliApp,
    WebApp,
}

#[derive(Debug, Args)]
pub struct Check {
    /// Source files, HFIR JSON (`-` for stdin) or artifacts.
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Also check that this target can run the program.
    #[arg(long)]
    pub target: Option<CheckTarget>,
    /// Report errors only.
    #[arg(long)]
    pub no_warnings: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum CheckTarget {
    Bytecode,
    Interpreter,
    #[value(alias = "native")]
    Go,
    #[value(alias = "javascript")]
    Js,
    Wasm,
}

#[derive(Debug, Args)]
pub struct Fmt {
    /// Source files, or folders of them. With `-` or none, stdin is formatted to stdout.
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Change nothing: list the files that are not formatted, and fail if there are any.
    #[arg(long)]
    pub check: bool,
}

#[derive(Debug, Args)]
pub struct Test {
    /// Programs or modules.
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The host to run on.
    #[arg(long, default_value = "bytecode")]
    pub target: Host,
    #[command(flatten)]
    pub policy: Policy,
    /// Fail a test that takes longer than this.
    #[arg(long, alias = "deadline", value_name = "TIME", default_value = "60s")]
    #[arg(value_parser = parse_duration)]
    pub time_limit: Duration,
}

#[derive(Debug, Args)]
pub struct Parity {
    /// Programs, folders of them, or JSON manifests.
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// Compare only these hosts.
    #[arg(long, value_name = "HOSTS", value_delimiter = ',')]
    pub targets: Vec<Host>,
    /// Run only the cases of this name.
    #[arg(long = "case", value_name = "NAME")]
    pub cases: Vec<String>,
    /// Fail, rather than skip, when `go` or `node` is missing.
    #[arg(long)]
    pub require_all: bool,
    /// Fail a case that runs longer than this on a host. Building does not count.
    #[arg(long, alias = "timeout", value_name = "TIME", default_value = "30s")]
    #[arg(value_parser = parse_duration)]
    pub time_limit: Duration,
    /// How many cases run at once [default: one for each processor].
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// The form of the report on stdout.
    #[arg(long, default_value = "text")]
    pub format: ReportFormat,
    /// Also write a report as one HTML page, with the hosts' output side by side.
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
    Junit,
}

#[derive(Debug, Args)]
pub struct Fuzz {
    /// Which programs to generate [default: a random seed, which is printed].
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many programs to try.
    #[arg(long, value_name = "N", default_value = "1000", value_parser = parse_count)]
    pub count: u64,
    /// The number of the first program.
    #[arg(long, value_name = "N", default_value = "0")]
    pub first: u64,
    /// Compare only these hosts with the interpreter.
    #[arg(long, value_name = "HOSTS", value_delimiter = ',')]
    pub targets: Vec<Host>,
    /// The folder in which failures are saved as cases.
    #[arg(short, long, value_name = "FOLDER", default_value = "fuzz-failures")]
    pub output: PathBuf,
    /// Stop when this many programs have failed.
    #[arg(long, value_name = "N", default_value = "10", value_parser = parse_count)]
    pub max_failures: u64,
    /// How many batches run at once [default: one for each processor].
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Print the programs, and run nothing.
    #[arg(long)]
    pub print: bool,
}

#[derive(Debug, Args)]
pub struct Inspect {
    /// The source file or HFIR JSON (`-` for stdin), or with --bytecode an artifact.
    pub file: PathBuf,
    #[command(flatten)]
    pub view: View,
    /// With --hfir: as it was lowered, before any optimisation.
    #[arg(long, alias = "unoptimized", conflicts_with_all = ["caps", "hir", "ownership", "bytecode"])]
    pub unoptimised: bool,
}

#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
pub struct View {
    /// The narrowest grants that are proven to suffice, and where each is needed, as JSON.
    #[arg(long)]
    pub caps: bool,
    /// The checked tree.
    #[arg(long)]
    pub hir: bool,
    /// The optimised control-flow graph.
    #[arg(long)]
    pub hfir: bool,
    /// Where references are retained and released.
    #[arg(long)]
    pub ownership: bool,
    /// The VM's instructions.
    #[arg(long)]
    pub bytecode: bool,
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::CommandFactory;

    #[test]
    fn the_options_are_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn the_examples_in_the_help_are_valid_command_lines() {
        let root = Cli::command();
        let texts = root.get_subcommands().chain([&root]).filter_map(|it| it.get_after_help());
        let texts: String = texts.map(|text| format!("{text}\n")).collect();
        let examples: Vec<_> = texts.lines().filter(|it| it.starts_with("  howlframe ")).collect();
        assert!(!examples.is_empty());
        for example in examples {
            let words = example.split_whitespace().take_while(|word| !["<", ">"].contains(word));
            if let Err(error) = Cli::try_parse_from(words) {
                assert!(!error.use_stderr(), "{example}: {error}");
            }
        }
    }
}
