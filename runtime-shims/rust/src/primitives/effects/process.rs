//! Environment variables and child processes.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use howlframe_operations::{ErrorClass, Family, Operation};
use rustix::event::{PollFd, PollFlags};
use rustix::fs::{Access, access};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use crate::grants::{Grant, LastLink, Pattern, denied, resolve};
use crate::host::system;
use crate::{Fault, Host, Value, limits, text_form};

pub fn env(host: &mut Host, name: &Value) -> Result<Value, Fault> {
    host.settings.grants.require(&Grant::Variable(name.text().to_owned()))?;
    Value::from_utf8_lossy(system::variable(&name.text()).unwrap_or_default().into_vec())
}

pub fn exec(host: &mut Host, program: &Value, arguments: Vec<Value>) -> Result<Value, Fault> {
    if let Some(outcome) = host.resumed() {
        return outcome;
    }
    let mut command = allowed_command(host, program, &arguments)?;
    host.flush()?;
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = Running(command.spawn().map_err(failure)?);
    let work = child.await_output(host.read_limit());
    host.give_way(work, move |output| child.finish(output.map_err(failure)?))
}

/// A child's stdout and its stderr. They are joined only once their length has been admitted.
type Outputs = [Vec<u8>; 2];

fn length([stdout, stderr]: &Outputs) -> usize {
    stdout.len() + stderr.len()
}

/// A child that does not outlive the wait for it.
struct Running(Child);

impl Running {
    /// Work that gives the child's output, once it has ended or said too much.
    /// It is left to be reaped, so that its id stays its own for as long as it may have to be killed.
    fn await_output(&mut self, limit: u64) -> impl FnOnce() -> io::Result<Outputs> + use<> {
        let child = &mut self.0;
        let pipes =
            [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
        let (id, options) = (Pid::from_child(child), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
        move || {
            let output = drain(pipes.into_iter().flatten().collect(), limit)?;
            if (length(&output) as u64) < limit {
                retry_on_intr(|| waitid(WaitId::Pid(id), options))?;
            }
            Ok(output)
        }
    }

    fn finish(mut self, outputs: Outputs) -> Result<Value, Fault> {
        limits::admit_bytes(length(&outputs))?;
        let [mut output, stderr] = outputs;
        output.extend(stderr);
        let status = self.0.wait().map_err(failure)?;
        let reason = match status.code() {
            Some(0) => return Ok(Value::bytes(output)),
            Some(code) => format!("exit status {code}"),
            None => format!("killed by signal {}", status.signal().unwrap_or_default()),
        };
        Err(Fault::error(ErrorClass::IoError, format!("exec failed: {reason}")))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Neither does anything to a child that has been reaped.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn failure(error: io::Error) -> Fault {
    system::failure("exec failed", &error)
}

fn allowed_command(host: &Host, program: &Value, arguments: &[Value]) -> Result<Command, Fault> {
    let grants = &host.settings.grants;
    let is_unscoped = grants.admit(Family::Process, |grant| matches!(grant, Grant::Exec(..)))?;
    let words = command_line(program, arguments)?;
    let Some((name, arguments)) = words.split_first() else {
        return Err(Fault::error(ErrorClass::ValueError, "exec expected a program to run"));
    };
    let mut command = if is_unscoped {
        let mut command = Command::new(look_up(name).ok_or_else(|| failure(Errno::NOENT.into()))?);
        command.arg0(name);
        command
    } else {
        let resolved = look_up(name).and_then(|path| resolve(&path, LastLink::Keep));
        let path = resolved.ok_or_else(|| denied(Family::Process))?.path;
        let literals = arguments.iter().cloned().map(Pattern::Literal).collect();
        grants.require(&Grant::Exec(Some(path.clone()), literals))?;
        Command::new(path)
    };
    let variables = system::variables()
        .filter(|(name, _)| grants.cover(&Grant::ChildVariable(name.to_string_lossy().into())));
    command.args(arguments).env_clear().envs(variables);
    Ok(command)
}

fn command_line(program: &Value, arguments: &[Value]) -> Result<Vec<String>, Fault> {
    let first = match program {
        Value::Short(_) | Value::Text(..) => vec![program.clone()],
        Value::List(..) | Value::Array(_) => program.items().to_vec(),
        _ => return Err(Fault::operand(Operation::Exec, 0, program)),
    };
    let mut total = 0;
    let words = first.iter().chain(arguments).map(|value| {
        let mut word = Vec::new();
        text_form::write(&mut word, value)?;
        total += word.len();
        limits::admit_bytes(total)?;
        if word.contains(&0) {
            return Err(Fault::error(ErrorClass::ValueError, "a command may not hold NUL"));
        }
        Ok(String::from_utf8_lossy(&word).into_owned())
    });
    words.collect()
}

/// A bare name is looked for in the absolute folders of `PATH`, so never in the current one.
fn look_up(name: &str) -> Option<PathBuf> {
    if name.contains('/') {
        return Some(name.into());
    }
    let folders = system::variable("PATH")?;
    let folders = std::env::split_paths(&folders).filter(|folder| folder.is_absolute());
    let is_program = |path: &PathBuf| path.is_file() && access(path, Access::EXEC_OK).is_ok();
    folders.map(|folder| folder.join(name)).find(is_program)
}

/// Reads the pipes side by side, to their ends or to `limit` bytes in all.
fn drain(pipes: Vec<OwnedFd>, limit: u64) -> io::Result<Outputs> {
    let mut outputs = Outputs::default();
    let mut open: Vec<usize> = (0..pipes.len()).collect();
    while !open.is_empty() && (length(&outputs) as u64) < limit {
        let mut watched: Vec<_> =
            open.iter().map(|&index| PollFd::new(&pipes[index], PollFlags::IN)).collect();
        system::await_any(&mut watched)?;
        if let Some(ready) = watched.iter().position(|pipe| !pipe.revents().is_empty()) {
            let chunk = system::read_chunk(&pipes[open[ready]])?;
            outputs[open[ready]].extend_from_slice(&chunk);
            if chunk.is_empty() {
                open.remove(ready);
            }
        }
    }
    Ok(outputs)
}
