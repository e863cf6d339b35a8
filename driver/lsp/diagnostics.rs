//! Errors and warnings, kept up to date for each buffer and the files that it reaches.

use super::workspace::{Drafts, Files, Workspace};
use howlframe_syntax::{Severity, SourceMap};
use lsp_types::{Diagnostic, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams, Range};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// What one check says of each file that it asked for.
type Findings = BTreeMap<PathBuf, Vec<Diagnostic>>;

#[derive(Default)]
pub struct Diagnostics {
    by_buffer: BTreeMap<PathBuf, Findings>,
    touched: BTreeSet<PathBuf>,
}

impl Diagnostics {
    pub fn touch(&mut self, path: PathBuf) {
        self.touched.insert(path);
    }

    /// Checks the buffers that reach a touched file, and gives what the editor must be told.
    pub fn refresh(&mut self, workspace: &Workspace) -> Vec<PublishDiagnosticsParams> {
        let mut changed = std::mem::take(&mut self.touched);
        let mut stale = changed.clone();
        for (root, findings) in &self.by_buffer {
            if changed.iter().any(|path| findings.contains_key(path)) {
                stale.insert(root.clone());
            }
        }
        for root in stale {
            let old = self.by_buffer.remove(&root).unwrap_or_default();
            changed.extend(files_with_findings(&old));
            if workspace.buffers.contains_key(&root) {
                let new = check(workspace, &root);
                changed.extend(files_with_findings(&new));
                self.by_buffer.insert(root, new);
            }
        }
        changed.iter().map(|path| self.publication(workspace, path)).collect()
    }

    fn publication(&self, workspace: &Workspace, path: &Path) -> PublishDiagnosticsParams {
        let found = self.by_buffer.values().filter_map(|findings| findings.get(path)).flatten();
        let distinct: BTreeMap<_, _> =
            found.map(|it| ((it.range.start, &it.message), it)).collect();
        PublishDiagnosticsParams {
            uri: workspace.uri(path),
            diagnostics: distinct.into_values().cloned().collect(),
            version: workspace.buffers.get(path).map(|buffer| buffer.version),
        }
    }
}

fn files_with_findings(findings: &Findings) -> impl Iterator<Item = PathBuf> {
    findings.iter().filter(|(_, found)| !found.is_empty()).map(|(path, _)| path.clone())
}

fn check(workspace: &Workspace, root: &Path) -> Findings {
    let (drafts, mut sources) = (Drafts::new(), SourceMap::default());
    let files = Files::new(workspace, root, &drafts);
    let (name, bytes) = files.root().expect("a buffer can be read");
    let diagnostics = howlframe_hir::check(&name, &bytes, &files, &mut sources).diagnostics;
    let paths = files.paths.into_inner();
    let mut findings: Findings = paths.values().map(|path| (path.clone(), Vec::new())).collect();
    let mut texts = BTreeMap::new();
    for diagnostic in diagnostics {
        let place = diagnostic.span.and_then(|span| {
            let path = paths.get(sources.name(span.file))?;
            let text = || workspace.text(path, sources.text(span.file));
            Some((path.as_path(), texts.entry(span.file).or_insert_with(text).range(span)))
        });
        let (path, range) = place.unwrap_or((root, Range::default()));
        findings.entry(path.to_owned()).or_default().push(convert(diagnostic, range));
    }
    findings
}

fn convert(diagnostic: howlframe_syntax::Diagnostic, range: Range) -> Diagnostic {
    let (severity, code) = match diagnostic.severity {
        Severity::Error(class) => (DiagnosticSeverity::ERROR, class.name()),
        Severity::Warning(rule) => (DiagnosticSeverity::WARNING, rule),
    };
    Diagnostic {
        range,
        severity: Some(severity),
        code: Some(NumberOrString::String(code.to_owned())),
        source: Some("howlframe".to_owned()),
        message: format!("{}\nhelp: {}", diagnostic.message, diagnostic.hint),
        ..Diagnostic::default()
    }
}
