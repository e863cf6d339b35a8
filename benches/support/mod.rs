//! What the benchmarks share: their options, running and timing programs, and tables.

mod command;
mod host;
mod table;

pub use command::{Command, Cost, best_costs, howlframe};
pub use host::Host;
pub use table::Table;

use anyhow::{Context, Result};
use clap::Parser;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

#[derive(Parser)]
struct Options {
    /// Measure only what has one of these in its name.
    filters: Vec<String>,
    /// How many runs to take the best of.
    #[arg(long, default_value = "3")]
    runs: NonZeroUsize,
    /// Passed by `cargo bench`.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

/// One invocation of a benchmark.
pub struct Bench {
    options: Options,
    scratch: TempDir,
}

/// Runs `benchmark`, once every program in `tools` is known to be installed.
pub fn main(tools: &[&str], benchmark: fn(&Bench) -> Result<()>) -> Result<()> {
    // `cargo test --all-targets` starts benchmarks too, without this flag.
    if !std::env::args_os().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let options = Options::parse();
    for tool in tools {
        which::which(tool).with_context(|| format!("this benchmark needs `{tool}` on the PATH"))?;
    }
    benchmark(&Bench { options, scratch: TempDir::new()? })
}

impl Bench {
    pub fn runs(&self) -> usize {
        self.options.runs.get()
    }

    /// The items that the filters choose. Choosing none is an error.
    pub fn select<T>(&self, mut items: Vec<T>, name: impl Fn(&T) -> String) -> Result<Vec<T>> {
        let filters = &self.options.filters;
        let names: Vec<_> = items.iter().map(&name).collect();
        items.retain(|item| filters.is_empty() || filters.iter().any(|f| name(item).contains(f)));
        anyhow::ensure!(!items.is_empty(), "the filters match none of: {}", names.join(", "));
        Ok(items)
    }

    /// A new empty folder, which goes when the benchmark ends.
    pub fn folder(&self) -> Result<PathBuf> {
        Ok(TempDir::new_in(&self.scratch)?.keep())
    }

    /// Writes a file into a folder of its own.
    pub fn write(&self, name: &str, contents: &str) -> Result<PathBuf> {
        let path = self.folder()?.join(name);
        fs::write(&path, contents)?;
        Ok(path)
    }
}

pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}
