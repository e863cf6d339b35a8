//! How a Howl program is made ready to run on each host.

use super::{Bench, Command, howlframe};
use anyhow::Result;
use std::path::Path;

#[derive(Clone, Copy)]
pub enum Host {
    Vm,
    Interpreter,
    Native,
    JavaScript,
}

impl Host {
    pub fn name(self) -> &'static str {
        match self {
            Self::Vm => "VM",
            Self::Interpreter => "Interpreter",
            Self::Native => "Native",
            Self::JavaScript => "JavaScript",
        }
    }

    /// Builds `source` if this host needs that, and gives the command that runs it with `grants`.
    pub fn prepare(self, bench: &Bench, source: &Path, grants: &str) -> Result<Command> {
        let run = |target| howlframe("run").args(&["--target", target, "--allow-caps", grants]);
        let build = |target| -> Result<_> {
            let product = bench.folder()?.join("program");
            howlframe("build")
                .arg(source)
                .args(&["--target", target, "-o"])
                .arg(&product)
                .read()?;
            Ok(product)
        };
        let built = match self {
            Self::Vm => return Ok(run("bytecode").arg(source)),
            Self::Interpreter => return Ok(run("interpreter").arg(source)),
            Self::Native => Command::new(build("native")?),
            Self::JavaScript => Command::new("node").arg(build("js")?.join("app.js")),
        };
        Ok(built.env("HOWLFRAME_ALLOW_CAPS", grants))
    }
}
