//! Every case of the workspace checks, or is refused as it expects; and so does any damaged copy.

use crate::support::Outcome;
use howlframe_hir::Loader;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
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
    let mut cases: Vec<_> =
        files.filter(|path| path.extension() == Some("howl".as_ref())).collect();
    cases.sort();
    cases
}

fn check(path: &Path, text: &str) -> Outcome {
    let name = path.file_name().unwrap().to_str().unwrap();
    Outcome::of(name, text.as_bytes(), &Folder(path.parent().unwrap()))
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()
}

#[test]
fn every_case_checks_or_is_refused_as_it_expects() {
    let cases = cases();
    assert!(!cases.is_empty());
    for path in cases {
        let text = read(&path);
        let outcome = check(&path, &text);
        let (errors, rendered) = (outcome.errors(), outcome.rendered());
        let directives = |key| text.lines().filter_map(move |line| line.strip_prefix(key));
        let expected = directives(";! expect: ").next();
        let prints = directives(";>").next().is_some();
        let as_expected = if errors.is_empty() {
            // A case that starts by printing "never" shows that it is refused before it runs.
            prints || !text.contains("(cli_app\n  (print \"never\")")
        } else {
            !prints
                && errors.iter().all(|&(class, _)| Some(class) == expected)
                && directives(";! message: ").all(|message| rendered.contains(message))
        };
        assert!(as_expected, "{}\n{rendered}", path.display());
    }
}

const REPLACEMENTS: &str = "nil 1 0.5 \"s\" x x.y .size () (x) (list) (break) (return) (let(x 1)) \
    (lambda(x)x) let set if cond match for while try_let catch defun struct const export call new \
    dict rec append range reduce min_by group_by type_hint return else _ or + = parse_json ( ) \"";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// [`Outcome::of`] asserts that it is refused with hints, or is ready for lowering.
    #[test]
    fn a_case_with_a_word_replaced_is_refused_or_ready(
        path in select(cases()),
        place: Index,
        word in select(REPLACEMENTS.split(' ').chain([""]).collect::<Vec<_>>()),
    ) {
        let text = read(&path);
        let code: Vec<_> = text.lines().filter(|line| !line.starts_with(';')).collect();
        let mut text = code.join("\n");
        let starts: Vec<_> = text.match_indices(['(', ' ']).map(|(at, _)| at + 1).collect();
        let start = *place.get(&starts);
        let length = text[start..].find(['(', ')', ' ', '\n']).unwrap_or(0);
        text.replace_range(start..start + length, &format!("{word} "));
        let outcome = check(&path, &text);
        prop_assert_eq!(outcome.rendered().is_empty(), outcome.checked.diagnostics.is_empty());
    }
}
