//! Where a path leads, worked out one component at a time as the kernel does it.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

const MAX_LINKS: usize = 40;
const MAX_PATH_BYTES: usize = 4095;

/// What to do when the last component is a symbolic link.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LastLink {
    Follow,
    Keep,
}

pub(crate) struct Resolved {
    /// Absolute, with no `.`, `..` or link in it, but for a last link that was kept.
    pub path: PathBuf,
    /// The first place that the walk treated as a folder though it is none. The kernel stops there.
    pub dead_end: Option<PathBuf>,
}

/// Gives `None` for a path that is too long or whose links go round. It need not exist.
pub(crate) fn resolve(path: &Path, last_link: LastLink) -> Option<Resolved> {
    if path.as_os_str().len() > MAX_PATH_BYTES {
        return None;
    }
    let mut current = if path.is_absolute() { "/".into() } else { env::current_dir().ok()? };
    let mut pending: Vec<OsString> = components_last_first(path).collect();
    let (mut dead_end, mut links) = (None, 0);
    while let Some(name) = pending.pop() {
        if matches!(name.as_bytes(), b"" | b"." | b"..") {
            if dead_end.is_none() && !current.is_dir() {
                dead_end = Some(current.clone());
            }
            if name == ".." {
                current.pop();
            }
            continue;
        }
        current.push(name);
        let follows = last_link == LastLink::Follow || !pending.is_empty();
        if follows && let Ok(target) = fs::read_link(&current) {
            links += 1;
            if links > MAX_LINKS {
                return None;
            }
            current.pop();
            if target.is_absolute() {
                current = "/".into();
            }
            pending.extend(components_last_first(&target));
        }
    }
    Some(Resolved { path: current, dead_end })
}

/// `Path::components` would drop the `.` and the empty name, which both ask for a folder.
fn components_last_first(path: &Path) -> impl Iterator<Item = OsString> {
    let names = path.as_os_str().as_bytes().rsplit(|&byte| byte == b'/');
    names.map(|name| OsStr::from_bytes(name).to_owned())
}
