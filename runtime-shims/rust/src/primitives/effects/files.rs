//! Files and folders, under the `filesystem` grants.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use howlframe_operations::{ErrorClass, Family, Operation};
use rustix::io::Errno;

use crate::grants::{Access, Grant, LastLink, Resolved, denied, resolve};
use crate::host::system;
use crate::{Fault, Host, Value, limits};

pub fn read_file(host: &mut Host, path: &Value) -> Result<Value, Fault> {
    let place = Place::find(host, Use::Read, path)?;
    let (length, file) = place.attempt(host, |path| {
        let file = File::open(path)?;
        Ok((usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX), file))
    })?;
    limits::admit_bytes(length)?;
    // A device or a pipe holds more than its length says.
    let mut reader = file.take(host.read_limit());
    let mut data = Vec::with_capacity(length);
    let data = place.attempt(host, move |_| reader.read_to_end(&mut data).map(|_| data))?;
    limits::admit_bytes(data.len())?;
    Ok(Value::bytes(data))
}

pub fn list_dir(host: &mut Host, path: &Value) -> Result<Value, Fault> {
    let place = Place::find(host, Use::List, path)?;
    let names: Vec<Vec<u8>> = place.attempt(host, |path| {
        fs::read_dir(path)?.map(|entry| Ok(entry?.file_name().into_vec())).collect()
    })?;
    limits::admit_items(names.len())?;
    let mut names = names.into_iter().map(Value::from_utf8_lossy).collect::<Result<Vec<_>, _>>()?;
    names.sort_by(Value::compare_text);
    Ok(Value::list(names))
}

pub fn file_exists(host: &mut Host, path: &Value) -> Result<bool, Fault> {
    let place = Place::find(host, Use::LookFor, path)?;
    place.attempt(host, |path| match fs::exists(path) {
        Err(error) if error.kind() == ErrorKind::NotADirectory => Ok(false),
        found => found,
    })
}

pub fn write_file(host: &mut Host, path: &Value, data: &Value) -> Result<(), Fault> {
    write(host, Operation::WriteFile, path, data)
}

pub fn append_file(host: &mut Host, path: &Value, data: &Value) -> Result<(), Fault> {
    write(host, Operation::AppendFile, path, data)
}

fn write(host: &mut Host, operation: Operation, path: &Value, data: &Value) -> Result<(), Fault> {
    let place = Place::find(host, Use::Write, path)?;
    let data = match data {
        Value::Bytes(_) => data.octets().to_vec(),
        Value::Short(_) | Value::Text(..) => data.utf8().to_vec(),
        _ => return Err(Fault::operand(operation, 1, data)),
    };
    let appends = operation == Operation::AppendFile;
    place.attempt(host, move |path| {
        let mut options = File::options();
        options.write(true).create(true).append(appends).truncate(!appends);
        options.open(path)?.write_all(&data)
    })
}

pub fn mkdir(host: &mut Host, path: &Value) -> Result<(), Fault> {
    let place = Place::find(host, Use::Make, path)?;
    place.attempt(host, |path| match path.as_os_str().is_empty() {
        true => Err(Errno::NOENT.into()),
        false => fs::create_dir_all(path),
    })
}

pub fn remove_file(host: &mut Host, path: &Value) -> Result<(), Fault> {
    let place = Place::find(host, Use::Remove, path)?;
    place.attempt(host, |path| fs::remove_file(path))
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Read,
    List,
    LookFor,
    Write,
    Make,
    Remove,
}

impl Use {
    fn access(self) -> Access {
        match self {
            Self::Read | Self::List | Self::LookFor => Access::Read,
            Self::Write | Self::Make | Self::Remove => Access::Write,
        }
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::List => "list",
            Self::LookFor => "look for",
            Self::Write => "write",
            Self::Make => "make",
            Self::Remove => "remove",
        }
    }
}

/// A path that the grants allow for a use, beside the path as the program wrote it.
struct Place<'a> {
    path: PathBuf,
    purpose: Use,
    written: &'a Value,
}

impl<'a> Place<'a> {
    fn find(host: &Host, purpose: Use, written: &'a Value) -> Result<Self, Fault> {
        let (grants, access) = (&host.settings.grants, purpose.access());
        let is_of_this_access =
            |grant: &Grant| matches!(grant, Grant::Tree(it, _) if *it == access);
        let is_unscoped = grants.admit(Family::Filesystem, is_of_this_access)?;
        let text = written.text();
        if text.contains('\0') {
            return Err(Fault::error(ErrorClass::ValueError, "a path may not hold NUL"));
        }
        // Only the kernel can follow a link such as /dev/stdin, so it has the path where no check
        // is needed. But libraries differ on how to make `missing/../folder`.
        let needs_resolving = !text.is_empty() && (!is_unscoped || purpose == Use::Make);
        let last_link = if purpose == Use::Remove { LastLink::Keep } else { LastLink::Follow };
        let path = match needs_resolving.then(|| resolve(Path::new(&*text), last_link)).flatten() {
            None if is_unscoped || text.is_empty() => (*text).into(),
            Some(Resolved { path, dead_end }) if grants.cover_path(access, &path) => {
                // Failing at a dead end outside the grants would tell what exists there.
                let stops = |end: &PathBuf| purpose != Use::Make && grants.cover_path(access, end);
                dead_end.filter(stops).map_or(path, |end| end.join("."))
            }
            _ => return Err(denied(Family::Filesystem)),
        };
        Ok(Self { path, purpose, written })
    }

    fn attempt<T: Send + 'static>(
        &self,
        host: &mut Host,
        action: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
    ) -> Result<T, Fault> {
        let path = self.path.clone();
        host.wait(move || action(&path))?.map_err(|error| {
            let what = format!("cannot {} \"{}\"", self.purpose.verb(), &*self.written.text());
            system::failure(&what, &error)
        })
    }
}
