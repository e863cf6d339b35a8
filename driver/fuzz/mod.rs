//! `howlframe fuzz`: generate programs, compare the hosts on them, and shrink each disagreement
//! into a case.

mod batch;
mod generate;
mod grammar;
#[cfg(test)]
mod reach;
mod shrink;
mod trial;

use crate::cli::Fuzz;
use crate::console;
use crate::failure::{self, Failure, Outcome};
use crate::hosts::Host;
use generate::Program;
use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, panic, thread};
use trial::{Fault, MAX_STEPS, Terms, Trial};

/// Enough that starting the Go linker and Node costs little for each program.
const BATCH_SIZE: u64 = 200;

/// How many programs pass between two lines of progress.
const PROGRESS_INTERVAL: u64 = 5000;

/// Shrinking runs the checker, which recurses.
const WORKER_STACK_BYTES: usize = 64 << 20;

pub fn run(options: &Fuzz) -> Outcome {
    let mut hosts =
        if options.targets.is_empty() { &Host::DEFAULTS[..] } else { &options.targets }.to_vec();
    hosts.sort();
    hosts.dedup();
    hosts.iter().try_for_each(|host| host.check_toolchain())?;
    let seed = options.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let numbers = options.first..options.first.saturating_add(options.count);
    if options.print {
        let source = |number| batch::source(&[Program::generate(seed, number)]);
        return numbers.map(source).try_for_each(console::line);
    }
    console::line(format_args!("seed {seed}"))?;

    let jobs = options.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let starts = Mutex::new(numbers.clone().step_by(BATCH_SIZE as usize));
    let campaign = Campaign { options, seed, totals: Mutex::default() };
    let work = || {
        while let Some(start) = starts.lock().ok().and_then(|mut starts| starts.next())
            && !campaign.is_over()
        {
            let numbers = start..numbers.end.min(start.saturating_add(BATCH_SIZE));
            let programs: Vec<_> = numbers.map(|number| Program::generate(seed, number)).collect();
            let counts_steps = start / BATCH_SIZE % 4 == 3;
            campaign.settle(&programs, Terms { hosts: &hosts, counts_steps })?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let worker = || thread::Builder::new().stack_size(WORKER_STACK_BYTES);
        let workers: Vec<_> = (0..jobs).map(|_| worker().spawn_scoped(scope, work)).collect();
        workers.into_iter().try_for_each(|worker| -> Outcome {
            let worker = worker.map_err(|error| Failure::io("start a thread", error))?;
            worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
        })
    })?;
    let Totals { passed, failed } = *campaign.totals();
    console::line(format_args!("{passed} passed, {failed} failed"))?;
    failure::exit(u8::from(failed > 0))
}

struct Campaign<'a> {
    options: &'a Fuzz,
    seed: u64,
    totals: Mutex<Totals>,
}

#[derive(Default)]
struct Totals {
    passed: u64,
    failed: u64,
}

impl Campaign<'_> {
    fn totals(&self) -> MutexGuard<'_, Totals> {
        self.totals.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_over(&self) -> bool {
        self.totals().failed >= self.options.max_failures
    }

    /// Counts each program as passed or failed, halving a batch until its faults stand alone.
    /// Tells whether it has found any.
    fn settle(&self, programs: &[Program], terms: Terms) -> Outcome<bool> {
        if self.is_over() {
            return Ok(true);
        }
        let source = batch::source(programs);
        let Trial { stdout, fault } = trial::run(&source, terms)?;
        let is_complete = batch::is_complete(programs, &stdout);
        if fault.is_none() && is_complete {
            self.pass(programs.len() as u64);
            return Ok(false);
        }
        if programs.len() > 1 {
            // The hosts before the faulty one have agreed on all of these programs.
            let faulty = fault.as_ref().filter(|_| is_complete).map(|fault| fault.host);
            let cleared = terms.hosts.iter().position(|&host| Some(host) == faulty).unwrap_or(0);
            let terms = Terms { hosts: &terms.hosts[cleared..], ..terms };
            let (left, right) = programs.split_at(programs.len() / 2);
            if self.settle(left, terms)? | self.settle(right, terms)? {
                return Ok(true);
            }
        }
        let Some(fault) = fault else { return Ok(false) };
        let mut totals = self.totals();
        // Programs that fail only together have each passed by now, and the first takes the blame.
        totals.passed -= u64::from(programs.len() > 1);
        totals.failed += 1;
        drop(totals);
        self.report(programs[0].number, source, fault, terms.counts_steps).map(|()| true)
    }

    fn pass(&self, count: u64) {
        let mut totals = self.totals();
        totals.passed += count;
        if totals.passed % PROGRESS_INTERVAL < count {
            console::write_error(format!("{} of {}\n", totals.passed, self.options.count));
        }
    }

    /// Shrinks the source, saves it as a case and shows it.
    fn report(&self, number: u64, source: String, mut fault: Fault, counts_steps: bool) -> Outcome {
        let (host, compiled) = (fault.host, fault.compiled);
        let terms = Terms { hosts: &[host], counts_steps };
        let shrunk = shrink::shrink(source, |variant| {
            let found = trial::run(variant, terms)?.fault;
            let same = found.filter(|it| (it.host, it.compiled) == (host, compiled));
            Ok(same.map(|same| fault = same).is_some())
        })?;
        let mut case = format!("{shrunk};! max-instructions: {MAX_STEPS}\n");
        if host.is_generated() && !counts_steps {
            case += "; The fault showed in a build without a limit on steps.\n";
        }
        let folder = &self.options.output;
        let path = folder.join(format!("seed_{}_program_{number}.howl", self.seed));
        fs::create_dir_all(folder)
            .and_then(|()| fs::write(&path, case))
            .map_err(|error| Failure::io(format!("write {}", path.display()), error))?;
        let (description, path) = (fault.description, path.display());
        console::line(format_args!(
            "FAIL program {number} on {host}: {description}\n{shrunk}saved as {path}\n"
        ))
    }
}
