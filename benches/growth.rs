//! How much longer ten times the input takes, for each topic of the programs in `growth/`.
//!
//! `growth/timing.howl` describes the arguments and the output of those programs.

pub mod support;

use anyhow::{Context, Result, bail, ensure};
use std::path::PathBuf;
use support::{Bench, Command, Host, Table, project_path};

const PROGRAMS: [&str; 6] = ["building", "indexing", "strings", "encodings", "lists", "dicts"];
const HOSTS: [Host; 4] = [Host::Vm, Host::Interpreter, Host::Native, Host::JavaScript];
const SIZES: [u32; 2] = [20_000, 200_000];

/// Proportional growth gives 10; the rest allows for a logarithm and for the processor's caches.
const TOO_STEEP: f64 = 15.0;

struct Topic {
    program: &'static str,
    name: String,
}

impl Topic {
    fn title(&self) -> String {
        format!("{}/{}", self.program, self.name)
    }
}

fn main() -> Result<()> {
    support::main(&["go", "node"], |bench| {
        let topics = bench.select(topics(bench)?, Topic::title)?;
        let [small, large] = SIZES;
        println!("Milliseconds for {large} items, and their ratio to the time for {small}.");
        let headings = HOSTS.map(|host| [host.name(), "Ratio"]);
        let table = Table::start("Topic", headings.as_flattened());
        let mut steep = Vec::new();
        for topics in topics.chunk_by(|a, b| a.program == b.program) {
            let source = source(topics[0].program);
            let commands = HOSTS.iter().map(|host| host.prepare(bench, &source, ""));
            let commands = commands.collect::<Result<Vec<_>>>()?;
            for topic in topics {
                let title = topic.title();
                let times = measure(&commands, &topic.name, bench.runs())
                    .with_context(|| format!("in topic {title}"))?;
                steep.extend(report(&table, &title, times));
            }
        }
        let steep = if steep.is_empty() { "none".to_owned() } else { steep.join(", ") };
        println!("\nRatios of {TOO_STEEP} or more: {steep}.");
        Ok(())
    })
}

fn source(program: &str) -> PathBuf {
    project_path(&format!("benches/growth/{program}.howl"))
}

fn topics(bench: &Bench) -> Result<Vec<Topic>> {
    let mut topics = Vec::new();
    for program in PROGRAMS {
        let names = Host::Vm.prepare(bench, &source(program), "")?.read()?;
        topics.extend(names.lines().map(|name| Topic { program, name: name.to_owned() }));
    }
    Ok(topics)
}

/// For each host, its best time in milliseconds at each size. All must compute the same result.
fn measure(commands: &[Command], topic: &str, runs: usize) -> Result<[[f64; 2]; 4]> {
    let mut times = [[f64::INFINITY; 2]; 4];
    let mut digests = [None, None];
    for _ in 0..runs {
        for ((host, command), best) in HOSTS.iter().zip(commands).zip(&mut times) {
            for ((size, best), expected) in SIZES.iter().zip(best).zip(&mut digests) {
                let stdout = command.clone().arg(topic).arg(size.to_string()).read()?;
                let Some((milliseconds, digest)) = stdout.split_once(' ') else {
                    bail!("{} printed {stdout:?}", host.name());
                };
                let agrees = expected.get_or_insert_with(|| digest.to_owned()) == digest;
                ensure!(agrees, "{} and the VM disagree at size {size}", host.name());
                *best = best.min(milliseconds.parse()?);
            }
        }
    }
    Ok(times)
}

/// Prints a topic's row, and describes each of its ratios that is too steep.
fn report(table: &Table, title: &str, times: [[f64; 2]; 4]) -> Vec<String> {
    let (mut cells, mut steep) = (Vec::new(), Vec::new());
    for (host, [small, large]) in HOSTS.iter().zip(times) {
        let ratio = large / small;
        let emphasis = if ratio >= TOO_STEEP { "**" } else { "" };
        cells.extend([format!("{large:.2}"), format!("{emphasis}{ratio:.1}{emphasis}")]);
        steep.extend((ratio >= TOO_STEEP).then(|| format!("{title} ({})", host.name())));
    }
    table.row(title, cells);
    steep
}
