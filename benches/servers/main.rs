//! Requests a second for a JSON route under `wrk`, against servers written by hand, and memory over
//! a million requests.

#[path = "../support/mod.rs"]
pub mod support;

use anyhow::{Context, Result, ensure};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use support::{Bench, Command, Host, Table, howlframe, project_path};

const BODY: &str = "{\"healthy\":true,\"service\":\"bench\",\"version\":3}\n";
const REQUESTS: f64 = 1e6;

fn main() -> Result<()> {
    support::main(&["wrk", "go", "node"], |bench| {
        let headings = ["Howl", "By hand", "Ratio", "MB, warm", "MB, a million later"];
        let table = Table::start("Requests a second", &headings);
        let hosts = vec![Host::Vm, Host::Native, Host::JavaScript];
        for host in bench.select(hosts, |host| host.name().to_owned())? {
            let (howl, peer) = (start_howl(bench, host)?, start_peer(bench, host)?);
            // They take turns, so a busy spell falls on both alike.
            let (mut own, mut other) = (0.0_f64, 0.0_f64);
            for _ in 0..bench.runs() {
                (own, other) = (own.max(howl.load()?.rate), other.max(peer.load()?.rate));
            }
            let (warm, mut served) = (howl.megabytes()?, 0.0);
            while served < REQUESTS {
                served += howl.load()?.requests;
            }
            let rates = [format!("{own:.0}"), format!("{other:.0}"), format!("{:.2}", own / other)];
            let memory = [warm, howl.megabytes()?].map(|megabytes| format!("{megabytes:.1}"));
            table.row(host.name(), rates.into_iter().chain(memory));
        }
        Ok(())
    })
}

fn start_howl(bench: &Bench, host: Host) -> Result<Server> {
    let source = project_path("benches/servers/main.howl");
    Server::start(&match host {
        Host::Vm => howlframe("run").args(&["--port=0", "--allow-caps=network"]).arg(source),
        _ => host.prepare(bench, &source, "network")?.env("HOWLFRAME_PORT", "0"),
    })
}

/// The VM's peer is the Go server too.
fn start_peer(bench: &Bench, host: Host) -> Result<Server> {
    let folder = project_path("benches/servers");
    if let Host::JavaScript = host {
        return Server::start(&Command::new("node").arg(folder.join("main.js")));
    }
    let binary = bench.folder()?.join("by_hand");
    Command::new("go").args(&["build", "-o"]).arg(&binary).arg(folder.join("main.go")).read()?;
    Server::start(&Command::new(binary))
}

struct Server {
    process: duct::ReaderHandle,
    address: String,
}

struct Load {
    requests: f64,
    rate: f64,
}

impl Server {
    /// Fails unless it gives the right answer.
    fn start(command: &Command) -> Result<Self> {
        let mut server = Self { process: command.expression().reader()?, address: String::new() };
        let line = BufReader::new(&server.process).lines().next().context("no announcement")??;
        server.address = line.replace("Listening on ", "127.0.0.1:");
        let mut stream = TcpStream::connect(&server.address)?;
        stream.write_all(b"GET /status HTTP/1.0\r\n\r\n")?;
        let answer = std::io::read_to_string(stream)?;
        ensure!(answer.ends_with(BODY), "the wrong answer:\n{answer}");
        Ok(server)
    }

    fn load(&self) -> Result<Load> {
        let wrk = Command::new("wrk").args(&["--threads=1", "--connections=50", "--duration=5s"]);
        let report = wrk.arg(format!("http://{}/status", self.address)).read()?;
        ensure!(!report.contains("errors") && !report.contains("Non-2xx"), "failures:\n{report}");
        let (requests, rate) = (figure(&report, "requests in")?, figure(&report, "Requests/sec")?);
        Ok(Load { requests, rate })
    }

    /// Resident memory, in units of 10^6 bytes.
    fn megabytes(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.pids()[0]))?;
        Ok(figure(&status, "VmRSS")? * 1024.0 / 1e6)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It fails only if the server has ended already.
        let _ = self.process.kill();
    }
}

/// The first number on the line that holds `label`.
fn figure(report: &str, label: &str) -> Result<f64> {
    let line = report.lines().find(|line| line.contains(label));
    line.and_then(|line| line.split_whitespace().find_map(|word| word.parse().ok()))
        .with_context(|| format!("no `{label}` in:\n{report}"))
}
