//! The case that a `.howl` file states in its `;>` and `;!` comments.

use super::case::{self, Case};
use crate::policy::parse_count;
use std::path::Path;

const KEYS: &str =
    "allow, env, args, stdin, max-instructions, no-collections, exit, expect, message, forbid";

/// The file's case, or nothing for a module. The reader is not used, because a case may well be
/// a program that it refuses.
pub fn read(program: &Path, bytes: &[u8]) -> Option<Result<Case, String>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let lines = split_comments(&text);
    if is_module(lines.iter().map(|(code, _)| *code)) {
        return None;
    }
    let mut case = Case { program: program.to_owned(), ..Case::default() };
    let stated = lines.iter().zip(1..).try_for_each(|((_, comment), number)| {
        apply(&mut case, comment).map_err(|why| format!("{}:{number}: {why}", program.display()))
    });
    case.expected.fill_defaults();
    Some(stated.map(|()| case))
}

/// The code and the comment of each line. A `;` in a string starts no comment.
fn split_comments(text: &str) -> Vec<(&str, &str)> {
    let mut in_string = false;
    let lines = text.lines().enumerate().map(|(index, line)| {
        if index == 0 && line.starts_with("#!") {
            return ("", "");
        }
        let mut bytes = line.bytes().enumerate();
        while let Some((at, byte)) = bytes.next() {
            match byte {
                b'"' => in_string = !in_string,
                b'\\' if in_string => drop(bytes.next()),
                b';' if !in_string => return line.split_at(at),
                _ => {}
            }
        }
        (line, "")
    });
    let lines = lines.collect();
    // Where a string is never closed, what follows it was meant as code and comments.
    if in_string { text.lines().map(split_at_line_start).collect() } else { lines }
}

fn split_at_line_start(line: &str) -> (&str, &str) {
    if line.trim_start().starts_with(';') { ("", line.trim_start()) } else { (line, "") }
}

fn is_module<'a>(code: impl Iterator<Item = &'a str>) -> bool {
    let mut words =
        code.flat_map(|line| line.split(|c: char| c.is_whitespace() || "()".contains(c)));
    words.find(|word| !word.is_empty()) == Some("module")
}

fn apply(case: &mut Case, comment: &str) -> Result<(), String> {
    if let Some(line) = comment.strip_prefix(";>") {
        *case.expected.stdout.get_or_insert_default() += &exact_line(line);
    }
    let Some(directive) = comment.strip_prefix(";!") else { return Ok(()) };
    let (key, raw) = directive.split_once(':').unwrap_or((directive, ""));
    let (key, value) = (key.trim(), raw.trim());
    let refuse = |why: &str| format!("`{key}`: {why}");
    match (key, value) {
        ("allow", _) => case.policy.allow_caps.push(value.to_owned()),
        ("env", _) => case.environment.extend([case::variable(value).map_err(|it| refuse(&it))?]),
        ("args", _) => case.arguments.extend(case::words(value)),
        ("stdin", _) => case.stdin += &exact_line(raw),
        ("max-instructions", _) => {
            case.policy.max_instructions = parse_count(value).map_err(|it| refuse(&it))?;
        }
        ("no-collections", "" | "true" | "yes") => case.policy.no_collections = true,
        ("no-collections", "false" | "no") => case.policy.no_collections = false,
        ("no-collections", _) => return Err(refuse("expected true, false or no value")),
        ("exit", _) => {
            case.expected.exit = Some(value.parse().map_err(|_| refuse("expected 0 to 255"))?);
        }
        ("expect", _) => case.expected.set_result(value).map_err(|it| refuse(&it))?,
        ("message" | "forbid", "") => return Err(refuse("expected some text")),
        ("message", _) => case.expected.messages.push(value.to_owned()),
        ("forbid", _) => case.expected.forbidden.push(value.to_owned()),
        _ => return Err(refuse(&format!("unknown key; the keys are {KEYS}"))),
    }
    Ok(())
}

/// The text after a marker and its one space, as a line.
fn exact_line(text: &str) -> String {
    format!("{}\n", text.strip_prefix(' ').unwrap_or(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn case(text: &str) -> Option<Result<Case, String>> {
        read(Path::new("a.howl"), text.as_bytes())
    }

    fn stdout(text: &str) -> String {
        case(text).unwrap().unwrap().expected.stdout.unwrap()
    }

    #[test]
    fn output_lines_are_exact_and_may_stand_anywhere() {
        assert_eq!(stdout("(do 1 ;>  a \r\n  ;>\n)\n;> ;b"), " a \n\n;b\n");
    }

    #[test]
    fn a_string_holds_no_comment_unless_it_is_never_closed() {
        assert_eq!(stdout("(do \"\\\"\n;> no\n\")\n;> yes"), "yes\n");
        assert_eq!(stdout("(do \"open)\n;> yes"), "yes\n");
    }

    #[test]
    fn a_module_is_not_a_case() {
        assert!(case("\u{feff}; (cli_app)\n( module(defun f () 1))").is_none());
        assert!(case("; (module)\n(cli_app (print \"module\"))").is_some());
    }

    #[test]
    fn a_misspelt_key_is_refused_with_its_line() {
        let complaint = case("(do)\n;! expct: TYPE_ERROR").unwrap().unwrap_err();
        assert!(complaint.starts_with("a.howl:2: `expct`: unknown key"), "{complaint}");
    }
}
