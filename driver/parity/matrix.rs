//! The reports that set cases against hosts: the table of failures, and the HTML page.

use super::report::{Status, Totals, Verdict};
use super::visible;
use crate::hosts::Host;
use howlframe_templates::report::{Case, Report};
use std::collections::BTreeSet;

/// A row for each case that failed, or nothing if none did.
pub fn failures(verdicts: &[Verdict]) -> Option<String> {
    let failed = || verdicts.iter().filter(|verdict| verdict.status == Status::Failed);
    failed().next()?;
    let hosts = hosts(failed());
    let head = ("case".to_owned(), hosts.iter().map(Host::to_string).collect());
    let body = failed().map(|verdict| {
        let marks = hosts.iter().map(|&host| mark(verdict, host).to_owned());
        (visible::text(&verdict.name), marks.collect())
    });
    let rows: Vec<(String, Vec<String>)> = [head].into_iter().chain(body).collect();
    let name_width = rows.iter().map(|(name, _)| name.chars().count()).max()?;
    let width = |column: usize| rows.iter().map(|(_, cells)| cells[column].len()).max();
    let widths: Vec<_> = (0..hosts.len()).filter_map(width).collect();
    let lines = rows.iter().map(|(name, cells)| {
        let cells = cells.iter().zip(&widths).map(|(cell, &width)| format!("  {cell:width$}"));
        let padding = " ".repeat(name_width - name.chars().count());
        format!("{name}{padding}{}", cells.collect::<String>()).trim_end().to_owned() + "\n"
    });
    Some(lines.collect())
}

/// A page that needs no other file. The cases that failed come first.
pub fn html(verdicts: &[Verdict], totals: &Totals) -> String {
    let hosts = hosts(verdicts.iter());
    let mut verdicts: Vec<_> = verdicts.iter().collect();
    verdicts.sort_by_key(|verdict| verdict.status != Status::Failed);
    let cases = verdicts.into_iter().map(|verdict| Case {
        name: visible::text(&verdict.name),
        status: verdict.status.name(),
        marks: hosts.iter().map(|&host| mark(verdict, host)).collect(),
        problems: verdict.complaints().map(visible::text).collect(),
        reproduce: verdict.reproduce.as_ref().map(visible::text),
        comparisons: &verdict.comparisons,
    });
    let hosts = hosts.iter().map(Host::to_string).collect();
    Report { summary: totals.to_string(), hosts, cases: cases.collect() }.to_string() + "\n"
}

/// Those that any of the cases was meant for.
fn hosts<'a>(verdicts: impl Iterator<Item = &'a Verdict>) -> BTreeSet<Host> {
    let hosts = verdicts.flat_map(|verdict| {
        verdict.hosts.iter().chain(verdict.unsupported.iter().flat_map(|it| &it.hosts))
    });
    hosts.copied().collect()
}

fn mark(verdict: &Verdict, host: Host) -> &'static str {
    let has_run = verdict.problems.iter().all(|problem| !problem.hosts.is_empty());
    if verdict.unsupported.iter().any(|problem| problem.hosts.contains(&host)) {
        "missing"
    } else if verdict.problems.iter().any(|problem| problem.hosts.contains(&host)) {
        "FAIL"
    } else if has_run && verdict.hosts.contains(&host) {
        "ok"
    } else {
        "-"
    }
}
