//! The flags of ABI v1, rewritten as the commands that they stand for.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// Each flag that picks a host, and the command that it spells.
const MODES: &[(&str, &[&str])] = &[
    ("validate", &["check"]),
    ("compile-bc", COMPILE),
    ("compile-hfir-bc", COMPILE),
    ("run-bc", &["run"]),
    ("run", &["run", "--target=interpreter"]),
];
const COMPILE: &[&str] = &["build", "--target=bytecode"];
const BARE_FILE: &[&str] = &["build", "--target=abi-v1"];

/// The flags whose value may be the next argument.
const WITH_VALUE: &[&str] = &[
    "o",
    "allow-caps",
    "max-instructions",
    "max-memory-bytes",
    "deadline",
    "error-format",
    "listen-host",
    "port",
];

/// Rewrites an ABI v1 command line, and gives any other back unchanged.
pub fn translate(arguments: Vec<OsString>) -> Vec<OsString> {
    rewrite(&arguments).unwrap_or(arguments)
}

fn rewrite(arguments: &[OsString]) -> Option<Vec<OsString>> {
    let mut mode: Option<&[&str]> = None;
    let mut options: Vec<OsString> = Vec::new();
    let mut files: Vec<OsString> = Vec::new();
    let mut rest = arguments.iter();
    while let Some(argument) = rest.next() {
        let Some((name, value)) = flag(argument) else {
            if mode.is_none() && files.is_empty() && !names_a_file(argument) {
                return None;
            }
            files.push(argument.clone());
            if mode.is_some_and(|command| command[0] == "run") {
                files.extend(rest.by_ref().cloned());
            }
            continue;
        };
        match MODES.iter().find(|(flag, _)| *flag == name) {
            Some((_, command)) if mode.is_none() => {
                mode = Some(command);
                files.extend(value.map(OsStr::to_owned));
            }
            _ => {
                let next = || WITH_VALUE.contains(&name).then(|| rest.next())?.map(AsRef::as_ref);
                options.push(long_option(name, value.or_else(next)));
            }
        }
    }
    let command = mode.or((!files.is_empty()).then_some(BARE_FILE))?;

    // Of a repeated option the last one counts, so the defaults go first.
    let mut line: Vec<OsString> = command.iter().map(OsString::from).collect();
    line.push("--error-format=json".into());
    if let (COMPILE, Some(file)) = (command, files.first()) {
        line.push(long_option("o", Some(Path::new(file).with_added_extension("bc.bin").as_ref())));
    }
    line.extend(options);
    line.push("--".into());
    line.extend(files);
    Some(line)
}

/// Splits `-name`, `--name` or either with `=value`.
fn flag(argument: &OsStr) -> Option<(&str, Option<&OsStr>)> {
    let text = argument.as_bytes().strip_prefix(b"-")?;
    let mut parts = text.strip_prefix(b"-").unwrap_or(text).splitn(2, |&byte| byte == b'=');
    let name = str::from_utf8(parts.next()?).ok().filter(|name| !name.is_empty())?;
    Some((name, parts.next().map(OsStr::from_bytes)))
}

fn long_option(name: &str, value: Option<&OsStr>) -> OsString {
    let mut option = OsString::from(format!("--{}", if name == "o" { "output" } else { name }));
    if let Some(value) = value {
        option.push("=");
        option.push(value);
    }
    option
}

/// Tells a file from a command, so that a misspelt command is reported as one.
fn names_a_file(word: &OsStr) -> bool {
    word.as_bytes().iter().any(|byte| b"./".contains(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn translated(line: &str) -> String {
        let words = translate(line.split(' ').map(OsString::from).collect());
        words.join(OsStr::new(" ")).into_string().unwrap()
    }

    #[test]
    fn flags_take_one_dash_or_two_in_any_order() {
        for line in [
            "-run-bc -allow-caps network a.bin",
            "--run-bc --allow-caps=network a.bin",
            "-allow-caps=network -run-bc a.bin",
        ] {
            assert_eq!(translated(line), "run --error-format=json --allow-caps=network -- a.bin");
        }
    }

    #[test]
    fn what_follows_the_file_of_a_run_is_the_programs() {
        assert_eq!(
            translated("-run a.howl -allow-caps network"),
            "run --target=interpreter --error-format=json -- a.howl -allow-caps network"
        );
    }

    #[test]
    fn the_output_may_follow_the_file() {
        assert_eq!(
            translated("a.howl -o out"),
            "build --target=abi-v1 --error-format=json --output=out -- a.howl"
        );
    }

    #[test]
    fn other_command_lines_are_left_alone() {
        for line in ["run a.howl -run", "biuld a.howl", "--help", "--error-format json check a.b"] {
            assert_eq!(translated(line), line);
        }
    }
}
