//! The verdict on each case, and the reports as text, JSON and JUnit XML.

use super::discover::CaseId;
use super::judge::Problem;
use crate::cli::{Parity, ReportFormat};
use crate::console;
use crate::failure::Outcome;
use crate::hosts::Host;
use serde::Serialize;
use std::collections::BTreeSet;
use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Passed,
    Failed,
    Skipped,
}

#[derive(Debug, Serialize)]
pub struct Verdict {
    name: String,
    status: Status,
    /// The hosts that it ran on.
    pub hosts: Vec<Host>,
    /// The hosts whose toolchain is missing.
    pub unsupported: Vec<Problem>,
    pub problems: Vec<Problem>,
    /// For a failure, the command that runs just this case again.
    reproduce: Option<String>,
}

impl Verdict {
    pub fn new(name: String) -> Self {
        let (hosts, unsupported, problems) = Default::default();
        Self { name, status: Status::Skipped, hosts, unsupported, problems, reproduce: None }
    }

    /// Settles the status. A case passes only if every host that it is meant for took part.
    pub fn conclude(&mut self, id: &CaseId, options: &Parity) {
        let is_whole = self.unsupported.is_empty();
        if !self.problems.is_empty() || options.require_all && !is_whole {
            self.status = Status::Failed;
            self.reproduce = Some(self.command(id, options));
        } else if is_whole && !self.hosts.is_empty() {
            self.status = Status::Passed;
        }
    }

    fn command(&self, id: &CaseId, options: &Parity) -> String {
        let mut words = vec!["howlframe parity".to_owned()];
        let involved = self.problems.iter().chain(&self.unsupported).flat_map(|it| &it.hosts);
        let hosts: BTreeSet<_> = involved.chain(self.hosts.first()).collect();
        words.extend((!hosts.is_empty()).then(|| format!("--targets {}", listed(hosts, ","))));
        words.extend(options.require_all.then(|| "--require-all".to_owned()));
        let time_limit = humantime::format_duration(options.time_limit).to_string();
        words.push(format!("--time-limit {}", time_limit.replace(' ', "")));
        let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
        let path = id.path.display().to_string();
        words.extend((id.name != path).then(|| format!("--case {}", quoted(&id.name))));
        words.push(quoted(&path));
        words.join(" ")
    }

    fn details(&self) -> String {
        let entries =
            self.unsupported.iter().chain(&self.problems).map(|Problem { hosts, message }| {
                if hosts.is_empty() {
                    message.clone()
                } else {
                    format!("{}: {message}", listed(hosts, ", "))
                }
            });
        let command = self.reproduce.iter().map(|command| format!("reproduce: {command}"));
        entries.chain(command).collect::<Vec<_>>().join("\n")
    }
}

fn listed<'a>(hosts: impl IntoIterator<Item = &'a Host>, separator: &str) -> String {
    hosts.into_iter().map(Host::to_string).collect::<Vec<_>>().join(separator)
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = &self.name;
        match self.status {
            Status::Passed => write!(f, "PASS {name}"),
            Status::Failed => write!(f, "FAIL {name}"),
            Status::Skipped if self.hosts.is_empty() => write!(f, "SKIP {name} (no host ran it)"),
            Status::Skipped => write!(f, "SKIP {name} (ran only on {})", listed(&self.hosts, ", ")),
        }?;
        self.details().lines().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

#[derive(Serialize)]
pub struct Totals {
    passed: usize,
    pub failed: usize,
    skipped: usize,
}

#[derive(Serialize)]
struct JsonReport<'a> {
    #[serde(flatten)]
    totals: &'a Totals,
    cases: &'a [Verdict],
}

/// Writes what is left of the report. Where stdout is a document, the closing line goes to stderr.
pub fn finish(verdicts: &[Verdict], format: ReportFormat) -> Outcome<Totals> {
    let count = |status| verdicts.iter().filter(|verdict| verdict.status == status).count();
    let [passed, failed, skipped] = [Status::Passed, Status::Failed, Status::Skipped].map(count);
    let totals = Totals { passed, failed, skipped };
    let closing = format!("{passed} passed, {failed} failed, {skipped} skipped");
    let document = match format {
        ReportFormat::Text => return console::line(closing).map(|()| totals),
        ReportFormat::Junit => junit(verdicts, &totals),
        ReportFormat::Json => {
            let report = JsonReport { totals: &totals, cases: verdicts };
            serde_json::to_string_pretty(&report).expect("a report is plain data")
        }
    };
    console::line(document)?;
    console::write_error(closing + "\n");
    Ok(totals)
}

fn junit(verdicts: &[Verdict], Totals { failed, skipped, .. }: &Totals) -> String {
    let counts = format!(r#"tests="{}" failures="{failed}" skipped="{skipped}""#, verdicts.len());
    let cases = verdicts.iter().map(|verdict| {
        let details = xml_text(&verdict.details());
        let summary = details.lines().next().unwrap_or_default();
        let result = match verdict.status {
            Status::Passed => String::new(),
            Status::Failed => format!(r#"<failure message="{summary}">{details}</failure>"#),
            Status::Skipped => format!(r#"<skipped message="{summary}"/>"#),
        };
        let name = xml_text(&verdict.name);
        format!("    <testcase classname=\"parity\" name=\"{name}\">{result}</testcase>\n")
    });
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  \
         <testsuite name=\"parity\" {counts}>\n{}  </testsuite>\n</testsuites>",
        cases.collect::<String>()
    )
}

/// XML cannot hold most control characters at all, even as references.
fn xml_text(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '&' | '<' | '>' | '"' => format!("&#{};", u32::from(character)),
        '\n' | '\t' => character.to_string(),
        ..' ' | '\u{fffe}' | '\u{ffff}' => character.escape_unicode().to_string(),
        _ => character.to_string(),
    });
    escaped.collect()
}
