//! The cases that a JSON manifest states.

use super::case::{Case, Expected, Files, Requests};
use super::client::Question;
use super::discover::{CaseId, Found};
use super::server::Site;
use super::shapes::{self, InnerPath, Many};
use crate::cli::Root;
use crate::failure::{Failure, Outcome};
use crate::hosts::Host;
use crate::policy::Policy;
use crate::source::Source;
use howlframe_operations::ErrorClass;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const ABI: &str = "lowered-hfir-abi/v1";

/// Other fields are a manifest's own notes.
#[derive(Deserialize)]
#[serde(expecting = "a manifest: an object with `abi` and `cases`")]
struct Manifest {
    abi: String,
    cases: Vec<Entry>,
    #[serde(default, deserialize_with = "shapes::variables")]
    env: BTreeMap<String, String>,
    #[serde(default, deserialize_with = "shapes::files")]
    files: Files,
    #[serde(default, deserialize_with = "shapes::site")]
    serve: Option<Site>,
}

/// An unknown field is refused, because a misspelt expectation would check nothing.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a case: an object with `name` and `fixture`")]
struct Entry {
    name: Option<String>,
    fixture: Option<PathBuf>,
    #[serde(rename = "description", alias = "comment", alias = "note", alias = "notes")]
    _description: IgnoredAny,
    allow_caps: Many<String>,
    deny_all: bool,
    targets: Option<Vec<Host>>,
    javascript_root: Option<Root>,
    #[serde(deserialize_with = "shapes::arguments")]
    args: Vec<String>,
    #[serde(deserialize_with = "shapes::text")]
    stdin: Option<String>,
    #[serde(deserialize_with = "shapes::variables")]
    env: BTreeMap<String, String>,
    #[serde(deserialize_with = "shapes::files")]
    files: Files,
    #[serde(deserialize_with = "shapes::site")]
    serve: Option<Site>,
    #[serde(deserialize_with = "shapes::questions")]
    requests: Vec<Question>,
    expect: Option<String>,
    exit: Option<u8>,
    #[serde(deserialize_with = "shapes::text")]
    stdout: Option<String>,
    stdout_keys: Option<Vec<String>>,
    #[serde(deserialize_with = "shapes::text")]
    stderr: Option<String>,
    forbid: Many<String>,
    #[serde(deserialize_with = "shapes::files")]
    expect_files: Files,
    absent_files: Many<InnerPath>,
    #[serde(deserialize_with = "shapes::requests")]
    expect_requests: Option<Requests>,
}

/// Tells a manifest, even a broken one, from other JSON that lies in a folder of cases.
pub fn is_one(path: &Path) -> bool {
    Source::read(path).is_ok_and(|file| {
        let text = String::from_utf8_lossy(&file.bytes);
        text.contains("\"abi\"") && text.contains("\"cases\"")
    })
}

pub fn read(path: &Path) -> Outcome<Vec<Found>> {
    let refuse = |why: String| {
        Failure::error(ErrorClass::ParseError, format!("manifest {}: {why}", path.display()))
    };
    let mut manifest = parse(&Source::read(path)?.bytes).map_err(refuse)?;
    if manifest.abi != ABI {
        return Err(refuse(format!("abi: expected \"{ABI}\", got {:?}", manifest.abi)));
    }
    let entries = std::mem::take(&mut manifest.cases).into_iter().enumerate();
    let found = entries.map(|(index, mut entry)| {
        let missing = || refuse(format!("cases[{index}]: missing field `fixture`"));
        let fixture = entry.fixture.take().ok_or_else(missing)?;
        let name = entry.name.take().unwrap_or_else(|| fixture.display().to_string());
        let case = locate(&fixture, path).and_then(|program| entry.into_case(program, &manifest));
        let case = case.map_err(|why| format!("{}: cases[{index}].{why}", path.display()));
        Ok(Found { id: CaseId { path: path.to_owned(), name }, case })
    });
    found.collect()
}

fn parse(bytes: &[u8]) -> Result<Manifest, String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut reader = serde_json::Deserializer::from_str(&text);
    let manifest = serde_path_to_error::deserialize(&mut reader).map_err(|it| it.to_string())?;
    reader.end().map(|()| manifest).map_err(|error| error.to_string())
}

fn locate(fixture: &Path, manifest: &Path) -> Result<PathBuf, String> {
    let beside = manifest.parent().unwrap_or(Path::new("")).join(fixture);
    [beside, fixture.to_owned()].into_iter().find(|path| path.is_file()).ok_or_else(|| {
        format!("fixture: no file {} in the manifest's folder or this one", fixture.display())
    })
}

impl Entry {
    fn into_case(self, program: PathBuf, shared: &Manifest) -> Result<Case, String> {
        let keys = self.stdout_keys.map(|mut keys| {
            keys.sort();
            keys.join(",")
        });
        if keys.is_some() && self.stdout.is_some() {
            return Err("stdout_keys: cannot stand beside `stdout`".to_owned());
        }
        if self.targets.as_ref().is_some_and(Vec::is_empty) {
            return Err("targets: names no host".to_owned());
        }
        let mut expected = Expected {
            exit: self.exit,
            stdout: self.stdout.or(keys),
            stderr: self.stderr,
            trimmed: true,
            forbidden: self.forbid.into_iter().filter(|text| !text.is_empty()).collect(),
            files: self.expect_files,
            absent_files: self.absent_files.into_iter().map(|path| path.0).collect(),
            requests: self.expect_requests,
            ..Expected::default()
        };
        let result = self.expect.as_deref().unwrap_or("PASS");
        expected.set_result(result).map_err(|why| format!("expect: {why}"))?;
        expected.fill_defaults();

        // Only a server can tell that no request came.
        let site = self.serve.or_else(|| shared.serve.clone());
        let site = site.or_else(|| expected.requests.as_ref().map(|_| Site::default()));
        let allow_caps = self.allow_caps.into_iter().filter(|_| !self.deny_all).collect();
        Ok(Case {
            program,
            hosts: self.targets,
            javascript_root: self.javascript_root,
            policy: Policy { allow_caps, ..Policy::default() },
            arguments: self.args,
            stdin: self.stdin.unwrap_or_default(),
            environment: shared.env.clone().into_iter().chain(self.env).collect(),
            files: shared.files.clone().into_iter().chain(self.files).collect(),
            site,
            questions: self.requests,
            expected,
        })
    }
}
