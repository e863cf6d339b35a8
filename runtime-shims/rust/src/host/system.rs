//! The operating system's descriptors, variables and errors, as every host presents them.

use std::ffi::{OsStr, OsString};
use std::os::fd::{AsFd, BorrowedFd};
use std::{env, io};

use howlframe_operations::ErrorClass;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

use crate::Fault;

/// The most that one read takes.
const CHUNK_BYTES: usize = 64 << 10;

/// These steer a generated program. No host shows them to a program or to its children.
const RUNNER_VARIABLES: [&str; 5] = [
    "HOWLFRAME_ALLOW_CAPS",
    "HOWLFRAME_DEADLINE_MS",
    "HOWLFRAME_ERROR_FORMAT",
    "HOWLFRAME_LISTEN_HOST",
    "HOWLFRAME_PORT",
];

pub fn variable(name: &str) -> Option<OsString> {
    let is_name = !name.contains(['=', '\0']) && is_visible(name.as_ref());
    is_name.then(|| env::var_os(name)).flatten()
}

pub fn variables() -> impl Iterator<Item = (OsString, OsString)> {
    env::vars_os().filter(|(name, _)| is_visible(name))
}

fn is_visible(name: &OsStr) -> bool {
    !RUNNER_VARIABLES.iter().any(|&hidden| name == hidden)
}

/// The next bytes from a descriptor, and none at its end.
pub fn read_chunk(source: impl AsFd) -> io::Result<Vec<u8>> {
    let mut chunk = vec![0; CHUNK_BYTES];
    let count = retry(source.as_fd(), PollFlags::IN, |fd| rustix::io::read(fd, &mut chunk[..]))?;
    chunk.truncate(count);
    Ok(chunk)
}

pub fn write_all(target: impl AsFd, mut data: &[u8]) -> Result<(), Errno> {
    while !data.is_empty() {
        data = &data[retry(target.as_fd(), PollFlags::OUT, |fd| rustix::io::write(fd, data))?..];
    }
    Ok(())
}

/// A descriptor that another process shares may have been made non-blocking.
fn retry(
    fd: BorrowedFd,
    ready: PollFlags,
    mut transfer: impl FnMut(BorrowedFd) -> Result<usize, Errno>,
) -> Result<usize, Errno> {
    loop {
        match transfer(fd) {
            Err(Errno::AGAIN) => await_any(&mut [PollFd::new(&fd, ready)])?,
            Err(Errno::INTR) => {}
            result => return result,
        }
    }
}

pub fn await_any(descriptors: &mut [PollFd]) -> Result<(), Errno> {
    rustix::io::retry_on_intr(|| poll(descriptors, None)).map(drop)
}

/// The `IO_ERROR` "`what`: why".
#[cold]
pub fn failure(what: &str, error: &io::Error) -> Fault {
    let reason = match Errno::from_io_error(error) {
        Some(Errno::NOENT) => "no such file",
        Some(Errno::ACCESS | Errno::PERM) => "permission denied",
        Some(Errno::ISDIR) => "is a folder",
        // Only `mkdir` minds that something exists, and only if that is not a folder.
        Some(Errno::NOTDIR | Errno::EXIST) => "not a folder",
        Some(Errno::LOOP) => "too many symbolic links",
        Some(Errno::NAMETOOLONG) => "name too long",
        Some(Errno::NOSPC | Errno::DQUOT) => "no space left",
        Some(Errno::FBIG) => "file too large",
        Some(Errno::ROFS) => "read-only file system",
        Some(Errno::TOOBIG) => "arguments too long",
        Some(Errno::NOEXEC) => "not a program",
        Some(Errno::ADDRINUSE) => "it is in use",
        Some(Errno::ADDRNOTAVAIL | Errno::AFNOSUPPORT) => "this machine has no such address",
        _ => "input/output error",
    };
    Fault::error(ErrorClass::IoError, format!("{what}: {reason}"))
}
