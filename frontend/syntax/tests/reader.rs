//! Tests of decoding, reading, positions and rendering.

use howlframe_operations::ErrorClass;
use howlframe_syntax::{
    Diagnostic, Literal, MAX_FILE_BYTES, Node, NodeKind, Position, Severity, SourceMap, Span,
    decode, read,
};

/// The tree, if there is one, and each error as `line:column message`.
fn outcome(bytes: impl AsRef<[u8]>) -> (Option<Node>, Vec<String>) {
    let (mut sources, mut errors) = (SourceMap::default(), Vec::new());
    let file = decode("a.howl", bytes.as_ref(), &mut sources).map_err(|error| errors.push(error));
    let root = file.ok().and_then(|file| read(&sources, file, &mut errors));
    let describe = |error: &Diagnostic| {
        let Position { line, column } = sources.position(error.span.unwrap());
        assert!(error.render(&sources, false).contains(&format!("a.howl:{line}:{column}\n")));
        format!("{line}:{column} {}", error.message)
    };
    (root, errors.iter().map(describe).collect())
}

fn errors(bytes: impl AsRef<[u8]>) -> Vec<String> {
    outcome(bytes).1
}

fn atom(bytes: impl AsRef<[u8]>) -> NodeKind {
    let (root, errors) = outcome(bytes);
    assert_eq!(errors, [""; 0]);
    root.unwrap().kind
}

fn string(text: &str) -> NodeKind {
    NodeKind::Literal(Literal::String(text.into()))
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(bytes).collect()
}

#[test]
fn numbers_are_decimal() {
    for (text, literal) in [
        ("010", Literal::Int(10)),
        ("-9223372036854775808", Literal::Int(i64::MIN)),
        ("-0.25", Literal::Float(-0.25)),
        ("1e9", Literal::Float(1e9)),
        ("2.5E-3", Literal::Float(0.0025)),
        ("1e+2", Literal::Float(100.0)),
    ] {
        assert_eq!(atom(text), NodeKind::Literal(literal));
    }
}

#[test]
fn a_malformed_number_is_an_error() {
    for text in ["12abc", "1.", ".5", "-.5", "1.e3", "1e", "1.2.3", "0x10", "1_000", "-1-"] {
        assert_eq!(errors(text), [format!("1:1 `{text}` is not a number")]);
    }
    assert!(errors("9223372036854775808")[0].ends_with("out of range for an int"));
    assert!(errors("-1e309")[0].ends_with("out of range for a float"));
}

#[test]
fn names_paths_and_methods_are_told_apart() {
    for text in ["-", "kg->g", "größe", "名前", "a/b", "empty?", "inf", "e5", "nil?"] {
        assert_eq!(atom(text), NodeKind::Name(text.into()));
    }
    assert_eq!(atom("m/a.b.c"), NodeKind::Path("m/a.b.c".into()));
    assert_eq!(atom(".size"), NodeKind::Method("size".into()));
    for text in [".", "a.", "a..b", ".a.b"] {
        assert_eq!(errors(text), [format!("1:1 `{text}` has a misplaced dot")]);
    }
}

