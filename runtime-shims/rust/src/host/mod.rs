//! What a running program has of the world: its grants, its budgets and its standard streams.

mod ending;
mod input;
mod output;
pub(crate) mod system;
mod tasks;

use std::cell::{Cell, RefCell};
use std::net::{IpAddr, Ipv4Addr};
use std::rc::Rc;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use howlframe_operations::{ErrorClass, MAX_CALL_DEPTH};

use crate::server::Server;
use crate::store::StoreName;
use crate::{Fault, Grants, Value, heap, limits};
use ending::ExitHook;
use input::Input;
use output::Output;
use tasks::Turns;

pub use output::Capture;
pub use tasks::{Inbox, OnEnd, Task, Turn, Wait};

/// The steps between two looks at the heap.
const SLICE: u64 = 1024;
/// The steps between two looks at the clock. They are fewer, because one step can be slow.
const TIMED_SLICE: u64 = 64;

/// The terms on which a program runs. The default grants nothing.
#[derive(Clone, Debug)]
pub struct Settings {
    pub grants: Grants,
    pub arguments: Vec<String>,
    pub max_steps: u64,
    pub max_memory_bytes: u64,
    pub deadline: Option<Duration>,
    pub no_collections: bool,
    pub listen_host: IpAddr,
    /// Takes the place of a server's own.
    pub port: Option<u16>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            grants: Grants::default(),
            arguments: Vec::new(),
            max_steps: 1_000_000_000,
            max_memory_bytes: 4 << 30,
            deadline: None,
            no_collections: false,
            listen_host: Ipv4Addr::LOCALHOST.into(),
            port: None,
        }
    }
}

pub struct Host {
    pub(crate) settings: Settings,
    pub(crate) arguments: Value,
    pub(crate) stores: HashMap<StoreName, Value>,
    pub(crate) server: Server,
    exit_hooks: Vec<ExitHook>,
    /// The one that is running.
    pub task: Task,
    turns: Turns,
    output: Output,
    input: Input,
    started: Instant,
    /// What is left of the slice that `step` spends.
    fuel: u64,
}

impl Host {
    /// A host on the standard streams of this process. Its clock starts now.
    pub fn new(settings: Settings) -> Self {
        heap::set_limit(settings.max_memory_bytes);
        Self {
            arguments: Value::list(settings.arguments.iter().map(|it| Value::string(it)).collect()),
            stores: HashMap::default(),
            server: Server::default(),
            exit_hooks: Vec::new(),
            task: Task::new(Grants::default(), Rc::new(Cell::new(settings.max_steps))),
            turns: Turns::new(&settings),
            output: Output::new(),
            input: Input::default(),
            started: Instant::now(),
            fuel: 0,
            settings,
        }
    }

    /// A host whose stdin is these bytes, and whose stdout and stderr go to `capture`.
    pub fn capturing(settings: Settings, stdin: Vec<u8>, capture: Rc<RefCell<Capture>>) -> Self {
        let output = Output::capturing(capture);
        Self { input: Input::holding(stdin), output, ..Self::new(settings) }
    }

    /// Hands out the next slice of steps, at least one. This is also the safe point at which the
    /// deadline and the memory limit are checked and cycles are collected.
    #[cold]
    pub fn refuel(&mut self) -> Result<u64, Fault> {
        let steps_left = self.task.steps.get();
        if steps_left == 0 {
            let limit = self.settings.max_steps;
            let message =
                format!("step limit of {limit} exceeded; raise it with --max-instructions");
            return Err(Fault::error(ErrorClass::LimitExceeded, message));
        }
        let slice = if self.time_left()?.is_some() { TIMED_SLICE } else { SLICE };
        heap::collect_if_due();
        heap::check()?;
        let slice = slice.min(steps_left);
        self.task.steps.set(steps_left - slice);
        Ok(slice)
    }

    /// Takes back the rest of a slice at the end of a turn, for the tasks that share the budget.
    pub fn return_steps(&mut self, count: u64) {
        self.task.steps.set(self.task.steps.get() + count);
    }

    #[inline]
    pub(crate) fn step(&mut self) -> Result<(), Fault> {
        if self.fuel == 0 {
            self.fuel = self.refuel()?;
        }
        self.fuel -= 1;
        Ok(())
    }

    /// Does work that may block every task, with stdout flushed first. At the deadline the work is abandoned
    /// to its thread, which the end of the process takes with it.
    pub(crate) fn wait<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Fault> {
        self.flush()?;
        let Some(time_left) = self.time_left()? else { return Ok(work()) };
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(work()));
        receiver.recv_timeout(time_left).map_err(|_| self.deadline_exceeded())
    }

    /// How much to read from a source of unknown length: the fewest bytes that the limits refuse.
    pub(crate) fn read_limit(&self) -> u64 {
        self.settings.max_memory_bytes.min(limits::MAX_BYTES as u64) + 1
    }

    fn time_left(&self) -> Result<Option<Duration>, Fault> {
        let left = |limit: Duration| limit.checked_sub(self.started.elapsed());
        self.settings
            .deadline
            .map(|it| left(it).ok_or_else(|| self.deadline_exceeded()))
            .transpose()
    }

    fn deadline_exceeded(&self) -> Fault {
        let limit = self.settings.deadline.unwrap_or_default().as_millis();
        let message = format!("deadline of {limit} ms exceeded; raise it with --deadline");
        Fault::error(ErrorClass::LimitExceeded, message)
    }
}

/// The error for a call deeper than [`MAX_CALL_DEPTH`].
#[cold]
pub fn depth_exceeded() -> Fault {
    let message = format!("call depth limit of {MAX_CALL_DEPTH} exceeded");
    Fault::error(ErrorClass::LimitExceeded, message)
}
