//! Running a program, and measuring its wall time and peak memory.

use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::time::Instant;
use tempfile::NamedTempFile;

/// A command line that can be run many times, also under GNU `time`.
#[derive(Clone)]
pub struct Command {
    words: Vec<OsString>,
    variables: Vec<(&'static str, OsString)>,
    folder: PathBuf,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// Peak resident memory, in units of 10^6 bytes.
    pub megabytes: f64,
}

/// The binary that Cargo built for this benchmark.
pub fn howlframe(subcommand: &str) -> Command {
    Command::new(env!("CARGO_BIN_EXE_howlframe")).arg(subcommand)
}

impl Command {
    pub fn new(program: impl Into<OsString>) -> Self {
        Self { words: vec![program.into()], variables: Vec::new(), folder: ".".into() }
    }

    pub fn arg(mut self, argument: impl Into<OsString>) -> Self {
        self.words.push(argument.into());
        self
    }

    pub fn args(self, arguments: &[&str]) -> Self {
        arguments.iter().fold(self, Self::arg)
    }

    pub fn env(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    pub fn in_folder(self, folder: &Path) -> Self {
        Self { folder: folder.into(), ..self }
    }

    pub fn expression(&self) -> duct::Expression {
        let mut command = duct::cmd(&self.words[0], &self.words[1..]).dir(&self.folder);
        // The innermost setting wins in duct, and the last one should here.
        for (name, value) in self.variables.iter().rev() {
            command = command.env(name, value);
        }
        command.stdin_null()
    }

    /// Runs it, whatever its exit code.
    pub fn output(&self) -> Result<Output> {
        let command = self.expression().stdout_capture().stderr_capture().unchecked();
        command.run().with_context(|| format!("cannot start `{}`", self.line()))
    }

    /// Runs it to a successful end, and gives its stdout.
    pub fn read(&self) -> Result<String> {
        let Output { status, stdout, stderr } = self.output()?;
        let (stdout, stderr) = (String::from_utf8(stdout)?, String::from_utf8_lossy(&stderr));
        ensure!(status.success(), "`{}` failed, {status}\n{stdout:.2000}{stderr}", self.line());
        Ok(stdout)
    }

    /// The seconds that one run takes. `is_right` judges its stdout, off the clock.
    pub fn time(&self, is_right: impl Fn(&str) -> bool) -> Result<f64> {
        let start = Instant::now();
        let stdout = self.read()?;
        let seconds = start.elapsed().as_secs_f64();
        ensure!(is_right(&stdout), "`{}` printed the wrong output:\n{stdout:.2000}", self.line());
        Ok(seconds)
    }

    fn cost(&self, is_right: impl Fn(&str) -> bool) -> Result<Cost> {
        let report = NamedTempFile::new()?;
        let time = Self::new("time").args(&["--format=%M", "--output"]).arg(report.path());
        let watched = Self { words: [time.words, self.words.clone()].concat(), ..self.clone() };
        let seconds = watched.time(is_right)?;
        let kibibytes: f64 = std::fs::read_to_string(&report)?.trim().parse()?;
        Ok(Cost { seconds, megabytes: kibibytes * 1024.0 / 1e6 })
    }

    fn line(&self) -> String {
        self.words.join(" ".as_ref()).to_string_lossy().into_owned()
    }
}

/// The least time and memory of each command. They take turns, so a busy spell falls on all alike.
pub fn best_costs<const N: usize>(
    commands: [&Command; N],
    runs: usize,
    is_right: impl Fn(&str) -> bool,
) -> Result<[Cost; N]> {
    let mut costs = [Cost { seconds: f64::INFINITY, megabytes: f64::INFINITY }; N];
    for _ in 0..runs {
        for (command, best) in commands.iter().zip(&mut costs) {
            let cost = command.cost(&is_right)?;
            best.seconds = best.seconds.min(cost.seconds);
            best.megabytes = best.megabytes.min(cost.megabytes);
        }
    }
    Ok(costs)
}
