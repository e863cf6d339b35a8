//! What a case gives a program, and what it expects of it.

use super::client::Question;
use super::server::{Request, Site};
use crate::cli::Root;
use crate::hosts::Host;
use crate::policy::Policy;
use howlframe_operations::ErrorClass;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Paths within the program's folder, with their text. Without text, a given path is a folder and
/// an expected one need only exist.
pub type Files = BTreeMap<PathBuf, Option<String>>;

#[derive(Debug, Default)]
pub struct Case {
    pub program: PathBuf,
    /// The only hosts that the case is meant for.
    pub hosts: Option<Vec<Host>>,
    pub javascript_root: Option<Root>,
    pub policy: Policy,
    pub arguments: Vec<String>,
    pub stdin: String,
    pub environment: BTreeMap<String, String>,
    pub files: Files,
    pub site: Option<Site>,
    /// The requests to send to a program that serves.
    pub questions: Vec<Question>,
    pub expected: Expected,
}

#[derive(Debug, Default)]
pub struct Expected {
    pub class: Option<ErrorClass>,
    pub exit: Option<u8>,
    pub stdout: Option<String>,
    pub stderr: Option<String>,
    /// White space at the ends of stdout, stderr and their lines does not count.
    pub trimmed: bool,
    /// Texts that stderr must hold.
    pub messages: Vec<String>,
    /// Texts that no output may hold.
    pub forbidden: Vec<String>,
    pub files: Files,
    pub absent_files: Vec<PathBuf>,
    pub requests: Option<Requests>,
}

#[derive(Debug)]
pub enum Requests {
    Count(usize),
    /// In order. A part that is left out may be anything.
    Exactly(Vec<Request>),
}

impl Expected {
    /// Takes `PASS` or a class.
    pub fn set_result(&mut self, word: &str) -> Result<(), String> {
        self.class = ErrorClass::from_name(word);
        if word == "PASS" {
            self.exit.get_or_insert(0);
        } else if self.class.is_none() {
            let classes: Vec<_> = ErrorClass::ALL.iter().map(|class| class.name()).collect();
            return Err(format!("`{word}` is not PASS or one of {}", classes.join(", ")));
        }
        Ok(())
    }

    /// A rejection prints nothing, and a program whose output is stated succeeds, unless the case
    /// says otherwise.
    pub fn fill_defaults(&mut self) {
        if self.class.is_some() {
            self.stdout.get_or_insert_default();
        } else if self.stdout.is_some() {
            self.exit.get_or_insert(0);
        }
    }
}

impl Case {
    /// Refuses a misspelt grant, which every host would otherwise refuse in perfect agreement.
    pub fn check_grants(&self) -> Result<(), String> {
        self.policy.settings(Host::Bytecode).map(drop).map_err(|failure| failure.to_string())
    }

    /// Every text in which the server's address may stand.
    pub fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let expected = &mut self.expected;
        let files = self.files.values_mut().chain(expected.files.values_mut()).flatten();
        (self.policy.allow_caps.iter_mut())
            .chain(&mut self.arguments)
            .chain([&mut self.stdin])
            .chain(self.environment.values_mut())
            .chain(files)
            .chain(self.questions.iter_mut().flat_map(Question::texts))
            .chain(&mut expected.stdout)
            .chain(&mut expected.stderr)
            .chain(&mut expected.forbidden)
    }
}

/// Splits `NAME=value`.
pub fn variable(text: &str) -> Result<(String, String), String> {
    let parts = text.split_once('=').filter(|(name, _)| !name.is_empty());
    let (name, value) = parts.ok_or_else(|| format!("expected NAME=value, got `{text}`"))?;
    Ok((name.to_owned(), value.to_owned()))
}

pub fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(' ').filter(|word| !word.is_empty()).map(str::to_owned)
}
