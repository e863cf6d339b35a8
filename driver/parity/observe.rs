//! Running a case on its hosts, and noting all that each of them did.

use super::case::{Case, Files};
use super::client::{self, Answer};
use super::server::{Request, Server};
use crate::cli::ErrorFormat;
use crate::failure::{CALLED_FROM, Failure, Outcome};
use crate::hosts::{self, Host, Job};
use crate::process::{self, Captured, Ending};
use howlframe_operations::Family;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;
use walkdir::WalkDir;

/// A larger file is remembered by its length and its hash.
const MAX_KEPT_BYTES: u64 = 1 << 20;

pub struct Observation {
    pub host: Host,
    /// If not, the ending and the output are the compiler's.
    pub compiled: bool,
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// Without the `called from` lines.
    pub stderr: Vec<u8>,
    pub files: BTreeMap<PathBuf, Entry>,
    pub requests: Vec<Request>,
    /// One for each of the case's questions, if the program came to serve.
    pub answers: Vec<Answer>,
}

/// Something that is in the folder afterwards.
#[derive(Debug, PartialEq, Eq)]
pub enum Entry {
    Folder,
    File(Vec<u8>),
    Link(PathBuf),
    Special,
}

/// Gives the case back with the server's address filled in. The hosts take turns, so that each
/// sees the same folder name and the same port.
pub fn on_hosts(
    mut case: Case,
    hosts: &[Host],
    time_limit: Duration,
) -> Outcome<(Case, Vec<Observation>)> {
    let server = case.site.take().map(Server::start).transpose().map_err(server_failure)?;
    if let Some(server) = &server {
        case.texts().for_each(|text| server.fill_in(text));
    }
    case.check_grants().map_err(Failure::Usage)?;
    if client::is_server(&case.program) {
        case.policy.port = Some(0);
        case.expected.stdout.iter_mut().for_each(|text| *text = client::without_port(text));
    }
    let scratch = hosts::scratch_folder()?;
    let on_host = |&host| observe(&case, host, scratch.path(), server.as_ref(), time_limit);
    let observations = hosts.iter().map(on_host).collect::<Outcome<_>>()?;
    Ok((case, observations))
}

fn observe(
    case: &Case,
    host: Host,
    scratch: &Path,
    server: Option<&Server>,
    time_limit: Duration,
) -> Outcome<Observation> {
    let job = Job {
        file: &case.program,
        policy: &case.policy,
        format: ErrorFormat::Text,
        arguments: &case.arguments,
        tests: false,
        root: case.javascript_root,
        counts_steps: true,
    };
    let folder = scratch.join("work");
    lay_out(&folder, &case.files).map_err(|error| Failure::io("make the case's files", error))?;
    let prepared = host.prepare(&job, scratch)?;
    let compiled = prepared.is_ok();
    let mut answers = Vec::new();
    let Captured { ending, stdout, stderr } = match prepared {
        Ok(command) => {
            let command = command.full_env(environment(case)).dir(&folder);
            let command = command.stdin_bytes(case.stdin.as_str());
            match case.policy.port {
                Some(_) => client::visit(&command, &case.questions, time_limit, &mut answers)?,
                None => process::capture(&command, time_limit)?,
            }
        }
        Err(refusal) => refusal,
    };
    let files = survey(&folder).and_then(|files| fs::remove_dir_all(&folder).map(|()| files));
    let lines = stderr.split_inclusive(|&byte| byte == b'\n');
    let lines: Vec<_> = lines.filter(|line| !line.starts_with(CALLED_FROM.as_bytes())).collect();
    Ok(Observation {
        host,
        compiled,
        ending,
        stdout,
        stderr: lines.concat(),
        answers,
        files: files.map_err(|error| Failure::io(format!("read what {host} left"), error))?,
        requests: server.map_or(Ok(Vec::new()), Server::take_requests).map_err(server_failure)?,
    })
}

/// The case's variables. One that may start programs also gets the `PATH` to find them by.
fn environment(case: &Case) -> BTreeMap<&str, OsString> {
    let path = std::env::var_os("PATH").filter(|_| case.policy.names(Family::Process));
    let named = case.environment.iter().map(|(name, value)| (name.as_str(), value.into()));
    path.map(|path| ("PATH", path)).into_iter().chain(named).collect()
}

fn server_failure(error: io::Error) -> Failure {
    Failure::io("serve on loopback", error)
}

fn lay_out(folder: &Path, files: &Files) -> io::Result<()> {
    fs::create_dir(folder)?;
    files.iter().try_for_each(|(path, text)| {
        let path = folder.join(path);
        let Some(text) = text else { return fs::create_dir_all(path) };
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)
    })
}

fn survey(folder: &Path) -> io::Result<BTreeMap<PathBuf, Entry>> {
    let entries = WalkDir::new(folder).min_depth(1).into_iter().map(|found| {
        let found = found?;
        let entry = match found.file_type() {
            kind if kind.is_dir() => Entry::Folder,
            kind if kind.is_symlink() => Entry::Link(fs::read_link(found.path())?),
            kind if kind.is_file() => Entry::file(File::open(found.path())?)?,
            _ => Entry::Special,
        };
        Ok((found.relative_path().to_owned(), entry))
    });
    entries.collect()
}

impl Entry {
    pub fn file(mut contents: impl Read) -> io::Result<Self> {
        let mut piece = Vec::new();
        let (mut length, mut hash) = (0, Sha256::new());
        while contents.by_ref().take(MAX_KEPT_BYTES).read_to_end(&mut piece)? > 0 {
            length += piece.len() as u64;
            if length < MAX_KEPT_BYTES {
                break;
            }
            hash.update(&piece);
            piece.clear();
        }
        if length >= MAX_KEPT_BYTES {
            piece = format!("{length} bytes with SHA-256 {:02x?}", &hash.finalize()[..]).into();
        }
        Ok(Self::File(piece))
    }
}
