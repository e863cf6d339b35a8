//! The verdict on each case, and the reports as text, JSON and JUnit XML.

use super::discover::CaseId;
use super::judge::Problem;
use super::{matrix, visible};
use crate::cli::{Parity, ReportFormat};
use crate::console;
use crate::failure::Outcome;
use crate::hosts::Host;
use howlframe_templates::report::Comparison;
use serde::Serialize;
use std::collections::BTreeSet;
use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Verdict {
    pub name: String,
    pub status: Status,
    /// The hosts that it ran on.
    pub hosts: Vec<Host>,
    /// The hosts whose toolchain is missing.
    pub unsupported: Vec<Problem>,
    pub problems: Vec<Problem>,
    /// For a failure, the command that runs just this case again.
    pub reproduce: Option<String>,
    /// For a failure, the output that the HTML report shows.
    #[serde(skip)]
    pub comparisons: Vec<Comparison>,
}

impl Verdict {
    pub fn new(name: String) -> Self {
        let (hosts, unsupported, problems, reproduce, comparisons) = Default::default();
        Self { name, status: Status::Skipped, hosts, unsupported, problems, reproduce, comparisons }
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
        let mut hosts: BTreeSet<_> = involved.collect();
        // A host without a problem agrees with the reference, so it can stand in for it.
        hosts.extend(self.hosts.iter().find(|host| !hosts.contains(host)));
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

    /// Each problem, after the hosts that have it.
    pub fn complaints(&self) -> impl Iterator<Item = String> {
        self.unsupported.iter().chain(&self.problems).map(|Problem { hosts, message }| {
            if hosts.is_empty() {
                message.clone()
            } else {
                format!("{}: {message}", listed(hosts, ", "))
            }
        })
    }

    fn details(&self) -> String {
        let command = self.reproduce.iter().map(|command| format!("reproduce: {command}"));
        visible::text(self.complaints().chain(command).collect::<Vec<_>>().join("\n"))
    }
}

fn listed<'a>(hosts: impl IntoIterator<Item = &'a Host>, separator: &str) -> String {
    hosts.into_iter().map(Host::to_string).collect::<Vec<_>>().join(separator)
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = visible::text(&self.name);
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

impl Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} passed, {} failed, {} skipped", self.passed, self.failed, self.skipped)
    }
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
    let document = match format {
        ReportFormat::Text => {
            let table = matrix::failures(verdicts).map(|table| format!("\n{table}\n"));
            console::line(format_args!("{}{totals}", table.unwrap_or_default()))?;
            return Ok(totals);
        }
        ReportFormat::Junit => junit(verdicts, &totals),
        ReportFormat::Json => {
            let report = JsonReport { totals: &totals, cases: verdicts };
            serde_json::to_string_pretty(&report).expect("a report is plain data")
        }
    };
    console::line(document)?;
    console::write_error(format!("{totals}\n"));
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
        let name = xml_text(&visible::text(&verdict.name));
        format!("    <testcase classname=\"parity\" name=\"{name}\">{result}</testcase>\n")
    });
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  \
         <testsuite name=\"parity\" {counts}>\n{}  </testsuite>\n</testsuites>",
        cases.collect::<String>()
    )
}

/// The text must be [`visible`] already: XML cannot hold most controls, even as references.
fn xml_text(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '&' | '<' | '>' | '"' => format!("&#{};", u32::from(character)),
        _ => character.to_string(),
    });
    escaped.collect()
}
