//! Regular expressions, valid and broken, with Go's `regexp` as the judge.

use fastrand::Rng;

use crate::property::{Property, random};

/// So few that loops which can match nothing, where engines differ most, are common.
const FEW_ATOMS: &[&str] = &["a", "a", "b", "", " ", ".", "^", "$", r"\b", r"\B"];

#[rustfmt::skip]
const MANY_ATOMS: &[&str] = &[
    "a", "a", "b", "k", "é", "ſ", "😀", ".", "^", "$", r"\A", r"\z", r"\b", r"\B", r"\n", r"\141",
    r"\w", r"\W", r"\d", r"\D", r"\s", r"\S", r"\Qa.\E", r"\x{1f600}", "[ab]", "[^a]", "[σ-я]",
    "[[:^alpha:]]", r"[^\W\d]", r"[^\x00-\x{10ffff}]", "(?i)", "(?m)", "(?s)", "(?U)", "(?-i)",
];

#[rustfmt::skip]
const REPEATS: &[&str] = &[
    "*", "*", "+", "?", "*?", "+?", "??", "{0}", "{1}", "{2}", "{2,}", "{0,2}", "{1,2}?",
];

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "(", ")", ")", "[", "]", "]", "{", "}", "|", "*", "+", "?", r"\", r"\", "^", "$", "-", ",", ":",
    "=", "!", "Q", "E", "x", "0", "1", "7", "8", "i", "s", "a", "d", "w", "é", "(?", "(?P<", "a>",
    "[^", "[:", ":]", "[[:", "alpha", r"\x{", "ff", "{01}", "{2,1}", "{1000}", "{1001}",
];

const POSIX_CLASSES: &str =
    "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

fn pick(random: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[random.usize(..choices.len())]
}

fn jumble(random: &mut Rng, pieces: &[&'static str]) -> String {
    (0..random.usize(..9)).map(|_| pick(random, pieces)).collect()
}

fn pattern(random: &mut Rng, atoms: &[&'static str], depth: u32) -> String {
    let inner = |random: &mut Rng| pattern(random, atoms, depth - 1);
    let (body, repeats) = match if depth == 0 { 0 } else { random.u8(..7) } {
        0 => (pick(random, atoms).to_owned(), random.u8(..3) == 0),
        1 | 2 => (inner(random) + &inner(random), false),
        3 => (inner(random) + "|" + &inner(random), false),
        _ => {
            let opening = pick(random, &["(", "(", "(?:", "(?:", "(?i:"]);
            (format!("{opening}{})", inner(random)), random.u8(..4) > 0)
        }
    };
    if repeats { body + pick(random, REPEATS) } else { body }
}

/// Each sample is a pattern and then some texts.
fn check(samples: impl Iterator<Item = Vec<String>>) {
    let lines: Vec<String> =
        samples.map(|sample| serde_json::to_string(&sample).unwrap()).collect();
    let judge = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/properties/regex_judge.go");
    let verdicts = duct::cmd!("go", "run", judge).stdin_bytes(lines.join("\n")).read().unwrap();
    assert_eq!(verdicts.lines().count(), lines.len());

    let mut property = Property::new(
        r#"(let (sample (parse_json line) pattern (list_get sample 0))
             (print (encode_json (map_list text (list_slice sample 1)
               (list (regex_match pattern text) (regex_find pattern text)
                     (regex_find_all pattern text) (regex_replace pattern text "[$0|$1|$2]"))))))"#,
    );
    for (line, verdict) in lines.iter().zip(verdicts.lines()) {
        // Before 1.22, Go has no short JSON escape for these two.
        property.sample(line, verdict.replace(r"\u0008", r"\b").replace(r"\u000c", r"\f"));
    }
    property.check();
}

fn check_generated(count: usize, letters: &[&'static str], generate: fn(&mut Rng) -> String) {
    let random = &mut random();
    check((0..count).map(|_| {
        let mut sample = vec![generate(random)];
        sample.extend((0..3).map(|_| jumble(random, letters)));
        sample
    }));
}

#[test]
fn nested_loops_prefer_the_same_match_and_groups() {
    let letters = ["a", "a", "a", "b", "b", " ", "é"];
    check_generated(2000, &letters, |random| pattern(random, FEW_ATOMS, 5));
}

#[test]
fn classes_flags_and_assertions_mean_the_same() {
    let letters = ["a", "a", "b", "A", "K", "\u{212a}", "S", "ς", "É", "😀", "1", " ", ".", "\n"];
    check_generated(2000, &letters, |random| pattern(random, MANY_ATOMS, 3));
}

#[test]
fn the_same_patterns_are_refused() {
    check_generated(4000, SCRAPS, |random| jumble(random, SCRAPS));
}

#[test]
fn named_classes_hold_the_same_code_points() {
    let text: String = ('\0'..='\u{ff}').chain("ſ\u{212a}".chars()).collect();
    let posix = POSIX_CLASSES.split(' ');
    let classes = posix
        .flat_map(|name| [format!("[[:{name}:]]"), format!("[[:^{name}:]]")])
        .chain("dDsSwW".chars().map(|letter| format!(r"\{letter}")));
    check(
        classes.flat_map(|class| {
            ["", "(?i)"].map(|flags| vec![format!("{flags}{class}"), text.clone()])
        }),
    );
}
