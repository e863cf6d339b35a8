//! Damaged input for the reader, the checker, and the JSON and regex parsers: each must answer,
//! with no panic, no hang and no runaway memory. `DAMAGE_ROUNDS` multiplies the number of inputs.

use fastrand::Rng;
use howlframe_hir::{Loader, Root};
use howlframe_lowering::Entry;
use howlframe_runtime::{Value, primitives};
use howlframe_syntax::SourceMap;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::panic::{self, RefUnwindSafe};
use std::{env, fs, thread};
use walkdir::WalkDir;

const JSON: &[&str] = &[
    r#"{"a": [1, -2.5e-3, true, null, {"b": "\u00e9\ud83d\ude00\n"}], "": {}}"#,
    r#"[9223372036854775807, -0, 1E+308, 0.1, "é😀\\\/", [[], [false]]]"#,
];
const JSON_PIECES: &str =
    r#"[ ] { } " , : \ \u \ud800 - . e 0 1e999 99999999999999999999 null {"a":"#;

const PATTERNS: &[&str] = &[
    r"^(?i:[a-fé]+|\d{2,4}?)*(?P<name>\b\w\.)$",
    r"(?ms)[^[:alpha:]\x{1F600}-\x{1F64F}\]]\Qa*\E(a|b|){3}\z",
    r"((a{1,9}){2,}\x41\101[\s\S-])+?",
];
const PATTERN_PIECES: &str =
    r"( ) [ ] { } (? (?: [: :] \ \x{ \Q * + ? | ^ - , {1000} {0} 99999999999 😀";

const SOURCE_PIECES: &str = r#"( ) () " \ \u ; . / - 1e999 9223372036854775808 nil _ else lambda defun let (break) (return)"#;

fn rounds() -> usize {
    env::var("DAMAGE_ROUNDS").map_or(1, |text| text.parse().expect("DAMAGE_ROUNDS is a count"))
}

/// A few cuts, copies, changed bytes and insertions, now and then repeated past a limit of depth.
fn damaged(random: &mut Rng, sound: &[u8], pieces: &str) -> Vec<u8> {
    let (mut bytes, pieces) = (sound.to_vec(), pieces.split(' ').collect::<Vec<_>>());
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..12));
        let piece = random.choice(&pieces).unwrap().as_bytes();
        let (range, new) = match random.u32(..40) {
            0 => (start..start, piece.repeat(1 << random.u32(4..15))),
            1..3 => (start..bytes.len(), Vec::new()),
            3..7 => (start..end.min(start + 1), vec![random.u8(..)]),
            7..15 => (start..end, Vec::new()),
            15..22 => (start..start, bytes[start..end].to_vec()),
            _ => (start..start, piece.to_vec()),
        };
        bytes.splice(range, new);
    }
    bytes
}

fn damaged_texts(sound: &[&str], pieces: &str, count: usize) -> Vec<String> {
    let mut random = Rng::with_seed(1);
    let texts = sound.iter().cycle().map(|text| damaged(&mut random, text.as_bytes(), pieces));
    texts.take(count * rounds()).map(|bytes| String::from_utf8_lossy(&bytes).into()).collect()
}

/// Requires that `accepts` answers for each input, and says both yes and no to some. The system
/// ends a process that hangs or grows without bound.
fn survive<Input: AsRef<[u8]> + Sync + RefUnwindSafe>(
    inputs: &[Input],
    accepts: fn(&Input) -> bool,
) {
    for (resource, most) in [(Resource::Data, 4 << 30), (Resource::Cpu, 300 * rounds() as u64)] {
        setrlimit(resource, Rlimit { current: Some(most), ..getrlimit(resource) }).unwrap();
    }
    let answer = |input: &&Input| {
        panic::catch_unwind(|| accepts(input))
            .unwrap_or_else(|_| panic!("on {}", String::from_utf8_lossy(input.as_ref())))
    };
    let accepted = thread::scope(|scope| {
        let count = || inputs.iter().filter(answer).count();
        thread::Builder::new().stack_size(1 << 29).spawn_scoped(scope, count).unwrap().join()
    });
    assert!((1..inputs.len()).contains(&accepted.unwrap()));
}