#[test]
fn escapes_give_their_characters() {
    assert_eq!(atom(r#""\n\t\r\a\b\f\v\\\"\'""#), string("\n\t\r\x07\x08\x0C\x0B\\\"'"));
    assert_eq!(atom(r#""\u00e9\U0001F600\x41\1010\000;""#), string("é😀AA0\0;"));
}

#[test]
fn every_bad_escape_is_reported_and_the_tree_is_kept() {
    let (root, errors) = outcome(r#"("\d\x80\200" "\uD800\U00110000\u12" "\0")"#);
    let columns: Vec<_> = errors.iter().filter_map(|error| error.split(' ').next()).collect();
    assert_eq!(columns, ["1:3", "1:5", "1:9", "1:16", "1:22", "1:32", "1:39"]);
    assert!(root.unwrap().list().unwrap().iter().all(|item| item.kind == NodeKind::Invalid));
}

#[test]
fn marks_shebangs_and_line_ends_are_not_text() {
    let text = "#!/usr/bin/env howlframe\r\n; note\r\n\u{3000}\"a\r\n😀\"\u{85}";
    assert_eq!(atom(format!("\u{FEFF}{text}")), string("a\n😀"));
    assert_eq!(atom(utf16(text, u16::to_le_bytes)), string("a\n😀"));
    assert_eq!(atom(utf16(text, u16::to_be_bytes)), string("a\n😀"));
}

#[test]
fn invalid_text_is_placed_past_any_real_replacement_character() {
    assert_eq!(errors(b"\r\n\r\n\"\xEF\xBF\xBD\xFF\""), ["3:3 the file is not valid UTF-8"]);
    let lone_surrogate = [utf16("\r\n\u{FFFD}", u16::to_le_bytes), vec![0x00, 0xD8, b'a', 0]];
    assert_eq!(errors(lone_surrogate.concat()), ["2:2 the file is not valid UTF-16LE"]);
    assert_eq!(errors(b"\xFE\xFF\0a\0"), ["1:2 the file is not valid UTF-16BE"]);
}

#[test]
fn a_node_spans_its_text() {
    let text = "(é (b \"c\") 1.5)";
    let root = outcome(text).0.unwrap();
    let spanned = |node: &Node| &text[node.span.start as usize..node.span.end as usize];
    assert_eq!(spanned(&root), text);
    assert!(root.list().unwrap().iter().map(spanned).eq(["é", "(b \"c\")", "1.5"]));
}

#[test]
fn indentation_shows_which_parenthesis_is_unclosed() {
    let unclosed = |place| format!("{place} this `(` is never closed");
    assert_eq!(errors("(a\n  (b (c 1)\n  (d))"), [unclosed("2:3")]);
    assert_eq!(errors("(a\n  (b\n  (c\n  (d))"), [unclosed("2:3"), unclosed("3:3")]);
    assert_eq!(errors("(a\n(b)\n(c)"), [unclosed("1:1")]);
    assert_eq!(errors("(a\n  (b\n    (c)\n  )"), [unclosed("1:1")]);
}

#[test]
fn a_missing_quote_is_blamed_on_the_first_string_that_spans_lines() {
    assert_eq!(errors("(a \"ok\" \"one)\n(b \"two, 2x\")"), ["1:9 this string is never closed"]);
    assert_eq!(errors("\"a\\"), ["1:1 this string is never closed"]);
}

#[test]
fn a_file_holds_one_form() {
    assert_eq!(errors(""), ["1:1 the file holds no form"]);
    assert_eq!(errors("(a)\n(b)"), ["2:1 a file holds only one root form"]);
    assert_eq!(errors("(a))\n"), ["1:4 this `)` closes nothing"]);
}

#[test]
fn a_file_that_is_not_howl_ends_the_reading() {
    let (mut sources, mut errors) = (SourceMap::default(), Vec::new());
    let file = sources.add("a.json", "[],".repeat(100_000));
    assert_eq!(read(&sources, file, &mut errors), None);
    assert_eq!(errors.last().unwrap().message, "reading stopped after 10000 errors");
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let error = decode("a.howl", &vec![0; MAX_FILE_BYTES + 1], &mut SourceMap::default());
    assert_eq!(error.unwrap_err().severity, Severity::Error(ErrorClass::LimitExceeded));
}

#[test]
fn positions_count_code_points_and_lead_back_to_their_spans() {
    let text = format!("a\n\n{}\n{}", "é😀x".repeat(100), "y".repeat(128));
    let mut sources = SourceMap::default();
    let file = sources.add("a.howl", text.clone());
    let mut position = Position { line: 1, column: 1 };
    for (offset, character) in text.char_indices().chain([(text.len(), '\n')]) {
        let span = Span::new(file, offset..offset);
        assert_eq!(sources.position(span), position);
        assert_eq!(sources.span_at("a.howl", position), Some(span));
        position = match character {
            '\n' => Position { line: position.line + 1, column: 1 },
            _ => Position { column: position.column + 1, ..position },
        };
    }
    for (line, column) in [(0, 1), (1, 0), (1, 3), (5, 1)] {
        assert_eq!(sources.span_at("a.howl", Position { line, column }), None);
    }
}

#[test]
fn a_long_line_is_shown_in_part_with_its_true_column() {
    let mut sources = SourceMap::default();
    let file = sources.add("a.howl", format!("{0}here{0}", "é ".repeat(50_000)));
    let span = Span::new(file, 150_000..150_004);
    let error = Diagnostic::error(ErrorClass::TypeError, "wrong", span, "mend it");
    let text = error.render(&sources, false);
    assert!(text.starts_with("error[TYPE_ERROR]: wrong\n --> a.howl:1:100001\n"), "{text}");
    assert!(text.contains("here") && text.ends_with("hint: mend it\n") && text.len() < 600);
    assert!(error.render(&sources, true).contains("a.howl:1:100001"));
}
