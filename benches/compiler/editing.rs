//! The time from an edit to its diagnostics, through the real language server.

use crate::sources;
use crate::support::{Bench, Table};
use anyhow::{Context, Result, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::io::BufReader;
use std::process::{Command, Stdio};
use std::time::Instant;

const LINES: usize = 5_000;
const EDITS_PER_RUN: usize = 20;

pub fn measure(bench: &Bench) -> Result<()> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_howlframe"));
    let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut input = server.stdin.take().context("the server has no stdin")?;
    let mut output = BufReader::new(server.stdout.take().context("the server has no stdout")?);
    let notification = |method: &str, body: Value| Notification::new(method.into(), body).into();
    let mut exchange = |messages: &[Message]| {
        messages.iter().try_for_each(|message| message.write(&mut input))?;
        Message::read(&mut output)?.context("the server stopped")
    };
    exchange(&[Request::new(1.into(), "initialize".into(), json!({ "capabilities": {} })).into()])?;
    let source = sources::small_functions(LINES).source;
    let uri = "untitled:main.howl";
    let document = json!({ "uri": uri, "languageId": "howl", "version": 0, "text": source });
    exchange(&[
        notification("initialized", json!({})),
        notification("textDocument/didOpen", json!({ "textDocument": document })),
    ])?;

    let table = Table::start(&format!("An edit in {LINES} lines"), &["Median, ms", "Worst, ms"]);
    for (subject, ending, errors) in
        [("No error", "(print value 1)", 0), ("A misspelt name", "(print valu)", 1)]
    {
        let changes = json!([{ "text": source.replace("(print value)", ending) }]);
        let mut times = Vec::new();
        for version in 1..=bench.runs() * EDITS_PER_RUN {
            let document = json!({ "uri": uri, "version": version });
            let edit = json!({ "textDocument": document, "contentChanges": changes });
            let start = Instant::now();
            let answer = exchange(&[notification("textDocument/didChange", edit)])?;
            times.push(start.elapsed().as_secs_f64() * 1e3);
            let found = serde_json::to_value(answer)?["params"]["diagnostics"].take();
            ensure!(found.as_array().map(Vec::len) == Some(errors), "wrong diagnostics: {found}");
        }
        times.sort_by(f64::total_cmp);
        let figures = [times[times.len() / 2], times[times.len() - 1]];
        table.row(subject, figures.map(|time| format!("{time:.1}")));
    }
    drop(input);
    server.wait()?;
    Ok(())
}
