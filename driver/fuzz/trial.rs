//! Runs one source text on the interpreter, which is the reference, and on other hosts beside it.

use crate::cli::ErrorFormat;
use crate::failure::{CALLED_FROM, Failure, Outcome};
use crate::hosts::{self, Host, Job};
use crate::parity::first_difference;
use crate::policy::Policy;
use crate::process::{self, Captured, Ending};
use howlframe_operations::ErrorClass;
use std::fs;
use std::path::Path;
use std::time::Duration;

pub const REFERENCE: Host = Host::Interpreter;

/// Far more than a batch takes. It stops what shrinking has turned into an endless loop.
pub const MAX_STEPS: u64 = 200_000;

const TIME_LIMIT: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub struct Terms<'a> {
    /// Those to compare with the reference.
    pub hosts: &'a [Host],
    /// Whether Go and JavaScript count steps, which changes the code that they are given.
    pub counts_steps: bool,
}

pub struct Trial {
    /// What the reference printed.
    pub stdout: Vec<u8>,
    /// That of the first host to go wrong.
    pub fault: Option<Fault>,
}

#[derive(Clone)]
pub struct Fault {
    pub host: Host,
    pub compiled: bool,
    pub description: String,
}

pub fn run(source: &str, mut terms: Terms) -> Outcome<Trial> {
    let scratch = hosts::scratch_folder()?;
    let file = scratch.path().join("fuzz.howl");
    fs::write(&file, source).map_err(|error| Failure::io("write a program", error))?;
    let expected = match observe(REFERENCE, &file, terms)? {
        Ok(expected) => expected,
        Err(fault) => return Ok(Trial { stdout: Vec::new(), fault: Some(fault) }),
    };
    let limit = format!("error[{}]", ErrorClass::LimitExceeded);
    terms.counts_steps |= String::from_utf8_lossy(&expected.stderr).contains(&limit);
    let mut fault = None;
    for &host in terms.hosts.iter().filter(|&&host| host != REFERENCE) {
        fault =
            observe(host, &file, terms)?.map_or_else(Some, |got| compare(host, &expected, &got));
        if fault.is_some() {
            break;
        }
    }
    Ok(Trial { stdout: expected.stdout, fault })
}

/// A generated program is valid, ends, and never calls `exit`, so anything else is a fault even
/// where all hosts share it.
fn observe(host: Host, file: &Path, terms: Terms) -> Outcome<Result<Captured, Fault>> {
    let job = Job {
        file,
        policy: &Policy { max_instructions: MAX_STEPS, ..Policy::default() },
        format: ErrorFormat::Text,
        arguments: &[],
        tests: false,
        root: None,
        counts_steps: terms.counts_steps,
    };
    let (compiled, mut run) = match host.prepare(&job, file.parent().unwrap_or(file))? {
        Ok(command) => (true, process::capture(&command, TIME_LIMIT)?),
        Err(refusal) => (false, refusal),
    };
    let stderr = String::from_utf8_lossy(&run.stderr);
    if !compiled || !matches!(run.ending, Ending::Exited(0 | 1)) {
        let who = if compiled { "the program" } else { "the compiler" };
        let quote: String = stderr.lines().take(8).map(|it| format!("\n  | {it:.200}")).collect();
        let description = format!("{who} {}{quote}", run.ending);
        return Ok(Err(Fault { host, compiled, description }));
    }
    let lines = run.stderr.split_inclusive(|&byte| byte == b'\n');
    run.stderr =
        lines.filter(|it| !it.starts_with(CALLED_FROM.as_bytes())).flatten().copied().collect();
    Ok(Ok(run))
}

fn compare(host: Host, expected: &Captured, got: &Captured) -> Option<Fault> {
    let [reference, name] = [REFERENCE, host].map(|host| host.to_string());
    let differ = |what, left, right| first_difference(what, (&reference, left), (&name, right));
    let endings = [expected, got].map(|run| run.ending.to_string());
    let description = differ("stdout", &expected.stdout, &got.stdout)
        .or_else(|| differ("stderr", &expected.stderr, &got.stderr))
        .or_else(|| differ("the ending", endings[0].as_bytes(), endings[1].as_bytes()))?;
    Some(Fault { host, compiled: true, description })
}
