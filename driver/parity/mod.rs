//! `howlframe parity`: run each case on every host, and compare the hosts with each other and
//! with what the case expects.

mod case;
mod client;
mod comments;
mod difference;
mod discover;
mod judge;
mod manifest;
mod matrix;
mod observe;
mod progress;
mod report;
mod server;
mod shapes;
mod side_by_side;
mod visible;

pub use difference::first_difference;
pub use discover::{CaseId, list_cases};

use crate::cli::{Parity, ReportFormat};
use crate::failure::{self, Failure, Outcome};
use crate::hosts::Host;
use crate::output::{self, Output};
use case::Case;
use discover::Found;
use howlframe_operations::ErrorClass;
use judge::Problem;
use progress::Progress;
use report::Verdict;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Mutex, mpsc};
use std::thread;

pub fn run(options: &Parity) -> Outcome {
    let mut found = Vec::new();
    for path in &options.paths {
        found.extend(discover::find(path)?);
    }
    found.retain(|it| options.cases.is_empty() || options.cases.contains(&it.id.name));
    if found.is_empty() {
        let message = "no case was found; a case is a .howl file that is not a module, or an \
                       entry of a manifest";
        return Err(Failure::error(ErrorClass::ValueError, message));
    }
    options.html.iter().try_for_each(|path| output::check_destination(path, &options.paths))?;

    let verdicts = decide_all(found, options)?;
    let totals = report::finish(&verdicts, options.format)?;
    if let Some(path) = options.html.clone() {
        let contents = matrix::html(&verdicts, &totals).into();
        output::write_all(&[Output { path, contents, executable: false }], &options.paths)?;
    }
    failure::exit(u8::from(totals.failed > 0))
}

fn decide_all(found: Vec<Found>, options: &Parity) -> Outcome<Vec<Verdict>> {
    let jobs = options.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let (progress, mut verdicts) = (Progress::new(found.len()), Vec::new());
    in_order(
        found,
        jobs,
        |Found { id, case }| progress.during(&id.name, || decide(&id, case, options)),
        |verdict| {
            let verdict = verdict?;
            if options.format == ReportFormat::Text {
                progress.line(&verdict)?;
            }
            verdicts.push(verdict);
            Ok(())
        },
    )?;
    Ok(verdicts)
}

/// Works on `jobs` items at once, and hands over each result once all before it have been.
fn in_order<Item: Send, Product: Send>(
    items: Vec<Item>,
    jobs: usize,
    work: impl Fn(Item) -> Product + Sync,
    mut take: impl FnMut(Product) -> Outcome,
) -> Outcome {
    let jobs = jobs.min(items.len());
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().ok()?.next();
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, jobs) {
            let (next, work) = (&next, &work);
            scope.spawn(move || {
                std::iter::from_fn(next)
                    .try_for_each(|(index, item)| sender.send((index, work(item))).ok())
            });
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, product) in receiver {
            early.insert(index, product);
            while let Some(product) = early.remove(&due) {
                take(product)?;
                due += 1;
            }
        }
        Ok(())
    })
}

fn decide(id: &CaseId, case: Result<Case, String>, options: &Parity) -> Outcome<Verdict> {
    let mut verdict = Verdict::new(id.name.clone());
    let outcome = match case {
        Ok(case) => compare(case, options, &mut verdict),
        Err(complaint) => Err(Failure::Usage(complaint)),
    };
    match outcome {
        Ok(()) => {}
        Err(stop @ Failure::Exit(_)) => return Err(stop),
        Err(failure) => verdict.problems.push(Problem::of_the_case(failure.to_string())),
    }
    verdict.conclude(id, options);
    Ok(verdict)
}

fn compare(case: Case, options: &Parity, verdict: &mut Verdict) -> Outcome {
    for host in chosen_hosts(&case, &options.targets) {
        match host.check_toolchain() {
            Ok(()) => verdict.hosts.push(host),
            Err(missing) => verdict.unsupported.push(Problem::on(host, missing.to_string())),
        }
    }
    let (case, observations) = observe::on_hosts(case, &verdict.hosts, options.time_limit)?;
    verdict.problems = judge::problems(&case, &observations);
    if options.html.is_some() && !verdict.problems.is_empty() {
        verdict.comparisons = side_by_side::outputs(&case, &observations);
    }
    Ok(())
}

/// The hosts that both the case and the command line allow, the reference first.
fn chosen_hosts(case: &Case, requested: &[Host]) -> Vec<Host> {
    let mut hosts = match &case.hosts {
        Some(hosts) => hosts.clone(),
        None if requested.is_empty() => Host::DEFAULTS.to_vec(),
        None => requested.to_vec(),
    };
    hosts.retain(|host| requested.is_empty() || requested.contains(host));
    hosts.sort();
    hosts.dedup();
    hosts
}
