//! What is wrong with a case's runs: where hosts disagree, and where they miss an expectation.

use super::case::{Case, Expected, Requests};
use super::client;
use super::difference::first_difference;
use super::observe::{Entry, Observation};
use super::server::Request;
use super::visible;
use crate::hosts::Host;
use crate::process::Ending;
use serde::Serialize;
use std::path::Path;

/// How much of stderr is quoted to explain an ending.
const QUOTED_LINES: usize = 12;
const QUOTED_WIDTH: usize = 200;

#[derive(Debug, Serialize)]
pub struct Problem {
    /// The hosts that it shows on. None, where the case could not be run.
    pub hosts: Vec<Host>,
    pub message: String,
}

impl Problem {
    pub fn on(host: Host, message: String) -> Self {
        Self { hosts: vec![host], ..Self::of_the_case(message) }
    }

    pub fn of_the_case(message: String) -> Self {
        Self { hosts: Vec::new(), message: message.trim_end().to_owned() }
    }
}

pub fn problems(case: &Case, runs: &[Observation]) -> Vec<Problem> {
    if let Some(first) = runs.first()
        && case.expected.class.is_none()
        && runs.iter().all(|run| !run.compiled)
    {
        let message = format!("no host compiles the program{}", quoted_stderr(first));
        return vec![Problem { hosts: runs.iter().map(|run| run.host).collect(), message }];
    }
    let mut problems: Vec<Problem> = Vec::new();
    let reference = reference(case, runs);
    for run in runs {
        let reference = reference.filter(|_| has_exited(run));
        let messages = reference.map(|it| disagreements(it, run)).unwrap_or_default();
        for message in messages.into_iter().chain(shortfalls(case, run)) {
            match problems.iter_mut().find(|problem| problem.message == message) {
                Some(problem) => problem.hosts.push(run.host),
                None => problems.push(Problem { hosts: vec![run.host], message }),
            }
        }
    }
    problems
}

/// The run that the others are held to, so that the blame falls on the odd one out: one that meets
/// the expectations if any does, then the one that most agree with, then the first.
pub fn reference<'a>(case: &Case, runs: &'a [Observation]) -> Option<&'a Observation> {
    runs.iter().filter(|run| has_exited(run)).min_by_key(|run| {
        let dissenters = runs.iter().filter(|other| !disagreements(run, other).is_empty());
        (!shortfalls(case, run).is_empty(), dissenters.count())
    })
}

fn has_exited(run: &Observation) -> bool {
    matches!(run.ending, Ending::Exited(_))
}

/// What is wrong with a run, whatever the other hosts did.
fn shortfalls(case: &Case, run: &Observation) -> Vec<String> {
    let Ending::Exited(code) = run.ending else { return vec![run.ending.to_string()] };
    [unmet(&case.expected, run, code), client::unmet(&case.questions, &run.answers)].concat()
}

