//! Writing what the commands make: whole or not at all, and never over work that is not ours.

use crate::failure::{Failure, Outcome};
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// A file to be written.
pub struct Output {
    pub path: PathBuf,
    pub contents: Vec<u8>,
    pub executable: bool,
}

/// Refuses to replace a file that the user did not name, unless it holds `mark`, as every earlier
/// build of its kind does.
pub fn check_replaceable(path: &Path, mark: &[u8]) -> Outcome {
    let is_ours = |old: Vec<u8>| old.windows(mark.len()).any(|window| window == mark);
    if path.is_file() && !fs::read(path).is_ok_and(is_ours) {
        let why = "howlframe did not write the file that is there; remove it or choose another -o";
        return Err(cannot_write(path, io::Error::other(why)));
    }
    Ok(())
}

/// Writes the files beside their places, and only then renames them into place.
pub fn write_all(outputs: &[Output], sources: &[PathBuf]) -> Outcome {
    outputs.iter().try_for_each(|output| check_destination(&output.path, sources))?;
    let mut staged = Vec::new();
    for output in outputs {
        staged.extend(stage(output).map_err(|error| cannot_write(&output.path, error))?);
    }
    staged.into_iter().try_for_each(|(file, path)| {
        file.persist(&path).map(drop).map_err(|failed| cannot_write(&path, failed.error))
    })
}

/// Replaces the contents of a file. It keeps its mode and owner, and a link to it stays a link.
pub fn rewrite(path: &Path, contents: &[u8]) -> Outcome {
    let replace = || {
        let path = fs::canonicalize(path)?;
        // Renaming would get round a file that is not ours to write.
        let old = fs::File::options().write(true).open(&path)?.metadata()?;
        let mut file = NamedTempFile::new_in(path.parent().ok_or(io::ErrorKind::IsADirectory)?)?;
        file.as_file_mut().write_all(contents)?;
        // Only the superuser may give a file away. For anyone else it becomes their own.
        let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        file.as_file().set_permissions(old.permissions())?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|failed| failed.error)
    };
    replace().map_err(|error| cannot_write(path, error))
}

/// Refuses a path at which there is a folder or a source file.
pub fn check_destination(path: &Path, sources: &[PathBuf]) -> Outcome {
    let Ok(old) = fs::metadata(path) else { return Ok(()) };
    let is_old = |source| {
        fs::metadata(source).is_ok_and(|facts| (facts.dev(), facts.ino()) == (old.dev(), old.ino()))
    };
    let is_howl = path.extension().is_some_and(|extension| extension == "howl");
    if old.is_dir() {
        Err(cannot_write(path, io::ErrorKind::IsADirectory.into()))
    } else if is_howl || sources.iter().any(is_old) {
        Err(cannot_write(path, io::Error::other("it is a source file; choose another path")))
    } else {
        Ok(())
    }
}

/// A complete copy of the output, and the path to rename it to. A device or a pipe must not be
/// replaced, so it is written to at once.
fn stage(output: &Output) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let path = match fs::metadata(&output.path) {
        Ok(old) if old.is_file() => fs::canonicalize(&output.path)?,
        Ok(_) => return fs::write(&output.path, &output.contents).map(|()| None),
        Err(_) => std::path::absolute(&output.path)?,
    };
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    let before_umask = Permissions::from_mode(if output.executable { 0o777 } else { 0o666 });
    let mut file = tempfile::Builder::new().permissions(before_umask).tempfile_in(folder)?;
    file.as_file_mut().write_all(&output.contents)?;
    Ok(Some((file, path)))
}

fn cannot_write(path: &Path, error: io::Error) -> Failure {
    Failure::io(format!("write {}", path.display()), error)
}
