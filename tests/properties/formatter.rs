//! Formatting keeps a program's tokens, comments and HIR, and leaves its own output alone.

use howlframe_hir::Loader;
use howlframe_syntax::SourceMap;
use regex::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, thread};
use walkdir::WalkDir;

#[test]
fn every_case_keeps_its_meaning_and_its_comments() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let entries = ["tests", "examples", "benches"].map(|it| WalkDir::new(root.join(it)));
    let paths = entries.into_iter().flatten().map(|entry| entry.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "howl"));
    check_all(paths.collect());
}

#[test]
fn generated_programs_keep_their_meaning() {
    let fuzz =
        duct::cmd!(env!("CARGO_BIN_EXE_howlframe"), "fuzz", "--print", "--seed=1", "--count=100");
    let (printed, folder) = (fuzz.read().unwrap(), tempfile::tempdir().unwrap());
    let save = |(number, forms)| {
        let path = folder.path().join(format!("{number}.howl"));
        fs::write(&path, format!("(cli_app\n{forms}")).unwrap();
        assert!(hir(&path, |bytes| bytes).is_some(), "program {number} does not compile");
        path
    };
    check_all(printed.split("(cli_app\n").skip(1).enumerate().map(save).collect());
}

fn check_all(paths: Vec<PathBuf>) {
    assert!(!paths.is_empty());
    let work = move || paths.iter().for_each(|path| check(path));
    thread::Builder::new().stack_size(256 << 20).spawn(work).unwrap().join().unwrap();
}

fn check(path: &Path) {
    let (name, bytes) = (path.display(), fs::read(path).unwrap());
    if format(&bytes).is_none() {
        return assert_eq!(hir(path, |bytes| bytes), None, "{name} was refused");
    }
    let reformat = |bytes: Vec<u8>| format(&bytes).map_or(bytes, String::into_bytes);
    assert_eq!(hir(path, reformat), hir(path, |bytes| bytes), "{name}");

    let text = decode(&bytes);
    let mut random = fastrand::Rng::with_seed(bytes.len() as u64);
    let commented = respace(&text, &[" ", " ", "\n", "\n\n", " ; a\n", "\n\n; b\n\n"], &mut random);
    for text in [text.replace("\r\n", "\r\r\n"), commented] {
        let once = format(text.as_bytes()).unwrap();
        assert_eq!(tokens(&decode(once.as_bytes())), tokens(&decode(text.as_bytes())), "{name}");
        assert_eq!(format(once.as_bytes()).unwrap(), once, "{name}");
    }
}

fn decode(bytes: &[u8]) -> String {
    let mut sources = SourceMap::default();
    let file = howlframe_syntax::decode("", bytes, &mut sources).unwrap();
    sources.text(file).to_owned()
}

fn format(bytes: &[u8]) -> Option<String> {
    let mut sources = SourceMap::default();
    let file = howlframe_syntax::decode("", bytes, &mut sources).ok()?;
    howlframe_syntax::format(&sources, file).ok()
}

/// Every token and comment, in order, as a reader other than the compiler's finds them.
fn tokens(text: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^#!.*|;.*|"(?s:[^"\\]|\\.)*"|[()]|[^\s();"]+"#).unwrap());
    let tokens = TOKEN.find_iter(text).map(|found| found.as_str());
    let is_exact = |token: &str| token.starts_with(";>") || token.starts_with(";!");
    tokens.map(|token| if is_exact(token) { token } else { token.trim_end() }).collect()
}

/// The same tokens, with one of `gaps` after each.
fn respace(text: &str, gaps: &[&str], random: &mut fastrand::Rng) -> String {
    let with_gap = |token: &str| match token.starts_with([';', '#']) {
        true => format!("{token}\n"),
        false => format!("{token}{}", gaps[random.usize(..gaps.len())]),
    };
    tokens(text).into_iter().map(with_gap).collect()
}

/// The HIR of a program, once each of its files has passed through `change`.
fn hir(path: &Path, change: fn(Vec<u8>) -> Vec<u8>) -> Option<String> {
    let folder = Folder { path: path.parent().unwrap(), change };
    let name = path.file_name().unwrap().to_str().unwrap();
    let bytes = folder.load(name).unwrap();
    let checked = howlframe_hir::check(name, &bytes, &folder, &mut SourceMap::default());
    checked.program.map(|program| program.to_string())
}

struct Folder<'a> {
    path: &'a Path,
    change: fn(Vec<u8>) -> Vec<u8>,
}

impl Loader for Folder<'_> {
    fn load(&self, path: &str) -> Result<Vec<u8>, String> {
        fs::read(self.path.join(path)).map(self.change).map_err(|error| error.to_string())
    }
}