fn disagreements(reference: &Observation, run: &Observation) -> Vec<String> {
    let name = &reference.host.to_string();
    let differ =
        |what, left: &[u8], right: &[u8]| first_difference(what, (name, left), ("got", right));
    let ending = (run.compiled != reference.compiled || run.ending != reference.ending)
        .then(|| format!("{}, but {name} {}{}", fate(run), fate(reference), quoted_stderr(run)));
    let mut paths = reference.files.keys().chain(run.files.keys());
    let file = paths.find_map(|path| file_difference(path, name, reference.files.get(path), run));
    let requests = [reference, run].map(|run| request_lines(&run.requests));
    [
        ending,
        differ("stdout", &reference.stdout, &run.stdout),
        differ("stderr", &reference.stderr, &run.stderr),
        file,
        differ("the list of requests", requests[0].as_bytes(), requests[1].as_bytes()),
        reference.answers.iter().zip(&run.answers).find_map(|(left, right)| {
            first_difference(&left.title, (name, &left.transcript()), ("got", &right.transcript()))
        }),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn unmet(expected: &Expected, run: &Observation, code: u8) -> Vec<String> {
    let mut unmet = Vec::new();
    let [stdout, stderr] = [&run.stdout, &run.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    if let Some(class) = expected.class
        && (code == 0 || !stderr.contains(&format!("error[{class}]")))
    {
        unmet.push(format!("{}, but {class} was expected{}", fate(run), quoted_stderr(run)));
    }
    if let Some(exit) = expected.exit.filter(|&exit| exit != code) {
        unmet.push(format!(
            "{}, but exit code {exit} was expected{}",
            fate(run),
            quoted_stderr(run)
        ));
    }
    let streams =
        [("stdout", &expected.stdout, &run.stdout), ("stderr", &expected.stderr, &run.stderr)];
    for (what, wanted, got) in streams {
        let Some(wanted) = wanted else { continue };
        let [wanted, got] = [wanted.as_bytes(), got]
            .map(|it| if expected.trimmed { trim(it) } else { it.to_vec() });
        unmet.extend(first_difference(what, ("expected", &wanted), ("got", &got)));
    }
    for text in expected.messages.iter().filter(|&text| !stderr.contains(text)) {
        unmet.push(format!("stderr does not hold {text:?}{}", quoted_stderr(run)));
    }
    for (what, output) in [("stdout", &stdout), ("stderr", &stderr)] {
        let leaks = expected.forbidden.iter().filter(|&text| output.contains(text));
        unmet.extend(leaks.map(|text| format!("{what} holds the forbidden text {text:?}")));
    }
    unmet.extend(unmet_files(expected, run));
    unmet.extend(
        expected.requests.as_ref().and_then(|wanted| unmet_requests(wanted, &run.requests)),
    );
    unmet
}

fn unmet_files(expected: &Expected, run: &Observation) -> impl Iterator<Item = String> {
    let present = expected.files.iter().filter_map(|(path, text)| match text {
        Some(text) => {
            file_difference(path, "expected", Entry::file(text.as_bytes()).ok().as_ref(), run)
        }
        None => (!run.files.contains_key(path)).then(|| format!("{} is missing", path.display())),
    });
    let absent = expected.absent_files.iter().filter(|&path| run.files.contains_key(path));
    present.chain(absent.map(|path| format!("{} exists, but must not", path.display())))
}

fn unmet_requests(wanted: &Requests, seen: &[Request]) -> Option<String> {
    let (met, wanted) = match wanted {
        Requests::Count(count) => (seen.len() == *count, format!("{count}\n")),
        Requests::Exactly(list) => (
            seen.len() == list.len() && seen.iter().zip(list).all(|(seen, it)| seen.fits(it)),
            format!("{}\n{}", list.len(), request_lines(list)),
        ),
    };
    let (count, seen) = (seen.len(), request_lines(seen));
    (!met).then(|| {
        format!("requests expected: {wanted}requests seen: {count}\n{seen}").trim_end().into()
    })
}

fn request_lines(requests: &[Request]) -> String {
    requests.iter().map(|request| format!("  {request}\n")).collect()
}

fn file_difference(
    path: &Path,
    origin: &str,
    wanted: Option<&Entry>,
    run: &Observation,
) -> Option<String> {
    let describe = |entry: Option<&Entry>| match entry {
        None => "missing".to_owned(),
        Some(Entry::Folder) => "a folder".to_owned(),
        Some(Entry::File(_)) => "a file".to_owned(),
        Some(Entry::Link(target)) => format!("a link to {}", target.display()),
        Some(Entry::Special) => "a special file".to_owned(),
    };
    let name = path.display();
    match (wanted, run.files.get(path)) {
        (Some(Entry::File(wanted)), Some(Entry::File(got))) => {
            first_difference(&format!("the file {name}"), (origin, wanted), ("got", got))
        }
        (wanted, got) if wanted == got => None,
        (wanted, got) => {
            Some(format!("{name} is {} ({origin}: {})", describe(got), describe(wanted)))
        }
    }
}

pub fn fate(run: &Observation) -> String {
    if run.compiled { run.ending.to_string() } else { "did not compile the program".to_owned() }
}

fn quoted_stderr(run: &Observation) -> String {
    // No character takes more than four bytes.
    let start = |line: &[u8]| visible::text(&line[..line.len().min(4 * QUOTED_WIDTH)]);
    let lines = run.stderr.split_inclusive(|&byte| byte == b'\n').take(QUOTED_LINES).map(start);
    lines.map(|line| format!("\n  | {:.QUOTED_WIDTH$}", line.trim_end_matches('\n'))).collect()
}

/// Drops the white space, CR included, at the end of each line and around the whole.
fn trim(text: &[u8]) -> Vec<u8> {
    let lines = text.trim_ascii().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    lines.collect::<Vec<_>>().join(&b'\n')
}
