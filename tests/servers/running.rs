//! A server that runs on one host, and plain TCP clients for it.

use crate::support::{Finished, HOWLFRAME, Project};
use rustix::process::{Pid, Signal, kill_process};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Running {
    pub project: Project,
    pub port: u16,
    child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Running {
    /// `service.howl`, with 100,000 steps for each request.
    pub fn service(target: &str, argument: &str) -> Self {
        let project = Project::with(&[("service.howl", include_str!("service.howl"))]);
        let mut child = Command::new(HOWLFRAME)
            .args(["run", "--target", target, "--port=0", "--max-instructions=100000"])
            .args(["--allow-caps=network:listen,database,filesystem", "service.howl", argument])
            .current_dir(project.path(""))
            .env("HOWLFRAME_CACHE", env!("CARGO_TARGET_TMPDIR"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let mut running = Self { project, port: 0, child, stdout };
        let line = running.next_line();
        running.port = line.strip_prefix("Listening on ").expect(target).parse().unwrap();
        running
    }

    pub fn next_line(&mut self) -> String {
        self.stdout.by_ref().lines().next().unwrap_or(Ok(String::new())).unwrap()
    }

    /// A connection on which these bytes have been sent.
    pub fn send(&self, bytes: impl AsRef<[u8]>) -> TcpStream {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(bytes.as_ref()).unwrap();
        stream
    }

    pub fn get(&self, path: &str) -> (u16, String) {
        answer(self.send(head("GET", path, "")))
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// What it writes from now until it ends.
    pub fn finish(&mut self) -> Finished {
        let (stdout, stderr) = (rest(&mut self.stdout), rest(self.child.stderr.take().unwrap()));
        Finished { code: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

/// The head of the last request on a connection. Each of `fields` ends in CRLF.
pub fn head(method: &str, path: &str, fields: &str) -> String {
    format!("{method} {path} HTTP/1.1\r\nHost: test\r\nConnection: close\r\n{fields}\r\n")
}

pub fn rest(reader: impl Read) -> String {
    std::io::read_to_string(reader).unwrap()
}

/// The status and the body, once the server has closed the connection.
pub fn answer(stream: TcpStream) -> (u16, String) {
    let text = rest(stream);
    let (head, body) = text.split_once("\r\n\r\n").expect("a response");
    (head["HTTP/1.1 ".len()..][..3].parse().unwrap(), body.to_owned())
}
