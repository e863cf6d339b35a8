//! Built programs, kept by the hash of what they were built from.
//!
//! An entry is one file that appears by a rename, so a concurrent user sees all of it or none.

use crate::failure::{Failure, Outcome};
use crate::process;
use howlframe_operations::ErrorClass;
use sha2::{Digest, Sha256};
use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{self, Path, PathBuf};
use std::time::{Duration, SystemTime};

const MAX_BYTES: u64 = 512 << 20;
const MAX_ENTRIES: usize = 1000;

/// An entry used this lately may be about to be run, so it stays whatever the size.
const IN_USE: Duration = Duration::from_secs(60);

/// A workshop this old belongs to a build that was killed.
const ABANDONED: Duration = Duration::from_hours(24);

const ADVICE: &str = "set HOWLFRAME_CACHE to a folder of your own";

/// The entry made from `ingredients`. If there is none, `make` is given an empty workshop folder
/// and the path in it at which to leave the file.
pub fn entry<'a>(
    ingredients: impl IntoIterator<Item = &'a [u8]>,
    extension: &str,
    make: impl FnOnce(&Path, &Path) -> Outcome,
) -> Outcome<PathBuf> {
    let folder = open()?;
    let path = folder.join(fingerprint(ingredients)).with_extension(extension);
    if File::open(&path).and_then(|file| file.set_modified(SystemTime::now())).is_ok() {
        return Ok(path);
    }
    process::catch_interruptions()?;
    let fail = |error| unusable(&folder, error);
    let workshop = tempfile::tempdir_in(&folder).map_err(fail)?;
    let product = workshop.path().join("product");
    make(workshop.path(), &product)?;
    fs::rename(product, &path).map_err(fail)?;
    trim(&folder, MAX_BYTES, MAX_ENTRIES).map_err(fail)?;
    Ok(path)
}

/// A name that differs for any two sequences of parts.
fn fingerprint<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update(part.len().to_le_bytes());
        hash.update(part);
    }
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The cache's folder. What is in it gets run, so nobody else may be able to write there.
fn open() -> Outcome<PathBuf> {
    let chosen = std::env::var_os("HOWLFRAME_CACHE").filter(|path| !path.is_empty());
    let root = chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("howlframe")));
    let no_home = || Failure::error(ErrorClass::IoError, format!("no home folder; {ADVICE}"));
    let folder = root.ok_or_else(no_home)?.join("howlframe-builds");
    let prepare = || {
        DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
        let facts = fs::metadata(&folder)?;
        if facts.uid() != rustix::process::geteuid().as_raw() || facts.mode() & 0o022 != 0 {
            return Err(io::Error::other("other users can write to it"));
        }
        path::absolute(&folder)
    };
    prepare().map_err(|error| unusable(&folder, error))
}

fn unusable(folder: &Path, error: io::Error) -> Failure {
    let (folder, reason) = (folder.display(), crate::failure::reason(&error));
    Failure::error(
        ErrorClass::IoError,
        format!("cannot use the cache {folder}: {reason}; {ADVICE}"),
    )
}

/// Removes the entries used longest ago. Another process may be doing the same, so a file that
/// has gone or will not go is passed over.
fn trim(folder: &Path, max_bytes: u64, max_entries: usize) -> io::Result<()> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        let Ok(facts) = entry.metadata() else { continue };
        let age = facts.modified()?.elapsed().unwrap_or_default();
        if !facts.is_dir() {
            entries.push((age, facts.len(), entry.path()));
        } else if age > ABANDONED {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    entries.sort();
    let mut total = 0;
    for (newer, (age, bytes, path)) in entries.into_iter().enumerate() {
        total += bytes;
        if (total > max_bytes || newer >= max_entries) && age > IN_USE {
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which of four entries of 10 bytes, last used 0 to 3 hours ago, outlast a trim.
    fn survivors(max_bytes: u64, max_entries: usize) -> Vec<u64> {
        let folder = tempfile::tempdir().unwrap();
        let path = |hours: u64| folder.path().join(hours.to_string());
        for hours in 0..4 {
            let file = File::create(path(hours)).unwrap();
            file.set_len(10).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_hours(hours)).unwrap();
        }
        trim(folder.path(), max_bytes, max_entries).unwrap();
        (0..4).filter(|&hours| path(hours).exists()).collect()
    }

    #[test]
    fn trimming_removes_the_least_recently_used() {
        assert_eq!(survivors(25, 100), [0, 1]);
        assert_eq!(survivors(100, 3), [0, 1, 2]);
    }

    #[test]
    fn trimming_spares_an_entry_in_use() {
        assert_eq!(survivors(0, 0), [0]);
    }

    #[test]
    fn the_boundaries_between_parts_count() {
        assert_ne!(fingerprint([&b"ab"[..], b"c"]), fingerprint([&b"a"[..], b"bc"]));
    }
}