/// The small programs among the cases.
fn programs() -> Vec<String> {
    let files = WalkDir::new("tests/cases").sort_by_file_name().into_iter().map(Result::unwrap);
    let files = files.filter(|file| file.path().extension().is_some_and(|it| it == "howl"));
    let texts = files.filter_map(|file| fs::read_to_string(file.path()).ok());
    let code =
        |text: String| text.split_inclusive('\n').filter(|it| !it.starts_with(';')).collect();
    texts.map(code).filter(|code: &String| code.len() < 2000).collect()
}

/// Whether the source is a program. Either its diagnostics can be shown, or it lowers to valid HFIR.
fn compiles(source: &[u8]) -> bool {
    struct NoFiles;
    impl Loader for NoFiles {
        fn load(&self, _: &str) -> Result<Vec<u8>, String> {
            Err("no such file".into())
        }
    }
    let mut sources = SourceMap::default();
    let checked = howlframe_hir::check("damaged.howl", source, &NoFiles, &mut sources);
    assert!(checked.diagnostics.iter().all(|it| !it.render(&sources, false).is_empty()));
    assert_eq!(checked.program.is_none(), checked.diagnostics.iter().any(|it| it.is_error()));
    let Some(program) = checked.program else { return false };
    let entry = if program.root == Root::Module { Entry::Tests } else { Entry::Main };
    howlframe_hfir::verify(howlframe_lowering::lower(&program, &sources, entry)).unwrap();
    true
}

#[test]
fn the_reader_survives_damaged_bytes() {
    let (programs, mut random) = (programs(), Rng::with_seed(1));
    let sources = programs.iter().cycle().take(800 * rounds());
    let sources = sources.map(|text| damaged(&mut random, text.as_bytes(), SOURCE_PIECES));
    survive(&sources.collect::<Vec<_>>(), |source| compiles(source));
}

/// Words are dropped, doubled and exchanged within parentheses that still match.
#[test]
fn the_checker_survives_damaged_forms() {
    let (programs, mut random) = (programs(), Rng::with_seed(1));
    let sources = programs.iter().cycle().take(1200 * rounds()).map(|text| {
        let spaced = text.replace('(', "( ").replace(')', " )");
        let mut tokens: Vec<_> = spaced.split(' ').map(str::to_owned).collect();
        let is_word = |token: &str| !token.trim().is_empty() && !token.contains(['(', ')', '"']);
        let words: Vec<_> = (0..tokens.len()).filter(|&at| is_word(&tokens[at])).collect();
        for _ in 0..random.usize(1..3).min(words.len()) {
            let [at, other] = [(); 2].map(|()| *random.choice(&words).unwrap());
            let (word, other) = (&tokens[at], &tokens[other]);
            tokens[at] = match random.u32(..6) {
                0 => String::new(),
                1 => format!("{word} {other}"),
                2 => format!("({word})"),
                3 => "()".to_owned(),
                _ => other.clone(),
            };
        }
        tokens.join(" ")
    });
    survive(&sources.collect::<Vec<_>>(), |source| compiles(source.as_bytes()));
}

#[test]
fn the_json_parser_survives_damage() {
    let texts = damaged_texts(JSON, JSON_PIECES, 20_000);
    survive(&texts, |text| primitives::json_parse(&Value::string(text)).is_ok());
}

#[test]
fn the_regex_parser_survives_damage() {
    survive(&damaged_texts(PATTERNS, PATTERN_PIECES, 2000), |pattern| {
        primitives::regex_match(&Value::string(pattern), &Value::string("aé 12.")).is_ok()
    });
}

#[test]
fn every_host_says_the_same_of_damaged_json_and_patterns() {
    let mut case = r#"(cli_app
  (for line (stdin_lines)
    (let (text (parse_json line)))
    (try_let (value (parse_json text)) (catch error (print error)) (print (encode_json value)))
    (try_let (found (regex_find text "aé 12.")) (catch error (print error)) (print found))))
;! exit: 0
"#
    .to_owned();
    for text in
        [damaged_texts(JSON, JSON_PIECES, 500), damaged_texts(PATTERNS, PATTERN_PIECES, 500)]
            .concat()
    {
        case += &format!(";! stdin: {}\n", serde_json::Value::from(text));
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("damage.howl");
    fs::write(&path, case).unwrap();
    let parity = duct::cmd!(env!("CARGO_BIN_EXE_howlframe"), "parity", "--require-all", path);
    let report = parity.env("HOWLFRAME_CACHE", env!("CARGO_TARGET_TMPDIR")).unchecked().read();
    assert!(report.as_ref().unwrap().contains("1 passed, 0 failed"), "{}", report.unwrap());
}
