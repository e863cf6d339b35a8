//! The editor's buffers and folders, and the files as a check sees them: a buffer before the disk.

use super::Answer;
use super::text::{BYTE_ORDER_MARK, Encoding, Text};
use crate::source;
use howlframe_syntax::{FileId, SourceMap};
use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde_json::Value;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// Texts that stand in for files during one check.
pub type Drafts = BTreeMap<PathBuf, String>;

pub struct Workspace {
    pub encoding: Encoding,
    pub buffers: BTreeMap<PathBuf, Buffer>,
    folders: Vec<PathBuf>,
}

pub struct Buffer {
    uri: Uri,
    pub version: i32,
    text: String,
}

impl Workspace {
    /// From the parameters of `initialize`.
    pub fn new(parameters: &Value) -> Self {
        let items = |value: &Value| value.as_array().cloned().unwrap_or_default();
        let offered = items(&parameters["capabilities"]["general"]["positionEncodings"]);
        let has_utf8 = offered.iter().any(|name| name == Encoding::Utf8.name());
        let folders = items(&parameters["workspaceFolders"]);
        let uris = folders.iter().map(|folder| &folder["uri"]).chain([&parameters["rootUri"]]);
        let mut folders: Vec<_> = uris.filter_map(|uri| file_path(uri.as_str()?)).collect();
        folders.dedup();
        let encoding = if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 };
        Self { encoding, buffers: BTreeMap::new(), folders }
    }

    pub fn open(&mut self, uri: Uri, version: i32, text: String) -> PathBuf {
        let path = path_of(&uri);
        self.buffers.insert(path.clone(), Buffer { uri, version, text });
        path
    }

    pub fn close(&mut self, uri: &Uri) -> PathBuf {
        let path = path_of(uri);
        self.buffers.remove(&path);
        path
    }

    pub fn uri(&self, path: &Path) -> Uri {
        self.buffers.get(path).map(|buffer| buffer.uri.clone()).unwrap_or_else(|| {
            let escaped = percent_encode(path.as_os_str().as_bytes(), ESCAPED);
            format!("file://{escaped}").parse().expect("an escaped path makes a URI")
        })
    }

    fn read(&self, path: &Path) -> Answer<Vec<u8>> {
        match self.buffers.get(path) {
            Some(buffer) => Ok(buffer.text.clone().into_bytes()),
            None => source::read_module(path),
        }
    }

    pub fn decode(&self, path: &Path) -> Answer<(SourceMap, FileId)> {
        let (name, mut sources) = (path.display().to_string(), SourceMap::default());
        let bytes = self.read(path).map_err(|cause| format!("cannot read {name}: {cause}"))?;
        let file = howlframe_syntax::decode(&name, &bytes, &mut sources);
        file.map(|file| (sources, file)).map_err(|error| error.message)
    }

    /// An editor hides the byte-order mark of a file, unless its buffer shows otherwise.
    pub fn text(&self, path: &Path, decoded: &str) -> Text {
        let has_mark =
            self.buffers.get(path).is_some_and(|it| it.text.starts_with(BYTE_ORDER_MARK));
        Text::new(decoded.to_owned(), has_mark, self.encoding)
    }

    /// The buffers, and the source files in the editor's folders.
    pub fn source_files(&self) -> Answer<BTreeSet<PathBuf>> {
        let mut paths: BTreeSet<_> = self.buffers.keys().cloned().collect();
        for folder in &self.folders {
            let files = source::files_under(folder).map_err(|failure| failure.to_string())?;
            let files = files.into_iter().filter(|path| source::has_extension(path, "howl"));
            paths.extend(files.map(identity));
        }
        Ok(paths)
    }
}

/// A document that is not a file goes by its URI.
pub fn path_of(uri: &Uri) -> PathBuf {
    file_path(uri.as_str()).map_or_else(|| uri.as_str().into(), identity)
}

fn file_path(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let path = rest.strip_prefix("//").map_or(Some(rest), |it| Some(&it[it.find('/')?..]))?;
    Some(OsString::from_vec(percent_decode_str(path).collect()).into())
}

/// One spelling for the ways to a file, which itself need not have been saved yet.
fn identity(path: PathBuf) -> PathBuf {
    let resolved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    resolved().unwrap_or(path)
}

/// The files of one check.
pub struct Files<'a> {
    workspace: &'a Workspace,
    root: &'a Path,
    drafts: &'a Drafts,
    /// Each file that was asked for, found or not, by its name in the [`SourceMap`].
    pub paths: RefCell<BTreeMap<String, PathBuf>>,
}

impl<'a> Files<'a> {
    pub fn new(workspace: &'a Workspace, root: &'a Path, drafts: &'a Drafts) -> Self {
        Self { workspace, root, drafts, paths: RefCell::default() }
    }

    /// The name and the bytes of the root file.
    pub fn root(&self) -> Answer<(String, Vec<u8>)> {
        let name = self.root.file_name().unwrap_or_default().to_string_lossy();
        Ok((name.to_string(), self.read(&name, self.root.to_owned())?))
    }

    fn read(&self, name: &str, path: PathBuf) -> Answer<Vec<u8>> {
        self.paths.borrow_mut().insert(name.to_owned(), path.clone());
        match self.drafts.get(&path) {
            // A draft is decoded text, and is about to be decoded again.
            Some(draft) => Ok(draft.replace("\r\n", "\r\r\n").into_bytes()),
            None => self.workspace.read(&path),
        }
    }
}

impl howlframe_hir::Loader for Files<'_> {
    fn load(&self, name: &str) -> Answer<Vec<u8>> {
        self.read(name, identity(self.root.parent().unwrap_or(self.root).join(name)))
    }
}
