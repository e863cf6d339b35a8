//! The examples of entries, made whole.

use howlframe_syntax::SourceMap;

#[derive(Debug)]
pub enum Example {
    /// A formatted program. Its `;>` and `;!` lines, if any, make it a case for `parity`.
    Program(String),
    /// Shell commands, each after `$ `, and what they print.
    Transcript(String),
}

const ROOTS: [&str; 4] = ["(cli_app", "(web_app", "(http_server", "(module"];

impl Example {
    /// Forms that have no root stand in a `cli_app`.
    pub(crate) fn new(written: &str) -> Self {
        if written.starts_with("$ ") {
            return Self::Transcript(written.to_owned());
        }
        let (forms, comments) = written.split_at(written.find("\n;").unwrap_or(written.len()));
        let program = match ROOTS.iter().any(|root| forms.starts_with(root)) {
            true => written.to_owned(),
            false => format!("(cli_app {forms}){comments}"),
        };
        let mut sources = SourceMap::default();
        let file = sources.add("example.howl", program);
        Self::Program(howlframe_syntax::format(&sources, file).expect("every example reads"))
    }

    pub fn text(&self) -> &str {
        let (Self::Program(text) | Self::Transcript(text)) = self;
        text
    }
}
