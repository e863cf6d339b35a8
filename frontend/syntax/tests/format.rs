//! The layouts of the formatter, and what it keeps.

use howlframe_syntax::{SourceMap, decode};

fn try_format(bytes: &[u8]) -> Result<String, String> {
    let mut sources = SourceMap::default();
    let file = decode("a.howl", bytes, &mut sources).unwrap();
    howlframe_syntax::format(&sources, file).map_err(|errors| errors[0].message.clone())
}

/// Formats the text, and checks that the result is left as it is.
#[track_caller]
fn format(text: impl AsRef<[u8]>) -> String {
    let formatted = try_format(text.as_ref()).unwrap();
    assert_eq!(try_format(formatted.as_bytes()).unwrap(), formatted);
    formatted
}

#[test]
fn the_layout_does_not_depend_on_where_lines_were_broken() {
    let canonical = include_str!("layouts.howl");
    assert_eq!(format(canonical.split_whitespace().collect::<Vec<_>>().join(" ")), canonical);
    assert_eq!(format(canonical.replace('(', "(\n\t").replace(')', "\n)")), canonical);
}

#[test]
fn one_blank_line_is_kept_between_forms() {
    assert_eq!(format("\n\n(do\n\n1\n\n\n2\n3\n\n)\n\n"), "(do\n  1\n\n  2\n  3)\n");
}

#[test]
fn a_comment_stays_beside_its_token_or_on_its_own_line() {
    let text = "; a  \n\n\n;; b\n(do ; c\n(f ( ; d\n) x;e\n)\n\n; f\n\ny\n; g\n) ; h\n\n; i";
    let expected = "; a\n\n;; b\n(do ; c\n  (f ( ; d\n     )\n     x ;e\n  )\n\n  ; f\n\n  y\n  ; g\n\
                    ) ; h\n\n; i\n";
    assert_eq!(format(text), expected);
}

#[test]
fn the_lines_of_a_case_keep_their_spaces() {
    assert_eq!(format("(do)\n  ;> a  \n;! stdin: b\t\n"), "(do)\n;> a  \n;! stdin: b\t\n");
}

#[test]
fn literals_keep_their_spelling() {
    let text = "(do\n  (list 010 1.50 2.5E-3 -0 \"\\u00e9 ; (\")\n  (print \"a  \n\n\n b\"))\n";
    assert_eq!(format(text), text);
}

#[test]
fn every_encoding_becomes_utf8_with_lf() {
    let text = "\u{feff}#!/usr/bin/env -S howlframe run\r\n(do \"é\r\n\")\r\n";
    let expected = "#!/usr/bin/env -S howlframe run\n(do\n  \"é\n\")\n";
    assert_eq!(format(text), expected);
    assert_eq!(format(Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes))), expected);
}

#[test]
fn a_carriage_return_that_is_part_of_a_string_stays_so() {
    assert_eq!(format("(do \"a\r\r\nb\r\")"), "(do\n  \"a\r\r\nb\r\")\n");
}

#[test]
fn text_that_does_not_read_is_refused() {
    assert_eq!(try_format(b"(do (f)").unwrap_err(), "this `(` is never closed");
    assert_eq!(try_format(b"(do 12abc)").unwrap_err(), "`12abc` is not a number");
    assert_eq!(try_format(b"; nothing").unwrap_err(), "the file holds no form");
}

#[test]
fn indentation_stops_growing() {
    let formatted = format("(do 1 ".repeat(200) + &")".repeat(200));
    let indentation = |line: &str| line.len() - line.trim_start().len();
    assert_eq!(formatted.lines().map(indentation).max(), Some(60));
}
