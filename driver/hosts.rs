//! The hosts, and how a program is built for one and started there as a child process.
//!
//! Building goes through `howlframe`'s own commands, so what runs is what a user would get, and a
//! compiler that crashes or hangs costs one case.

use crate::cli::{ErrorFormat, Root};
use crate::failure::{Failure, Outcome};
use crate::policy::Policy;
use crate::process::{self, Captured};
use crate::toolchain::{BUILD_TIME_LIMIT, Tool};
use clap::ValueEnum;
use howlframe_backend::Target;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fmt;
use std::path::{self, Path};
use tempfile::TempDir;

/// In order of trust: the first host of a comparison is its reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Host {
    Bytecode,
    /// The VM again, with an artifact from `-compile-hfir-bc`.
    #[value(name = "hfir_bytecode", hide = true)]
    HfirBytecode,
    Interpreter,
    Go,
    #[value(name = "js", alias = "javascript")]
    #[serde(rename = "javascript", alias = "js")]
    JavaScript,
}

/// A program, and the terms on which it is to run.
pub struct Job<'a> {
    pub file: &'a Path,
    pub policy: &'a Policy,
    pub format: ErrorFormat,
    pub arguments: &'a [String],
    /// Run the test whose index is the first line of stdin.
    pub tests: bool,
    /// The root to compile under for JavaScript.
    pub root: Option<Root>,
    /// Whether Go and JavaScript are built with the policy's limits, or with none.
    pub counts_steps: bool,
}

impl Host {
    pub const DEFAULTS: [Self; 4] = [Self::Bytecode, Self::Interpreter, Self::Go, Self::JavaScript];

    pub fn target(self) -> Target {
        match self {
            Self::Bytecode | Self::HfirBytecode => Target::Bytecode,
            Self::Interpreter => Target::Interpreter,
            Self::Go => Target::Go,
            Self::JavaScript => Target::JavaScript,
        }
    }

    fn tool(self) -> Option<Tool> {
        match self {
            Self::Bytecode | Self::HfirBytecode | Self::Interpreter => None,
            Self::Go => Some(Tool::Go),
            Self::JavaScript => Some(Tool::Node),
        }
    }

    /// Whether programs run outside `howlframe`.
    pub fn is_generated(self) -> bool {
        self.tool().is_some()
    }

    pub fn check_toolchain(self) -> Outcome {
        self.tool().map_or(Ok(()), |tool| tool.locate().map(drop))
    }

    /// Builds the program in `scratch`. Gives the command that runs it from any folder, or what
    /// the compiler said when it refused.
    pub fn prepare(self, job: &Job, scratch: &Path) -> Outcome<Result<duct::Expression, Captured>> {
        let file = path::absolute(job.file).map_err(|error| Failure::io("find the file", error))?;
        let product = scratch.join(self.to_string());
        let build = process::howlframe(self.build_line(job, &file, &product))?;
        let build = process::capture(&build, BUILD_TIME_LIMIT)?;
        if !build.succeeded() {
            return Ok(Err(build));
        }
        let arguments = job.arguments.iter().map(OsString::from);
        let through_run = |target: &str, program: &Path| {
            let mut line = job.line(&["run", target]);
            line.extend(job.policy.run_options().into_iter().map(OsString::from));
            line.extend(job.tests.then(|| "--tests".into()));
            line.extend([program.into(), "--".into()]);
            process::howlframe(line.into_iter().chain(arguments.clone()))
        };
        let command = match self {
            Self::Bytecode | Self::HfirBytecode => through_run("--target=bytecode", &product)?,
            Self::Interpreter => through_run("--target=interpreter", &file)?,
            Self::Go => duct::cmd(product, arguments),
            Self::JavaScript => {
                let script = product.join("app.js").into();
                duct::cmd(Tool::Node.locate()?, [script].into_iter().chain(arguments))
            }
        };
        Ok(Ok(job.policy.export(command, job.format, None)))
    }

    fn build_line(self, job: &Job, file: &Path, product: &Path) -> Vec<OsString> {
        let mut line = job.line(match (self, job.root) {
            (Self::Interpreter, _) => &["check", "--target=interpreter", "--no-warnings"],
            (Self::Bytecode, _) => &["build", "--target=bytecode"],
            (Self::HfirBytecode, _) => &["-compile-hfir-bc"],
            (Self::Go, _) => &["build", "--target=native"],
            (Self::JavaScript, None) => &["build", "--target=js"],
            (Self::JavaScript, Some(Root::CliApp)) => &["build", "--target=js", "--root=cli_app"],
            (Self::JavaScript, Some(Root::WebApp)) => &["build", "--target=js", "--root=web_app"],
        });
        line.push(file.into());
        if self != Self::Interpreter {
            line.extend(["-o".into(), product.into()]);
            line.extend(job.tests.then(|| "--tests".into()));
        }
        if self.is_generated() && job.counts_steps {
            line.extend(job.policy.build_options().into_iter().map(OsString::from));
        }
        line
    }
}

impl Job<'_> {
    /// The start of a command line that reports errors in this job's format.
    fn line(&self, words: &[&str]) -> Vec<OsString> {
        words.iter().chain(&["--error-format", self.format.name()]).map(OsString::from).collect()
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

pub fn scratch_folder() -> Outcome<TempDir> {
    process::catch_interruptions()?;
    let folder = tempfile::Builder::new().prefix("howlframe-").tempdir();
    folder.map_err(|error| Failure::io("make a temporary folder", error))
}
