//! Every case of the workspace checks, or is refused as it expects.

use crate::support::Outcome;
use howlframe_hir::Loader;
use howlframe_syntax::Severity;
use std::fs;
use std::path::{Path, PathBuf};

struct Folder<'a>(&'a Path);

impl Loader for Folder<'_> {
    fn load(&self, path: &str) -> Result<Vec<u8>, String> {
        fs::read(self.0.join(path)).map_err(|_| "no such file".to_owned())
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn cases() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases");
    let files = entries(&root).filter(|path| path.is_dir()).flat_map(|folder| entries(&folder));
    files.filter(|path| path.extension().is_some_and(|extension| extension == "howl")).collect()
}

#[test]
fn every_case_checks_or_is_refused_as_it_expects() {
    let cases = cases();
    assert!(!cases.is_empty());
    let mut faults = String::new();
    for path in cases {
        let bytes = fs::read(&path).unwrap();
        let name = path.file_name().unwrap().to_str().unwrap();
        let outcome = Outcome::of(name, &bytes, &Folder(path.parent().unwrap()));
        let (text, rendered) = (String::from_utf8_lossy(&bytes), outcome.rendered());
        let directives = |key| text.lines().filter_map(move |line| line.strip_prefix(key));
        let as_expected = match &outcome.checked.program {
            Some(_) => !text.contains("(print \"never\")\n") || !path.parent().unwrap().ends_with("errors"),
            None => {
                let expected = directives(";! expect: ").next();
                let mut diagnostics = outcome.checked.diagnostics.iter();
                diagnostics.all(|diagnostic| match diagnostic.severity {
                    Severity::Error(class) => Some(class.name()) == expected,
                    Severity::Warning(_) => true,
                }) && directives(";! message: ").all(|message| rendered.contains(message))
                    && directives(";>").next().is_none()
            }
        };
        if !as_expected {
            faults += &format!("{}\n{rendered}\n", path.display());
        }
    }
    assert!(faults.is_empty(), "{faults}");
}
