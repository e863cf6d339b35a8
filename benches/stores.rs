//! What a put costs in a small `file://` store and in a large one.

pub mod support;

use anyhow::Result;
use std::fs;
use support::{Bench, Command, Host, Table, project_path};

const HOSTS: [Host; 4] = [Host::Vm, Host::Interpreter, Host::Native, Host::JavaScript];
const SIZES: [u32; 2] = [1_000, 100_000];

/// Enough for the journal to outgrow the large store, so that its share of a fold is counted.
const PUTS: u32 = 110_000;

fn main() -> Result<()> {
    support::main(&["go", "node"], |bench| {
        println!("Microseconds for a put, over {PUTS} of them. The goal is a ratio under 2.");
        let table = Table::start("Host", &["1,000 records", "100,000 records", "Ratio"]);
        for host in bench.select(HOSTS.to_vec(), |host| host.name().to_owned())? {
            let source = project_path("benches/stores.howl");
            let command = host.prepare(bench, &source, "database,filesystem")?;
            let mut best = [f64::INFINITY; 2];
            for _ in 0..bench.runs() {
                for (best, size) in best.iter_mut().zip(SIZES) {
                    *best = best.min(put_cost(bench, &command, size)?);
                }
            }
            let [small, large] = best;
            let ratio = format!("{:.2}", large / small);
            table.row(host.name(), [format!("{small:.0}"), format!("{large:.0}"), ratio]);
        }
        Ok(())
    })
}

fn put_cost(bench: &Bench, command: &Command, records: u32) -> Result<f64> {
    let member =
        |n| format!(r#""{n}":{{"id":{n},"title":"a note of an ordinary length","done":false}}"#);
    let members: Vec<_> = (0..records).map(member).collect();
    let folder = bench.folder()?;
    fs::write(folder.join("db.json"), format!("{{{}}}", members.join(",")))?;
    let milliseconds = command.clone().arg(PUTS.to_string()).in_folder(&folder).read()?;
    Ok(milliseconds.trim().parse::<f64>()? * 1000.0 / f64::from(PUTS))
}
