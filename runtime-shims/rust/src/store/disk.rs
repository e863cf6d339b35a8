//! The files of a `file://` store, and the order of writes that lets them survive a crash.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustix::io::Errno;

use crate::host::system;
use crate::{Dict, Fault, limits};

const MAIN: &str = "";
const JOURNAL: &str = ".journal";
const LOCK: &str = ".lock";
/// What is about to be renamed. Only the owner of the lock writes it.
const DRAFT: &str = ".journal.new";

pub struct Disk {
    /// The path as the program wrote it, for messages.
    written: String,
    path: PathBuf,
    owns_lock: bool,
    /// Nothing is folded until the whole store has been read into these.
    lines: Option<Rc<Dict>>,
    /// This process has added to the journal since the last fold.
    has_appended: bool,
}

impl Disk {
    pub fn new(written: &str, path: PathBuf) -> Self {
        let written = written.to_owned();
        Self { written, path, owns_lock: false, lines: None, has_appended: false }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn read_contents(&self, journal: bool) -> Result<Vec<u8>, Fault> {
        self.read(if journal { JOURNAL } else { MAIN })
    }

    pub fn claim(&self, text: &[u8]) -> Result<Vec<u8>, Fault> {
        if !text.is_empty() {
            // A rename would replace even a file that may not be written.
            let probe = unless_missing(self.open(MAIN, File::options().write(true)));
            probe.map_err(self.failure("write", MAIN))?;
            let lock = self.open(LOCK, File::options().append(true).create(true));
            lock.and_then(|mut lock| lock.write_all(text)).map_err(self.failure("write", LOCK))?;
        }
        self.read(LOCK)
    }

    pub fn own(&mut self, text: &[u8]) -> Result<(), Fault> {
        self.owns_lock = true;
        if self.read(LOCK)? == text { Ok(()) } else { self.replace(LOCK, text) }
    }

    pub fn adopt(&mut self, lines: Rc<Dict>) {
        self.lines = Some(lines);
    }

    pub fn append(&mut self, offset: u64, text: &[u8]) -> Result<(), Fault> {
        let append = || {
            let journal = self.open(JOURNAL, File::options().write(true).create(true))?;
            let length = journal.metadata()?.len();
            let offset = offset.min(length);
            if offset < length {
                journal.set_len(offset)?;
            }
            if !self.has_appended {
                self.sync_folder()?;
            }
            let written = journal.write_all_at(text, offset).and_then(|()| journal.sync_all());
            // If this fails too, the next append makes the cut.
            written.inspect_err(|_| _ = journal.set_len(offset))
        };
        append().map_err(self.failure("write", JOURNAL))?;
        self.has_appended = true;
        Ok(())
    }

    /// A crash between the two steps is harmless: replaying the journal again changes nothing.
    pub fn fold(&mut self) -> Result<(), Fault> {
        let Some(lines) = &self.lines else { return Ok(()) };
        let mut text = b"{".to_vec();
        for (index, (_, line)) in lines.sorted_entries().iter().enumerate() {
            text.extend(if index == 0 { "\n" } else { ",\n" }.bytes());
            if let [_, member @ .., _] = &*line.utf8() {
                text.extend(member);
            }
        }
        text.extend(if lines.is_empty() { "}\n" } else { "\n}\n" }.bytes());
        self.replace(MAIN, &text)?;
        self.has_appended = false;
        self.remove(JOURNAL).map_err(self.failure("remove", JOURNAL))
    }

    pub fn close(&mut self) -> Result<(), Fault> {
        let is_due = self.has_appended || self.beside(JOURNAL).exists();
        let folded = if is_due { self.fold() } else { Ok(()) };
        if self.owns_lock {
            // A lock that stays behind names a dead process, and is taken over.
            let _ = self.remove(LOCK);
        }
        (self.owns_lock, self.lines) = (false, None);
        folded
    }

    fn read(&self, suffix: &str) -> Result<Vec<u8>, Fault> {
        let failure = self.failure("read", suffix);
        let file = unless_missing(self.open(suffix, File::options().read(true)));
        let Some(mut file) = file.map_err(&failure)? else { return Ok(Vec::new()) };
        let length = file.metadata().map_err(&failure)?.len();
        limits::admit_bytes(usize::try_from(length).unwrap_or(usize::MAX))?;
        let mut data = Vec::new();
        file.read_to_end(&mut data).map_err(&failure)?;
        limits::admit_bytes(data.len())?;
        Ok(data)
    }

    fn replace(&self, suffix: &str, text: &[u8]) -> Result<(), Fault> {
        let replace = || {
            self.remove(DRAFT)?;
            let mut draft = self.open(DRAFT, File::options().write(true).create_new(true))?;
            draft.write_all(text)?;
            // The umask must not narrow the mode of the file that this replaces. Some file systems
            // have no modes to set.
            let _ = draft.set_permissions(Permissions::from_mode(self.mode()));
            draft.sync_all()?;
            fs::rename(self.beside(DRAFT), self.beside(suffix))?;
            self.sync_folder()
        };
        replace().inspect_err(|_| _ = self.remove(DRAFT)).map_err(self.failure("write", suffix))
    }

    /// Opens only a plain file: a link could lead out of the grant, and a pipe could block.
    fn open(&self, suffix: &str, options: &mut OpenOptions) -> io::Result<File> {
        let path = self.beside(suffix);
        match unless_missing(path.symlink_metadata())? {
            Some(found) if found.is_dir() => Err(Errno::ISDIR.into()),
            Some(found) if !found.is_file() => Err(Errno::ACCESS.into()),
            Some(_) => options.mode(0o600).open(path),
            None => options.mode(self.mode()).open(path),
        }
    }

    /// The files beside the store's are as private as it is.
    fn mode(&self) -> u32 {
        self.path.metadata().map_or(0o600, |found| found.permissions().mode() & 0o666)
    }

    fn remove(&self, suffix: &str) -> io::Result<()> {
        unless_missing(fs::remove_file(self.beside(suffix))).map(drop)
    }

    fn sync_folder(&self) -> io::Result<()> {
        File::open(self.path.parent().unwrap_or(&self.path))?.sync_all()
    }

    fn beside(&self, suffix: &str) -> PathBuf {
        let mut path = self.path.clone();
        path.as_mut_os_string().push(suffix);
        path
    }

    fn failure(&self, verb: &str, suffix: &str) -> impl Fn(io::Error) -> Fault {
        move |error| system::failure(&format!("cannot {verb} \"{}{suffix}\"", self.written), &error)
    }
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
