//! Child processes: their groups, the signals passed on to them, their time and their output.

use crate::failure::{Failure, Outcome};
use duct::Expression;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::consts::{SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, PipeReader, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{ExitCode, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

/// The most that is kept of a child's stdout, and of its stderr.
pub const MAX_CAPTURE_BYTES: usize = 256 << 20;

/// How long the output of an ended child may take to arrive.
const DRAIN_TIME: Duration = Duration::from_secs(5);

/// How long a captured child has to tidy up after an interruption, before it is killed.
const GRACE_TIME: Duration = Duration::from_secs(3);

/// How often the wait for a captured child looks for an interruption.
const WATCH_INTERVAL: Duration = Duration::from_millis(200);

/// Signals this close are one request: `timeout`, for one, signals its child and then its group.
const ECHO_TIME: Duration = Duration::from_millis(500);

struct Children {
    running: Vec<Pid>,
    forwarding: bool,
    /// The signal that asked this process to end.
    interruption: Option<i32>,
}

fn children() -> MutexGuard<'static, Children> {
    static CHILDREN: Mutex<Children> =
        Mutex::new(Children { running: Vec::new(), forwarding: false, interruption: None });
    CHILDREN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Children {
    fn signal(&self, signal: Signal) {
        for &child in &self.running {
            // A child that has just ended can no longer be signalled, and need not be.
            let _ = kill_process_group(child, signal).or_else(|_| kill_process(child, signal));
        }
    }

    fn check_interruption(&self) -> Outcome {
        self.interruption.map_or(Ok(()), |signal| Err(Failure::Exit(signal_code(signal))))
    }
}

/// Does for children in other groups what the terminal does for those in ours. The command then
/// unwinds, and so removes its temporary files; a second signal does not wait for that.
fn forward(mut signals: Signals) {
    let mut first_asked = None;
    for number in signals.forever() {
        let mut children = children();
        if number == SIGTSTP {
            children.signal(Signal::STOP);
            let _ = emulate_default_handler(number);
            children.signal(Signal::CONT);
        } else if first_asked.get_or_insert_with(Instant::now).elapsed() > ECHO_TIME {
            children.signal(Signal::KILL);
            let _ = emulate_default_handler(number);
        } else if children.interruption.replace(number).is_none()
            && let Some(signal) = Signal::from_named_raw(number)
        {
            children.signal(signal);
        }
    }
}

/// From now on an interruption unwinds the command. Call it before making a temporary folder.
pub fn catch_interruptions() -> Outcome {
    let mut children = children();
    if !children.forwarding {
        let signals = Signals::new([SIGINT, SIGTERM, SIGQUIT, SIGTSTP])
            .map_err(|error| Failure::io("handle signals", error))?;
        thread::spawn(|| forward(signals));
        children.forwarding = true;
    }
    Ok(())
}

/// Ends with `code`. If that stands for the signal that interrupted this process, it ends by that
/// signal, which is how a shell knows to stop its script too.
pub fn conclude(code: u8) -> ExitCode {
    if let Some(signal) = children().interruption.filter(|&signal| signal_code(signal) == code) {
        let _ = emulate_default_handler(signal);
    }
    ExitCode::from(code)
}

fn signal_code(signal: i32) -> u8 {
    128 + signal as u8
}

fn exit_code(status: ExitStatus) -> u8 {
    status.signal().map_or(status.code().unwrap_or(1) as u8, signal_code)
}

fn cannot_start(error: io::Error) -> Failure {
    Failure::io("start a process", error)
}

/// Starts a command, and names its program if that fails.
fn start(command: &Expression) -> Outcome<duct::Handle> {
    let program = Arc::new(OnceLock::new());
    let noted = program.clone();
    let command = command.before_spawn(move |command| {
        noted.get_or_init(|| command.get_program().to_owned());
        Ok(())
    });
    command.start().map_err(|error| match program.get() {
        Some(program) => Failure::io(format_args!("start {}", program.display()), error),
        None => cannot_start(error),
    })
}

/// A running child. Dropping it kills the process group that it leads, if it leads one.
pub struct Child {
    handle: duct::Handle,
    id: Pid,
}

impl Child {
    pub fn start(command: Expression) -> Outcome<Self> {
        catch_interruptions()?;
        let mut children = children();
        children.check_interruption()?;
        let handle = start(&command.unchecked())?;
        let id = Pid::from_raw(handle.pids()[0] as i32).expect("a process id is positive");
        children.running.push(id);
        Ok(Self { handle, id })
    }

    /// The exit code, or nothing if the child still runs after `limit`.
    pub fn wait_for(&self, limit: Duration) -> Outcome<Option<u8>> {
        let ended = self.handle.wait_timeout(limit).map_err(cannot_wait)?;
        Ok(ended.map(|output| exit_code(output.status)))
    }

    /// [`Self::wait_for`], which an interruption cuts short even if the child ignores it.
    fn wait_unless_interrupted(&self, limit: Duration) -> Outcome<Option<u8>> {
        let started = Instant::now();
        while children().interruption.is_none() {
            let left = limit.saturating_sub(started.elapsed());
            let code = self.wait_for(left.min(WATCH_INTERVAL))?;
            if code.is_some() || left.is_zero() {
                return Ok(code);
            }
        }
        self.wait_for(GRACE_TIME)
    }

    /// Asks it to end. One that has ended already need not be asked.
    pub fn terminate(&self) {
        let _ = kill_process(self.id, Signal::TERM);
    }

    pub fn wait(&self) -> Outcome<u8> {
        Ok(exit_code(self.handle.wait().map_err(cannot_wait)?.status))
    }
}

fn cannot_wait(error: io::Error) -> Failure {
    Failure::io("wait for a process", error)
}

impl Drop for Child {
    fn drop(&mut self) {
        // Both fail only when nothing is left to end.
        let _ = kill_process_group(self.id, Signal::KILL);
        let _ = self.handle.kill();
        children().running.retain(|&id| id != self.id);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(u8),
    TimedOut(Duration),
    /// It wrote more than [`MAX_CAPTURE_BYTES`].
    Flooded,
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::Exited(code) => write!(f, "exited with code {code}"),
            Self::TimedOut(limit) => {
                write!(f, "timed out after {}", humantime::format_duration(limit))
            }
            Self::Flooded => write!(f, "wrote more than {} MiB", MAX_CAPTURE_BYTES >> 20),
        }
    }
}

#[derive(Debug)]
pub struct Captured {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Captured {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}

/// Runs a command in a process group of its own, none of which outlives the call. Its stdin is
/// empty unless the command says otherwise.
pub fn capture(command: &Expression, limit: Duration) -> Outcome<Captured> {
    attend(command, limit, |_, _| {})
}

/// [`capture`], but first `visit` is given the child, and each line of its stdout as it comes.
pub fn attend(
    command: &Expression,
    limit: Duration,
    visit: impl FnOnce(&Child, mpsc::Receiver<Vec<u8>>),
) -> Outcome<Captured> {
    let (stdout, stdout_writer) = io::pipe().map_err(cannot_start)?;
    let (stderr, stderr_writer) = io::pipe().map_err(cannot_start)?;
    let command = command
        .before_spawn(|command| {
            command.process_group(0);
            Ok(())
        })
        .stdin_null()
        .stdout_file(stdout_writer)
        .stderr_file(stderr_writer);
    let child = Child::start(command)?;
    let (started, (listener, lines)) = (Instant::now(), mpsc::channel());
    let streams = [collect(stdout, Some(listener)), collect(stderr, None)];
    visit(&child, lines);
    let code = child.wait_unless_interrupted(limit.saturating_sub(started.elapsed()))?;
    drop(child);
    children().check_interruption()?;

    // A descendant that left the group can hold a pipe open for ever.
    let drained = Instant::now() + DRAIN_TIME;
    let [stdout, stderr] = streams
        .map(|stream| stream.recv_timeout(drained.saturating_duration_since(Instant::now())).ok());
    let ending = match (code, &stdout, &stderr) {
        (_, Some(out), Some(err)) if out.len().max(err.len()) > MAX_CAPTURE_BYTES => {
            Ending::Flooded
        }
        (Some(code), Some(_), Some(_)) => Ending::Exited(code),
        (Some(_), ..) => Ending::TimedOut(DRAIN_TIME),
        (None, ..) => Ending::TimedOut(limit),
    };
    Ok(Captured { ending, stdout: stdout.unwrap_or_default(), stderr: stderr.unwrap_or_default() })
}

/// Reads to the end or just past the bound. Closing the pipe there stops the writer.
fn collect(pipe: PipeReader, listener: Option<mpsc::Sender<Vec<u8>>>) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let (mut bytes, mut start) = (Vec::new(), 0);
        let mut pipe = BufReader::new(pipe.take(MAX_CAPTURE_BYTES as u64 + 1));
        while let Some(listener) = &listener
            && let Ok(1..) = pipe.read_until(b'\n', &mut bytes)
            && listener.send(bytes[start..].to_vec()).is_ok()
        {
            start = bytes.len();
        }
        if pipe.read_to_end(&mut bytes).is_ok() {
            let _ = sender.send(bytes);
        }
    });
    receiver
}

/// Turns this process into the command, which so gets its terminal, its signals and its id.
pub fn become_command(command: &Expression) -> Outcome {
    children().check_interruption()?;
    start(&command.before_spawn(|command| Err(command.exec()))).map(drop)
}

/// Runs a command in this process's group and hands `watch` its stderr piece by piece.
pub fn watch_stderr(command: &Expression, mut watch: impl FnMut(&[u8])) -> Outcome<u8> {
    let (mut reader, writer) = io::pipe().map_err(cannot_start)?;
    let child = Child::start(command.stderr_file(writer))?;
    let mut piece = [0; 8192];
    while let Ok(length @ 1..) = reader.read(&mut piece) {
        watch(&piece[..length]);
    }
    child.wait()
}

/// The command that runs this executable again.
pub fn howlframe(arguments: impl IntoIterator<Item = OsString>) -> Outcome<Expression> {
    let path = std::env::current_exe().map_err(|error| Failure::io("find howlframe", error))?;
    Ok(duct::cmd(path, arguments))
}
