//! What compiling, starting and comparing hosts cost, and a real tool on a large input.

mod editing;
mod log_summary;
mod sources;
#[path = "../support/mod.rs"]
pub mod support;

use anyhow::Result;
use sources::Program;
use std::fs;
use std::path::Path;
use std::time::Instant;
use support::{Bench, Command, Cost, Table, best_costs, howlframe};

type Section = fn(&Bench) -> Result<()>;

const SECTIONS: [(&str, Section); 7] = [
    ("small_functions", |bench| builds(bench, "Small functions", sources::small_functions, 10_000)),
    ("long_function", |bench| builds(bench, "One long function", sources::long_function, 5_000)),
    ("artifact", artifact),
    ("start_up", start_up),
    ("editing", editing::measure),
    ("parity", parity),
    ("log_summary", log_summary::measure),
];

/// A start is so short that it takes many tries to meet a quiet moment.
const STARTS_PER_RUN: usize = 100;
const PARITY_PROGRAMS: u32 = 100;

fn main() -> Result<()> {
    support::main(&["go", "node", "time"], |bench| {
        let sections = bench.select(SECTIONS.to_vec(), |(name, _)| name.to_string())?;
        sections.iter().try_for_each(|(_, section)| section(bench))
    })
}

/// Builds a program of `lines` lines, and one of ten times as many, for each target.
fn builds(
    bench: &Bench,
    subject: &str,
    generate: fn(usize) -> Program,
    lines: usize,
) -> Result<()> {
    let (small, large) = (generate(lines), generate(10 * lines));
    let [few, many] = [lines, 10 * lines].map(|lines| format!("{lines} lines, s"));
    let table = Table::start(subject, &[&few, "MB", &many, "MB", "Time ratio"]);
    for target in ["bytecode", "go", "js"] {
        let small = build(bench, &small, target, true)?;
        // On the large program, Go's own compiler would take up most of the benchmark.
        let large = build(bench, &large, target, target != "go")?;
        let ratio = format!("{:.1}", large.seconds / small.seconds);
        table.row(target, [cells(small), cells(large)].as_flattened().iter().chain([&ratio]));
    }
    Ok(())
}

fn build(bench: &Bench, program: &Program, target: &str, run_product: bool) -> Result<Cost> {
    let source = bench.write("main.howl", &program.source)?;
    let product = source.with_file_name("product");
    let build = howlframe("build").arg(source).args(&["--target", target, "-o"]).arg(&product);
    let [cost] = best_costs([&build], bench.runs(), |_| true)?;
    if run_product {
        runner(target, &product).time(|stdout| stdout == program.output)?;
    }
    Ok(cost)
}

fn runner(target: &str, product: &Path) -> Command {
    match target {
        "go" => Command::new("go").args(&["run", "."]).in_folder(product),
        "js" => Command::new("node").arg(product.join("app.js")),
        _ => howlframe("run").arg(product),
    }
}

fn cells(cost: Cost) -> [String; 2] {
    [format!("{:.3}", cost.seconds), format!("{:.0}", cost.megabytes)]
}

/// Decodes and verifies large artifacts in this process, and then runs them as a user would.
fn artifact(bench: &Bench) -> Result<()> {
    let table =
        Table::start("Artifact of 100000 lines", &["MB", "Load and verify, ms", "`run`, ms"]);
    for (subject, program) in [
        ("Small functions", sources::small_functions(100_000)),
        ("One long function", sources::long_function(100_000)),
    ] {
        let source = bench.write("main.howl", &program.source)?;
        let product = source.with_extension("hfbc");
        howlframe("build").arg(source).arg("-o").arg(&product).read()?;
        let bytes = fs::read(&product)?;
        let mut loading = f64::INFINITY;
        for _ in 0..bench.runs() {
            let start = Instant::now();
            howlframe_bytecode::load(&bytes)?;
            loading = loading.min(start.elapsed().as_secs_f64());
        }
        let run = runner("bytecode", &product);
        let [run] = best_costs([&run], bench.runs(), |stdout| stdout == program.output)?;
        let figures = [bytes.len() as f64 / 1e6, loading * 1e3, run.seconds * 1e3];
        table.row(subject, figures.map(|figure| format!("{figure:.1}")));
    }
    Ok(())
}

fn start_up(bench: &Bench) -> Result<()> {
    let run = howlframe("run").arg(bench.write("main.howl", "(cli_app (print \"hello\"))\n")?);
    let starts = (0..bench.runs() * STARTS_PER_RUN).map(|_| run.time(|out| out == "hello\n"));
    let mut times = starts.collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    let figures = [times[0], times[times.len() / 2]].map(|time| format!("{:.2}", time * 1e3));
    Table::start("Start-up", &["Best, ms", "Median, ms"]).row("`run` of one line", figures);
    Ok(())
}

fn parity(bench: &Bench) -> Result<()> {
    // This one leaves the standard library in Go's cache.
    time_parity(bench, 1)?;
    let seconds = time_parity(bench, PARITY_PROGRAMS)?;
    let figures = [seconds, seconds / f64::from(PARITY_PROGRAMS)].map(|time| format!("{time:.3}"));
    Table::start("Parity on all hosts", &["All, s", "Each, s"])
        .row(&format!("{PARITY_PROGRAMS} new programs"), figures);
    Ok(())
}

/// The seconds that `parity` takes on `count` programs that no cache has seen.
fn time_parity(bench: &Bench, count: u32) -> Result<f64> {
    let folder = bench.folder()?;
    for index in 0..count {
        let source = sources::small_program(index, fastrand::u32(..));
        fs::write(folder.join(format!("program_{index}.howl")), source)?;
    }
    let parity = howlframe("parity").arg("--require-all").arg(folder);
    parity.env("HOWLFRAME_CACHE", bench.folder()?).time(|_| true)
}
