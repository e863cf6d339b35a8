//! Whether the process that a lock names is still there.

use std::fs;

use rustix::io::Errno;
use rustix::process::{Pid, getpid, test_kill_process};

/// The id and, where the system tells it, the start time; nothing for a dead process.
pub fn describe_process(id: i64) -> Option<String> {
    let pid = match i32::try_from(id).ok().filter(|&id| id >= 0).map(Pid::from_raw)? {
        Some(pid) => pid,
        None => getpid(),
    };
    if test_kill_process(pid) == Err(Errno::SRCH) {
        return None;
    }
    let id = pid.as_raw_nonzero();
    let status = fs::read(format!("/proc/{id}/stat")).unwrap_or_default();
    let status = String::from_utf8_lossy(&status);
    // These follow the command's name, which may hold anything.
    let fields: Vec<_> = status.rsplit(") ").take(1).flat_map(|rest| rest.split(' ')).collect();
    let Some(start) = fields.get(19) else { return Some(id.to_string()) };
    // A zombie's other threads may still be finishing a write.
    let (state, threads) = (fields[0], fields[17]);
    (state != "Z" || threads != "1").then(|| format!("{id} {start}"))
}
