//! The log summariser of `examples/` on a large log, on the VM, as a native binary and under Node.

use crate::cells;
use crate::support::{Bench, Host, Table, best_costs, project_path};
use anyhow::{Result, ensure};

const LOG_BYTES: usize = 50_000_000;
const HOSTS: [Host; 3] = [Host::Vm, Host::Native, Host::JavaScript];

struct Log {
    text: String,
    /// The lines that its report must start with.
    totals: String,
}

pub fn measure(bench: &Bench) -> Result<()> {
    let log = generate();
    let path = bench.write("access.log", &log.text)?;
    let grant = format!("filesystem:read={}", path.display());
    let source = project_path("examples/log_summary.howl");
    // Each starts in an empty folder, and the native binary is alone in its own.
    let [vm, native, javascript] = HOSTS.map(|host| -> Result<_> {
        Ok(host.prepare(bench, &source, &grant)?.arg(&path).in_folder(&bench.folder()?))
    });
    let (vm, native, javascript) = (vm?, native?, javascript?);

    let denied = native.clone().env("HOWLFRAME_ALLOW_CAPS", "").output()?;
    ensure!(
        denied.status.code() == Some(1)
            && denied.stdout.is_empty()
            && denied.stderr.starts_with(b"error[CAPABILITY_DENIED]"),
        "without its grant the native binary was not denied: {denied:?}"
    );

    let report = vm.read()?;
    ensure!(report.starts_with(&log.totals), "expected\n{}at the start of\n{report}", log.totals);
    let costs = best_costs([&vm, &native, &javascript], bench.runs(), |stdout| stdout == report)?;

    let table = Table::start("Summarising a 50 MB log", &["Time, s", "MB"]);
    for (host, cost) in HOSTS.iter().zip(costs) {
        table.row(host.name(), cells(cost));
    }
    Ok(())
}

fn generate() -> Log {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut text, mut requests, mut unreadable) = (String::new(), 0, 0);
    while text.len() < LOG_BYTES {
        if random.u32(..1000) == 0 {
            text += "192.0.2.1 - - cut short\n";
            unreadable += 1;
        } else {
            text += &request(&mut random);
            requests += 1;
        }
    }
    Log { text, totals: format!("Requests: {requests}\nUnreadable lines: {unreadable}\n") }
}

fn request(random: &mut fastrand::Rng) -> String {
    let client = format!("198.51.100.{}", random.u8(1..255));
    let (day, hour) = (random.u8(1..=31), random.u8(..24));
    let time = format!("{day:02}/Oct/2026:{hour:02}:{:02}:{:02}", random.u8(..60), random.u8(..60));
    let target = match random.u8(..4) {
        0 => "/".to_owned(),
        1 => format!("/search?q=item{}", random.u16(..)),
        2 => format!("/static/image{}.png", random.u8(..)),
        _ => format!("/products/{}", random.u16(..5000)),
    };
    let status = [200, 200, 200, 200, 200, 301, 304, 404, 500, 503][random.usize(..10)];
    let size = if status == 304 { "-".to_owned() } else { random.u16(..).to_string() };
    let request = format!("\"GET {target} HTTP/1.1\"");
    format!("{client} - - [{time} +0000] {request} {status} {size} \"-\" \"curl/8.5.0\"\n")
}
