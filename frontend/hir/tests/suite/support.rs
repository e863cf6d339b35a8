//! Checks programs that are held in memory.

use crate::readiness::assert_ready;
use howlframe_hir::{Checked, Expression, ExpressionKind, Loader, Program};
use howlframe_syntax::{Severity, SourceMap, Span};

/// Each file's path and text.
pub struct Files<'a>(pub &'a [(&'a str, &'a str)]);

impl Loader for Files<'_> {
    fn load(&self, path: &str) -> Result<Vec<u8>, String> {
        let file = self.0.iter().find(|(name, _)| *name == path);
        file.map(|(_, text)| text.as_bytes().to_vec()).ok_or_else(|| "no such file".to_owned())
    }
}

pub struct Outcome {
    pub checked: Checked,
    pub sources: SourceMap,
}

/// Checks a whole file that imports nothing.
pub fn file(text: &str) -> Outcome {
    Outcome::of("main.howl", text.as_bytes(), &Files(&[]))
}

/// Checks forms as those of a `cli_app`.
pub fn forms(forms: &str) -> Outcome {
    file(&format!("(cli_app {forms})"))
}

#[track_caller]
pub fn accepts(programs: &[&str]) {
    for text in programs {
        let outcome = forms(text);
        assert!(outcome.checked.program.is_some(), "{}", outcome.rendered());
    }
}

/// Each program has just one error, of that class, whose message holds the text beside it.
#[track_caller]
pub fn rejects(class: &str, programs: &[(&str, &str)]) {
    for (text, message) in programs {
        forms(text).assert_error(class, message);
    }
}

impl Outcome {
    /// Whatever program comes of it is also held to what lowering relies on.
    pub fn of(name: &str, root: &[u8], loader: &dyn Loader) -> Self {
        let mut sources = SourceMap::default();
        let checked = howlframe_hir::check(name, root, loader, &mut sources);
        let has_errors = checked.diagnostics.iter().any(|diagnostic| diagnostic.is_error());
        assert_eq!(checked.program.is_none(), has_errors);
        assert!(checked.diagnostics.iter().all(|diagnostic| !diagnostic.hint.is_empty()));
        checked.program.iter().for_each(|program| assert_ready(program, &sources));
        Self { checked, sources }
    }

    #[track_caller]
    pub fn program(&self) -> &Program {
        self.checked.program.as_ref().unwrap_or_else(|| panic!("{}", self.rendered()))
    }

    /// The last of the root's own forms.
    #[track_caller]
    pub fn last_form(&self) -> &Expression {
        let program = self.program();
        match &program.functions[program.main].body.kind {
            ExpressionKind::Block(statements) => &statements[statements.len() - 2],
            other => panic!("the root is {other:?}"),
        }
    }

    pub fn text(&self, span: Span) -> &str {
        &self.sources.text(span.file)[span.start as usize..span.end as usize]
    }

    pub fn rendered(&self) -> String {
        let diagnostics = self.checked.diagnostics.iter();
        diagnostics.map(|diagnostic| diagnostic.render(&self.sources, false)).collect()
    }

    /// The class and the message of each error.
    pub fn errors(&self) -> Vec<(&str, &str)> {
        let diagnostics = self.checked.diagnostics.iter();
        let errors = diagnostics.filter_map(|diagnostic| match diagnostic.severity {
            Severity::Error(class) => Some((class.name(), diagnostic.message.as_str())),
            Severity::Warning(_) => None,
        });
        errors.collect()
    }

    #[track_caller]
    pub fn assert_error(&self, class: &str, message: &str) {
        let found =
            matches!(self.errors()[..], [only] if only.0 == class && only.1.contains(message));
        assert!(found, "expected just {class} with `{message}`, got:\n{}", self.rendered());
    }
}
