//! Time and memory of Howl on each host, against the same programs written by hand for its peer.
//!
//! A workload is a folder in `workloads/` with `main.howl`, `main.lua`, `main.go` and `main.js`,
//! and what they all print: `expected.txt`, or its digest in `expected.sha256`.

pub mod support;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use std::fs;
use std::path::{Path, PathBuf};
use support::{Bench, Command, Cost, Host, Table, best_costs, project_path};

const HEADINGS: [&str; 9] =
    ["VM", "Lua 5.4", "Ratio", "Native", "Go", "Ratio", "JavaScript", "By hand", "Ratio"];

/// One workload's figures: for each of the three hosts, Howl's and then its peer's.
type Figures = [f64; 6];

fn main() -> Result<()> {
    support::main(&["lua5.4", "go", "node", "time"], |bench| {
        let mut times = Comparison::start("Wall time, ms");
        let mut memory = Vec::new();
        for folder in bench.select(workloads()?, |folder| name(folder))? {
            let name = name(&folder);
            let costs = measure(bench, &folder).with_context(|| format!("in workload {name}"))?;
            times.add(&name, costs.map(|cost| cost.seconds * 1e3));
            memory.push((name, costs.map(|cost| cost.megabytes)));
        }
        times.finish();

        let mut peaks = Comparison::start("Peak memory, MB");
        for (name, figures) in memory {
            peaks.add(&name, figures);
        }
        peaks.finish();
        Ok(())
    })
}

fn workloads() -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(project_path("benches/workloads"))?;
    let mut folders = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    folders.retain(|path| path.is_dir());
    folders.sort();
    Ok(folders)
}

fn name(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn measure(bench: &Bench, folder: &Path) -> Result<[Cost; 6]> {
    let expected = expected_digest(folder)?;
    let howl = |host: Host| host.prepare(bench, &folder.join("main.howl"), "");
    let go_binary = bench.folder()?.join("by_hand");
    let go_build = Command::new("go").args(&["build", "-buildvcs=false", "-o"]).arg(&go_binary);
    go_build.in_folder(folder).read()?;
    let commands = [
        howl(Host::Vm)?,
        Command::new("lua5.4").arg(folder.join("main.lua")),
        howl(Host::Native)?,
        Command::new(go_binary),
        howl(Host::JavaScript)?,
        Command::new("node").arg(folder.join("main.js")),
    ];
    best_costs(commands.each_ref(), bench.runs(), |stdout| digest(stdout) == expected)
}

fn expected_digest(folder: &Path) -> Result<String> {
    let recorded = folder.join("expected.sha256");
    if recorded.exists() {
        return Ok(fs::read_to_string(recorded)?.trim().to_owned());
    }
    let text = fs::read_to_string(folder.join("expected.txt"));
    Ok(digest(&text.context("cannot read expected.txt")?))
}

fn digest(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A table of each host beside its peer, which ends with a summary of their ratios.
struct Comparison {
    table: Table,
    ratios: [Vec<f64>; 3],
}

impl Comparison {
    fn start(subject: &str) -> Self {
        Self { table: Table::start(subject, &HEADINGS), ratios: Default::default() }
    }

    fn add(&mut self, name: &str, figures: Figures) {
        let mut cells = Vec::new();
        for ([howl, peer], ratios) in figures.as_chunks().0.iter().zip(&mut self.ratios) {
            let ratio = howl / peer;
            cells.extend([format!("{howl:.1}"), format!("{peer:.1}"), format!("{ratio:.2}")]);
            ratios.push(ratio);
        }
        self.table.row(name, cells);
    }

    fn finish(self) {
        self.summarise("**Geometric mean**", |ratios| {
            (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
        });
        self.summarise("**Worst**", |ratios| ratios.iter().copied().fold(0.0, f64::max));
    }

    fn summarise(&self, name: &str, summary: fn(&[f64]) -> f64) {
        let cells = |ratios| [String::new(), String::new(), format!("{:.2}", summary(ratios))];
        self.table.row(name, self.ratios.iter().map(Vec::as_slice).flat_map(cells));
    }
}
