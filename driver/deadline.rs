//! The backstop behind `run --deadline`.
//!
//! Each runtime ends its program at the deadline and flushes its output, but cannot reach the
//! children of its children. So `run` starts itself again, and kills that process's whole group
//! when it ends or overstays. The group is a session, because job control does not apply across
//! sessions: the program can read the terminal without taking it from the rest of a pipeline.

use crate::failure::{self, Failure, Outcome, Phase, Report};
use crate::process::{self, Child};
use howlframe_operations::ErrorClass;
use rustix::process::{Pid, Signal, getppid, kill_process, setsid};
use signal_hook::consts::SIGUSR1;
use std::ffi::OsString;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// The time that a runtime has, beyond the deadline, to start up and to end the program itself.
const GRACE: Duration = Duration::from_secs(1);

/// How often the supervisor looks whether compiling is over.
const START_POLL: Duration = Duration::from_millis(20);

/// Runs the command line again, as the supervised process.
pub fn supervise(arguments: &[OsString], limit: Duration) -> Outcome {
    let started = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(SIGUSR1, Arc::clone(&started))
        .map_err(|error| Failure::io("watch the deadline", error))?;
    let arguments = ["--supervised".into()].into_iter().chain(arguments.iter().cloned());
    let child = Child::start(process::howlframe(arguments)?)?;
    while !started.load(Ordering::Relaxed) && child.wait_for(START_POLL)?.is_none() {}
    match child.wait_for(limit + GRACE)? {
        Some(code) => failure::exit(code),
        None => {
            let limit = limit.as_millis();
            let message = format!("deadline of {limit} ms exceeded; raise it with --deadline");
            Err(Report::new(Phase::Runtime, ErrorClass::LimitExceeded, message, &[]).into())
        }
    }
}

/// The supervised process's view of the one that started it.
pub struct Supervisor(Option<Pid>);

impl Supervisor {
    pub fn of_this_process() -> Self {
        Self(getppid())
    }

    /// Leaves for a session of its own and starts the clock, so that compiling does not count.
    pub fn start_clock(self) -> Outcome {
        let fail = |error: std::io::Error| Failure::io("watch the deadline", error);
        let supervisor = self.0.filter(|_| getppid() == self.0).ok_or(Failure::Exit(1))?;
        setsid().and_then(|_| kill_process(supervisor, Signal::USR1)).map_err(|it| fail(it.into()))
    }
}
