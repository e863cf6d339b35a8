//! Runs a program's tasks in the turns that the host gives them.
//!
//! An operation that has to wait fails with [`Fault::is_wait`]. The task's calls are then set aside
//! as they stand. At its next turn the same instruction runs again, and finds its result in the host.

use crate::Stop;
use howlframe_runtime::{Closure, Fault, Host, Turn};
use std::collections::BTreeMap;

/// What runs the code of one task at a time.
pub trait Engine {
    /// The active calls of a task.
    type Calls;

    /// Runs until the task ends, waits or fails to catch something.
    fn run(&mut self, host: &mut Host) -> Result<(), Fault>;
    /// Places the fault that `run` has just given.
    fn stop(&self, fault: Fault) -> Stop;
    /// Begins a call of a function of no arguments, with no caller.
    fn start(&mut self, body: &Closure);
    /// Takes the calls away, ready to repeat the instruction at which they stopped.
    fn set_aside(&mut self) -> Self::Calls;
    fn resume(&mut self, calls: Self::Calls);
}

/// Runs the engine's present calls as the main task, and then every other task. `log` is given the
/// errors that end one task and not the program.
pub fn take_turns(
    engine: &mut impl Engine,
    host: &mut Host,
    log: &dyn Fn(Stop),
) -> Result<(), Stop> {
    let unplaced = |fault| Stop { fault, trace: Vec::new() };
    let mut waiting = BTreeMap::new();
    loop {
        match engine.run(host) {
            Err(fault) if fault.is_wait() => {
                waiting.insert(host.latest_wait(), engine.set_aside());
            }
            Err(fault) if !host.contains(&fault) => return Err(engine.stop(fault)),
            outcome => {
                let stop = outcome.err().map(|fault| engine.stop(fault));
                let has_failed = stop.is_some();
                if let Some(stop) = stop {
                    host.flush().map_err(unplaced)?;
                    log(stop);
                }
                drop(engine.set_aside());
                host.end_task(has_failed);
            }
        }
        match host.next_turn().map_err(unplaced)? {
            Some(Turn::Start(body)) => engine.start(&body),
            Some(Turn::Resume(wait)) => {
                engine.resume(waiting.remove(&wait).expect("each wait ends once"));
            }
            None => return Ok(()),
        }
    }
}
