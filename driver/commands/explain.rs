//! `howlframe explain`.

use crate::console;
use crate::failure::{Failure, Outcome};
use howlframe_reference::{Entry, Kind, entries, find, similar};

const WIDTH: usize = 80;
const MAX_SUGGESTIONS: usize = 5;

pub fn explain(name: Option<&str>) -> Outcome {
    let Some(name) = name else { return console::write(index().as_bytes()) };
    let name = without_wrapping(name);
    // Only the names of error classes are in capitals, so either case is clear.
    let entry = [name, &name.to_uppercase(), &name.to_lowercase()].into_iter().find_map(find);
    console::write(page(entry.ok_or_else(|| unknown(name))?).as_bytes())
}

/// The name in text that was copied from a message or a program: `error[NAME]:` or `(name`.
fn without_wrapping(text: &str) -> &str {
    let inner = text.split_once(['[', '(']).map_or(text, |(_, inner)| inner);
    inner.split([']', ')']).next().unwrap_or(inner).trim()
}

fn unknown(name: &str) -> Failure {
    let near = similar(name).into_iter().take(MAX_SUGGESTIONS).map(|it| format!("`{it}`"));
    let advice = match near.collect::<Vec<_>>().join(", ") {
        near if near.is_empty() => "`howlframe explain` lists every name".to_owned(),
        near => format!("did you mean {near}?"),
    };
    Failure::Usage(format!("nothing is called `{}`; {advice}", name.escape_debug()))
}

fn page(entry: &Entry) -> String {
    let title = format!("{} ({})", entry.names.join(", "), entry.kind.name());
    let usage = entry.usage.split("`, `").map(|usage| usage.trim_matches('`'));
    let grant = entry.grant.map(|family| format!("the {family} grant")).unwrap_or_default();
    let facts = [("Takes", &entry.takes), ("Gives", &entry.gives), ("Needs", &grant)];
    let facts = facts.iter().filter(|(_, text)| !text.is_empty());
    let example = entry.example().map(|it| format!("Example:\n\n{}", indented(it.text().lines())));
    let paragraphs = [
        wrapped(&title, ""),
        indented(usage.filter(|usage| !usage.is_empty())),
        wrapped(&entry.meaning, ""),
        facts.map(|(label, text)| format!("{label}: {text}\n")).collect(),
        example.unwrap_or_default(),
    ];
    paragraphs.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n")
}

fn index() -> String {
    let kinds = entries().chunk_by(|a, b| a.kind == b.kind);
    let sections = kinds.filter(|entries| entries[0].kind != Kind::Refused).map(|entries| {
        let names: Vec<_> = entries.iter().flat_map(|it| &it.names).map(String::as_str).collect();
        format!("{}:\n{}", entries[0].kind.name(), wrapped(&names.join(" "), "    "))
    });
    sections.collect::<Vec<_>>().join("\n")
}

fn indented<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.map(|line| format!("    {line}\n")).collect()
}

fn wrapped(text: &str, margin: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < WIDTH => {
                line.extend([" ", word]);
            }
            _ => lines.push(format!("{margin}{word}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
