//! Whose turn it is. One task runs at a time, and the others follow in the order they became ready.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{mem, thread};

use super::{Host, Settings, system};
use crate::{Closure, Fault, FaultKind, Grants, Value, heap};

/// Is told whether the task failed.
pub type OnEnd = Box<dyn FnOnce(&mut Host, bool)>;

/// Gives the result of the operation that waited.
type Finish = Box<dyn FnOnce() -> Result<Value, Fault>>;

type Message = Box<dyn FnOnce(&mut Host) -> Result<(), Fault> + Send>;

/// What a task counts against the memory limit: a place in a map whose nodes may be half empty.
const TASK_BYTES: usize = 2 * size_of::<Ready>();

pub struct Task {
    /// While the task runs, those in force are in the host's settings instead.
    pub grants: Grants,
    /// The steps that no slice has been given yet, shared with the tasks that it spawns.
    pub steps: Rc<Cell<u64>>,
    /// What the task works on, such as a request.
    pub local: Value,
    /// Its waits hold up every other task.
    pub keeps_turn: bool,
    pub on_end: Option<OnEnd>,
}

impl Task {
    pub(crate) fn new(grants: Grants, steps: Rc<Cell<u64>>) -> Self {
        Self { grants, steps, local: Value::Nil, keeps_turn: false, on_end: None }
    }
}

/// Names one wait of one task. Earlier waits come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wait(u64);

pub enum Turn {
    Start(Rc<Closure>),
    Resume(Wait),
}

/// The way to the program's thread from any other.
#[derive(Clone)]
pub struct Inbox(Sender<Message>);

impl Inbox {
    /// Has `message` run between two turns. If it fails, that ends the program.
    pub fn post(&self, message: impl FnOnce(&mut Host) -> Result<(), Fault> + Send + 'static) {
        // A program that has ended has no use for it.
        let _ = self.0.send(Box::new(message));
    }
}

enum Ready {
    New(Task, Rc<Closure>),
    Woken(Wait),
}

struct Waiter {
    task: Task,
    is_main: bool,
    finish: Finish,
}

pub(super) struct Turns {
    /// By the time from which each is ready, which for a sleeper is still to come, and then by number.
    /// `None` is the end of the program.
    queue: BTreeMap<(Duration, u64), Option<Ready>>,
    waiters: BTreeMap<Wait, Waiter>,
    /// The number of the latest place in the queue.
    count: u64,
    latest_wait: Wait,
    /// Set from the end of a wait until its operation runs again.
    finish: Option<Finish>,
    is_main_running: bool,
    main_grants: Grants,
    inbox: Inbox,
    messages: Receiver<Message>,
    is_inbox_open: bool,
    contains_errors: bool,
}

impl Turns {
    pub fn new(settings: &Settings) -> Self {
        let (sender, messages) = mpsc::channel();
        Self {
            queue: BTreeMap::new(),
            waiters: BTreeMap::new(),
            count: 0,
            latest_wait: Wait(0),
            finish: None,
            is_main_running: true,
            main_grants: settings.grants.clone(),
            inbox: Inbox(sender),
            messages,
            is_inbox_open: false,
            contains_errors: false,
        }
    }

    fn enqueue(&mut self, time: Duration, ready: impl Into<Option<Ready>>) {
        self.count += 1;
        self.queue.insert((time, self.count), ready.into());
    }

    /// Whether no task but the running one exists, or can come from outside.
    fn are_over(&self) -> bool {
        self.queue.is_empty() && self.waiters.is_empty() && !self.is_inbox_open
    }
}

/// Starting and ending tasks.
impl Host {
    /// A task with the runner's grants, and steps of its own.
    pub fn independent_task(&self) -> Task {
        Task::new(self.turns.main_grants.clone(), Rc::new(Cell::new(self.settings.max_steps)))
    }

    /// Queues a task. `body` is a function of no arguments.
    pub fn start_task(&mut self, body: Value, task: Task) {
        if let Value::Function(body) = &body {
            heap::charge(TASK_BYTES);
            self.turns.enqueue(self.started.elapsed(), Ready::New(task, body.clone()));
        }
    }

    /// Ends the program after the tasks that are ready now have had their turns.
    pub(crate) fn end_in_turn(&mut self) {
        self.turns.enqueue(self.started.elapsed(), None);
    }

    pub fn end_task(&mut self, has_failed: bool) {
        if !self.turns.is_main_running {
            heap::refund(TASK_BYTES);
        }
        if let Some(on_end) = self.task.on_end.take() {
            on_end(self, has_failed);
        }
        self.put_down();
    }

    /// From now on an error in any task but the main one ends only that task.
    pub fn contain_errors(&mut self) {
        self.turns.contains_errors = true;
    }

    /// Whether the program outlives this fault of the running task. It never outlives its deadline.
    pub fn contains(&self, fault: &Fault) -> bool {
        matches!(fault.kind(), FaultKind::Error { .. })
            && self.turns.contains_errors
            && !self.turns.is_main_running
            && self.time_left().is_ok()
    }

