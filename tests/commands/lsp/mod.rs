//! `howlframe lsp`.

mod editor;

use editor::Editor;
use serde_json::{Value, json};

const MAIN: &str = "main.howl";
const SHAPES: &str = "shapes.howl";
const OTHER: &str = "other.howl";

const PROGRAM: &str = "\u{feff}(cli_app (print \"😀é\") (use \"shapes.howl\" as shapes)\r
  (const LIMIT 3)\r
  (defun show ((point shapes/Point?)) (print \"😀\" point.x LIMIT))\r
  (let (größe 1 other 2)\r
    (set größe (+ größe other))\r
    (let (count 4) (print \"😀\" größe count (shapes/load \"a\") (env \"A\"))))\r
  (.show (new shapes/Point 1 2)))\r
";

const MODULE: &str = r#"(module
  (export (struct Point (x int) (y int)))
  (defun hidden (path) (read_file path))
  ; Reads a café's menu.
  (export (defun load ((path string)) (print "😀") (hidden path))))
"#;

const USER: &str = r#"(cli_app (use "./shapes.howl" as s) (print "😀" (s/load "b")))"#;

fn editor() -> Editor {
    Editor::start(&[(MAIN, PROGRAM), (SHAPES, MODULE), (OTHER, USER)], "utf-16")
}

fn rename(editor: &mut Editor, marked: &str, name: &str) -> Result<Value, String> {
    editor.ask("rename", MAIN, marked, json!({ "newName": name }))
}

fn fields<'a>(items: &'a Value, key: &str) -> Vec<&'a Value> {
    items.as_array().unwrap().iter().map(|item| &item[key]).collect()
}

#[test]
fn diagnostics_follow_the_buffer_in_either_encoding() {
    for encoding in ["utf-16", "utf-8"] {
        let text = "\u{feff}(cli_app (print \"😀é\" first)\r\n  (print \"😀é\" second))";
        let mut editor = Editor::start(&[(MAIN, text)], encoding);
        let [first, second] = editor.diagnostics(MAIN) else { panic!("two errors are expected") };
        assert_eq!(first["range"], editor.range(MAIN, "|first|"));
        assert_eq!(second["range"], editor.range(MAIN, "|second|"));
        assert_eq!(first["code"], "UNDEFINED_VARIABLE");

        editor.change(MAIN, "(cli_app \"😀\" (print 1");
        assert_eq!(editor.diagnostics(MAIN)[0]["range"], editor.range(MAIN, "|(|print"));
        editor.change(MAIN, "(cli_app (let (é 1) 2))");
        assert_eq!(editor.diagnostics(MAIN)[0]["severity"], 2);
        editor.change(MAIN, "(cli_app)");
        assert!(editor.diagnostics(MAIN).is_empty());
    }
}

#[test]
fn an_unsaved_module_counts_until_it_is_closed() {
    let mut editor = editor();
    assert_eq!(editor.diagnostics(MAIN), [] as [Value; 0]);
    editor.open(SHAPES, &MODULE.replace("load", "fetch"));
    assert_eq!(editor.diagnostics(MAIN)[0]["range"], editor.range(MAIN, "|shapes/load|"));
    editor.close(SHAPES);
    assert!(editor.diagnostics(MAIN).is_empty());
}

#[test]
fn hover_gives_type_documentation_and_grant() {
    let mut editor = editor();
    for (marked, expected) in [
        ("größe co|unt", "(count int)"),
        ("point.|x", "(x int)"),
        ("(.sh|ow", "(defun show ((point Point?)))"),
        ("shapes/lo|ad", "Reads a café's menu.\n\nNeeds the `filesystem` grant."),
        ("(e|nv", "Needs the `environment` grant."),
        ("(s|et", "`(set "),
    ] {
        let hover = editor.ask("hover", MAIN, marked, json!({})).unwrap();
        let text = hover["contents"]["value"].as_str().expect(marked);
        assert!(text.contains(expected), "{marked}: {text}");
    }
    assert_eq!(editor.ask("hover", MAIN, "\"|😀é", json!({})), Ok(Value::Null));
}

#[test]
fn definitions_are_found_across_modules_and_in_broken_text() {
    let mut editor = editor();
    for text in [PROGRAM, &PROGRAM.replace("1 2)))", "1 missing")] {
        editor.change(MAIN, text);
        for (marked, file, target) in [
            ("\"😀\" |größe", MAIN, "(let (|größe|"),
            ("x LIMIT|", MAIN, "const |LIMIT|"),
            ("shapes/l|oad", SHAPES, "defun |load|"),
            ("sha|pes/load", SHAPES, "||(module"),
            ("shapes/P|oint?", SHAPES, "struct |Point|"),
            ("point.|x", SHAPES, "(|x| int"),
        ] {
            let found = editor.ask("definition", MAIN, marked, json!({}));
            assert_eq!(found, Ok(editor.location(file, target)), "{marked}");
        }
    }
}

#[test]
fn references_reach_files_that_are_not_open() {
    let mut editor = editor();
    let context = json!({ "context": { "includeDeclaration": false } });
    let found = editor.ask("references", MAIN, "shapes/l|oad", context).unwrap();
    assert_eq!(found, json!([editor.location(MAIN, "/|load|"), editor.location(OTHER, "/|load|")]));
}

#[test]
fn rename_edits_every_use() {
    let mut editor = editor();
    for (marked, expected) in [
        ("shapes/l|oad", &[(MAIN, "/|load|"), (OTHER, "/|load|"), (SHAPES, "|load|")][..]),
        ("/P|oint 1", &[(MAIN, "|Point|?"), (MAIN, "|Point| 1"), (SHAPES, "|Point|")]),
        ("(.sh|ow", &[(MAIN, "defun |show|"), (MAIN, ".|show|")]),
        (
            "as |shapes",
            &["as |shapes|", "|shapes|/Point?", "|shapes|/load", "new |shapes|"]
                .map(|it| (MAIN, it)),
        ),
        (
            "set |größe",
            &["(|größe| 1", "set |größe|", "+ |größe|", "|größe| count"].map(|it| (MAIN, it)),
        ),
    ] {
        let mut changes = std::collections::BTreeMap::<_, Vec<_>>::new();
        for (file, place) in expected {
            let edit = json!({ "range": editor.range(file, place), "newText": "neu_é" });
            changes.entry(editor.uri(file)).or_default().push(edit);
        }
        assert_eq!(rename(&mut editor, marked, "neu_é"), Ok(json!({ "changes": changes })));
    }
    let prepared = editor.ask("prepareRename", MAIN, "shapes/l|oad", json!({}));
    assert_eq!(prepared, Ok(editor.range(MAIN, "/|load|")));
}

#[test]
fn a_rename_that_changes_a_meaning_is_refused() {
    let mut editor = editor();
    for (marked, name, reason) in [
        ("(|count 4", "größe", "would change"),
        ("const |LIMIT", "point", "would change"),
        ("defun |show", "env", "would change"),
        ("shapes/|load", "hidden", "would change"),
        ("(|count 4", "a b", "is not a name"),
        ("(|count 4", "nil", "is not a name"),
        ("point.|x", "z", "a field cannot"),
        ("(|env", "z", "only a name that the program declares"),
    ] {
        let refusal = rename(&mut editor, marked, name).expect_err(name);
        assert!(refusal.contains(reason), "{name}: {refusal}");
    }
    editor.open(OTHER, &format!("{USER})"));
    assert!(rename(&mut editor, "shapes/|load", "fetch").unwrap_err().contains("fix the errors"));
}

#[test]
fn completion_offers_what_is_in_scope_in_unfinished_text() {
    let mut editor = editor();
    for (typed, offered, withheld) in [
        ("(if (< gr", &["größe", "point", "LIMIT", "shapes/load"][..], &["other", "print"][..]),
        ("(sh", &["show", "shapes/load", "read_file", "let"], &["shapes/hidden"]),
        ("(print point.", &["x", "y"], &["point"]),
        ("(.", &["show"], &["point", "let"]),
    ] {
        let line = format!("(let (größe \"😀\") {typed}");
        editor.change(MAIN, &PROGRAM.replace("(print \"😀\" point.x LIMIT))", &line));
        let items = editor.ask("completion", MAIN, &format!("{line}|"), json!({})).unwrap();
        let labels = fields(&items, "label");
        assert!(offered.iter().all(|name| labels.contains(&&json!(name))), "{typed}: {labels:?}");
        assert!(!withheld.iter().any(|name| labels.contains(&&json!(name))), "{typed}: {labels:?}");
    }
    assert_eq!(editor.ask("completion", MAIN, "\"😀|é", json!({})), Ok(Value::Null));
}

#[test]
fn symbols_are_the_declarations_of_the_document() {
    let mut editor = editor();
    let symbols = editor.ask("documentSymbol", MAIN, "|", json!({})).unwrap();
    assert_eq!(fields(&symbols, "name"), ["shapes", "LIMIT", "show"]);
    assert_eq!(symbols[0]["range"], editor.range(MAIN, "|(use \"shapes.howl\" as shapes)|"));
    let symbols = editor.ask("documentSymbol", SHAPES, "|", json!({})).unwrap();
    assert_eq!(fields(&symbols[0]["children"], "name"), ["x", "y"]);
}

#[test]
fn formatting_replaces_the_text_unless_it_is_broken() {
    let mut editor = Editor::start(&[(MAIN, "\u{feff}( cli_app\r\n(print   \"😀\"))")], "utf-16");
    let options = json!({ "options": { "tabSize": 8, "insertSpaces": false } });
    let range = editor.range(MAIN, "|( cli_app\r\n(print   \"😀\"))|");
    let edit = json!({ "range": range, "newText": "(cli_app\n  (print \"😀\"))\n" });
    assert_eq!(editor.ask("formatting", MAIN, "|", options.clone()), Ok(json!([edit])));
    editor.change(MAIN, "( cli_app");
    assert_eq!(editor.ask("formatting", MAIN, "|", options), Ok(Value::Null));
}

#[test]
fn malformed_messages_do_not_end_the_server() {
    let mut editor = editor();
    editor.notify("textDocument/didChange", json!({}));
    assert!(editor.request("textDocument/hover", json!({})).unwrap_err().contains("missing field"));
    let position = json!({ "line": 999, "character": 999 });
    let far = json!({ "textDocument": { "uri": editor.uri(MAIN) }, "position": position });
    assert_eq!(editor.request("textDocument/hover", far), Ok(Value::Null));
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(editor.exit(), Some(0));
}

#[test]
fn an_exit_without_a_shutdown_is_a_failure() {
    assert_eq!(editor().exit(), Some(1));
}
