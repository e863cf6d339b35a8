//! Reading a program from a file or stdin, and the modules that it uses.

use crate::failure::{self, Failure, Outcome};
use howlframe_bytecode::MAGIC;
use howlframe_syntax::MAX_FILE_BYTES;
use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MAX_ARTIFACT_BYTES: u64 = 1 << 30;

/// A program's root file.
pub struct Source {
    /// Nothing for stdin.
    path: Option<PathBuf>,
    /// At most one byte more than the limit for its kind, which is enough to refuse it.
    pub bytes: Vec<u8>,
    modules: RefCell<Vec<PathBuf>>,
}

impl Source {
    /// Reads the file at `path`, or stdin for `-`.
    pub fn read(path: &Path) -> Outcome<Self> {
        let is_file = path != Path::new("-");
        let bytes = match is_file {
            true => File::open(path).and_then(read_bounded),
            false => read_bounded(io::stdin().lock()),
        };
        Ok(Self {
            path: is_file.then(|| path.to_owned()),
            bytes: bytes.map_err(|error| Failure::io(format!("read {}", path.display()), error))?,
            modules: RefCell::default(),
        })
    }

    /// The name that errors give the file.
    pub fn file_name(&self) -> String {
        let name = self.path.as_deref().and_then(Path::file_name);
        name.map_or("<stdin>".into(), |name| name.to_string_lossy().into_owned())
    }

    /// The name that products are given.
    pub fn program_name(&self) -> String {
        let name = self.path.as_deref().and_then(Path::file_stem).map(|it| it.to_string_lossy());
        let name = name.as_deref().unwrap_or("program");
        name.strip_suffix(".hfir").unwrap_or(name).to_owned()
    }

    /// The extension counts too, so that an artifact with a damaged start is reported as one.
    pub fn is_artifact(&self) -> bool {
        let extension = self.path.as_deref().and_then(Path::extension);
        self.bytes.starts_with(&MAGIC[..])
            || extension.is_some_and(|it| it == "hfbc" || it == "bin")
    }

    /// No Howl source starts with a brace, but a `.howl` file that does is reported as source.
    pub fn is_hfir(&self) -> bool {
        match self.path.as_deref().and_then(Path::extension).and_then(|it| it.to_str()) {
            Some("json") => true,
            Some("howl") => false,
            _ => opens_an_object(&self.bytes),
        }
    }

    /// Every file that has been read for the program.
    pub fn files(&self) -> Vec<PathBuf> {
        self.path.iter().chain(self.modules.borrow().iter()).cloned().collect()
    }
}

impl howlframe_hir::Loader for Source {
    fn load(&self, path: &str) -> Result<Vec<u8>, String> {
        let folder = self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let path = folder.join(path);
        let bytes = read_module(&path)?;
        self.modules.borrow_mut().push(path);
        Ok(bytes)
    }
}

/// The bytes of a regular file, or the cause in words.
pub fn read_module(path: &Path) -> Result<Vec<u8>, String> {
    let read = || {
        // Opening a pipe or a device could wait for ever.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        read_bounded(File::open(path)?)
    };
    read().map_err(|error| failure::reason(&error))
}

/// The files at any depth of a folder, in order, but for hidden ones.
pub fn files_under(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let paths = entries.filter_entry(|entry| !entry.is_hidden()).map(|it| Ok(it?.into_path()));
    let mut paths = paths
        .collect::<io::Result<Vec<_>>>()
        .map_err(|error| Failure::io(format!("read {}", folder.display()), error))?;
    paths.retain(|path| path.is_file());
    Ok(paths)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

fn read_bounded(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut reader = reader.take(MAX_FILE_BYTES as u64 + 1);
    reader.read_to_end(&mut bytes)?;
    if reader.limit() == 0 {
        let most = match &bytes {
            start if start.starts_with(&MAGIC[..]) => MAX_ARTIFACT_BYTES,
            start if opens_an_object(start) => howlframe_interchange::MAX_BYTES as u64,
            _ => return Ok(bytes),
        };
        reader.set_limit(most - MAX_FILE_BYTES as u64);
        reader.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn opens_an_object(bytes: &[u8]) -> bool {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start().starts_with(b"{")
}