    /// Keeps the program going, with or without tasks.
    pub fn open_inbox(&mut self) -> Inbox {
        self.turns.is_inbox_open = true;
        self.turns.inbox.clone()
    }
}

/// Giving way.
impl Host {
    /// The result of the operation, if it is running again after its wait.
    pub(crate) fn resumed(&mut self) -> Option<Result<Value, Fault>> {
        self.turns.finish.take().map(|finish| finish())
    }

    /// Lets the other tasks run while `work` is done on another thread, and then makes its outcome
    /// into a value. A `finish` that is never called is dropped when the program ends.
    pub(crate) fn give_way<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
        finish: impl FnOnce(T) -> Result<Value, Fault> + 'static,
    ) -> Result<Value, Fault> {
        if self.blocks() {
            return finish(self.wait(work)?);
        }
        self.flush()?;
        let (sender, outcome) = mpsc::channel();
        let (inbox, wait, started) = (self.turns.inbox.clone(), self.new_wait(), self.started);
        let job = move || {
            let _ = sender.send(work());
            let time = started.elapsed();
            inbox.post(move |host| {
                host.turns.enqueue(time, Ready::Woken(wait));
                Ok(())
            });
        };
        thread::Builder::new()
            .spawn(job)
            .map_err(|error| system::failure("cannot wait", &error))?;
        let finish = move || finish(outcome.recv().expect("the outcome is sent before the news"));
        Err(self.stand_aside(wait, Box::new(finish)))
    }

    /// Lets the other tasks run for that long, and until those that are ready by then have had a turn.
    pub(crate) fn pause(&mut self, length: Duration) -> Result<(), Fault> {
        if self.blocks() {
            return if length.is_zero() {
                Ok(())
            } else {
                self.wait(move || thread::sleep(length))
            };
        }
        let wait = self.new_wait();
        self.turns.enqueue(self.started.elapsed() + length, Ready::Woken(wait));
        Err(self.stand_aside(wait, Box::new(|| Ok(Value::Nil))))
    }

    /// The wait for which an operation has just stopped.
    pub fn latest_wait(&self) -> Wait {
        self.turns.latest_wait
    }

    fn blocks(&self) -> bool {
        self.task.keeps_turn || self.turns.are_over()
    }

    fn new_wait(&mut self) -> Wait {
        self.turns.latest_wait.0 += 1;
        self.turns.latest_wait
    }

    fn stand_aside(&mut self, wait: Wait, finish: Finish) -> Fault {
        let waiter = Waiter { task: self.put_down(), is_main: self.turns.is_main_running, finish };
        self.turns.waiters.insert(wait, waiter);
        Fault::wait()
    }
}

/// Passing the turn on.
impl Host {
    /// Waits until some task is ready, and makes it the running one. `None` ends the program.
    pub fn next_turn(&mut self) -> Result<Option<Turn>, Fault> {
        loop {
            while let Ok(message) = self.turns.messages.try_recv() {
                message(self)?;
            }
            if self.turns.are_over() {
                return Ok(None);
            }
            let time_left = self.time_left();
            // The deadline is reported where the longest wait is.
            if let (Err(fault), Some(&wait)) = (&time_left, self.turns.waiters.keys().next()) {
                let (turn, fault) = (self.begin(Ready::Woken(wait)), fault.clone());
                self.turns.finish = Some(Box::new(|| Err(fault)));
                return Ok(Some(turn));
            }
            let now = self.started.elapsed();
            let delay = match self.turns.queue.first_entry() {
                Some(first) if first.key().0 <= now => {
                    let ready = first.remove();
                    return Ok(ready.map(|ready| self.begin(ready)));
                }
                Some(first) => first.key().0 - now,
                None => Duration::MAX,
            };
            self.flush()?;
            let delay = delay.min(time_left?.unwrap_or(Duration::MAX));
            if let Ok(message) = self.turns.messages.recv_timeout(delay) {
                message(self)?;
            }
        }
    }

    fn begin(&mut self, ready: Ready) -> Turn {
        let (task, is_main, turn) = match ready {
            Ready::New(task, body) => (task, false, Turn::Start(body)),
            Ready::Woken(wait) => {
                let waiter = self.turns.waiters.remove(&wait).expect("each wait ends once");
                self.turns.finish = Some(waiter.finish);
                (waiter.task, waiter.is_main, Turn::Resume(wait))
            }
        };
        (self.task, self.turns.is_main_running) = (task, is_main);
        mem::swap(&mut self.settings.grants, &mut self.task.grants);
        turn
    }

    fn put_down(&mut self) -> Task {
        let fuel = mem::take(&mut self.fuel);
        self.return_steps(fuel);
        mem::swap(&mut self.settings.grants, &mut self.task.grants);
        // The budget stays behind, for the engine to return the rest of its slice to.
        let vacancy = Task::new(Grants::default(), self.task.steps.clone());
        mem::replace(&mut self.task, vacancy)
    }
}
