//! Strings by code point, in every script and on both sides of each change of representation.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::json;

use crate::property::{Property, quoted, random};

const ALPHABETS: [&str; 5] = [
    "ab",
    "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaab😀",
    "aé語😀",
    "😀😁\u{FFFD}",
    "a \t\n\r\0\x08\x0B\x0C\x1F\x7F\"\\/<&>$\u{85}\u{A0}\u{2027}\u{2028}\u{2029}\u{3000}\u{FEFF}",
];

pub fn any_text(random: &mut Rng, longest: usize) -> String {
    let alphabet: Vec<char> = random.choice(ALPHABETS).unwrap().chars().collect();
    (0..random.usize(..=longest)).map(|_| random.choice(&alphabet).unwrap()).collect()
}

fn slice(text: &str, from: usize, to: usize) -> String {
    text.chars().take(to).skip(from).collect()
}

/// A property whose input is a JSON array, taken apart into `names`, and which prints `results`.
fn over(names: &str, results: &str) -> Property {
    Property::new(&format!(
        "(let (({names}) (parse_json line)) (print (str_join (map_list it {results} (encode_json it)) \" \")))"
    ))
}

#[test]
fn searches_find_what_a_search_by_code_point_finds() {
    let mut random = random();
    let mut property = over(
        "text part",
        r#"(list (.indexOf text part) (.lastIndexOf text part) (str_contains text part)
                 (starts_with text part) (ends_with text part) (str_split text part)
                 (if (blank part) text (str_replace text part "$&é")) (str_trim text))"#,
    );
    for _ in 0..3000 {
        let text = any_text(&mut random, 50).repeat(random.usize(1..5)) + &any_text(&mut random, 3);
        let from = random.usize(..30);
        let longest = random.choice([3, 70]).unwrap();
        let part = slice(&text, from, from + random.usize(..longest)) + &any_text(&mut random, 1);
        let position =
            |offset: Option<usize>| offset.map_or(-1, |it| text[..it].chars().count() as i64);
        let (first, last) = (position(text.find(&part)), position(text.rfind(&part)));
        let pieces = text.split(&part).filter(|piece| !part.is_empty() || !piece.is_empty());
        let replaced = if part.is_empty() { text.clone() } else { text.replace(&part, "$&é") };
        let expected = format!(
            "{first} {last} {} {} {} [{}] {} {}",
            first >= 0,
            text.starts_with(&part),
            text.ends_with(&part),
            pieces.map(quoted).collect::<Vec<_>>().join(","),
            quoted(&replaced),
            quoted(text.trim()),
        );
        property.sample(json!([text, part]), expected);
    }
    property.check();
}

#[test]
fn strings_that_share_a_buffer_keep_their_own_text() {
    let mut random = random();
    let mut property = over(
        "steps",
        r#"(let (built (array ""))
             (map_list step steps
               (let ((base skip keep more from to) step
                     text (+ (str_slice (.get built base) skip keep) more))
                 (.push built text)
                 (list (str_len text) (list_len text) (str_slice text from to)
                       (str_slice (.get built base) from to)))))"#,
    );
    for _ in 0..200 {
        let (mut built, mut steps, mut expected) = (vec![String::new()], Vec::new(), Vec::new());
        let mut from = 0;
        for newest in 0..40 {
            let base = if random.u8(..8) == 0 { random.usize(..=newest) } else { newest };
            let mut cut = || if random.u8(..4) == 0 { random.usize(..40) } else { 0 };
            let (skip, keep) = (cut(), built[base].chars().count().saturating_sub(cut()));
            let more = any_text(&mut random, 60);
            let text = slice(&built[base], skip, keep) + &more;
            let length = text.chars().count();
            from = if random.bool() { from + 1 } else { random.usize(..=length) };
            let to = from + random.usize(..40);
            let (new, old) = (slice(&text, from, to), slice(&built[base], from, to));
            expected.push(format!("[{length},{},{},{}]", text.len(), quoted(&new), quoted(&old)));
            steps.push(json!([base, skip, keep, more, from, to]));
            built.push(text);
        }
        property.sample(json!([steps]), expected.join(" "));
    }
    property.check();
}

/// The mappings of one direction, spelled out from the data that the tables are generated from.
fn case_mappings(direction: &str) -> HashMap<char, char> {
    let data = include_str!("../../runtime-shims/unicode/simple_case.txt");
    let scalar = |code: i32| char::from_u32(code as u32).unwrap();
    let runs = data.lines().filter_map(|line| line.strip_prefix(direction)).flat_map(|run| {
        let fields = run.split_whitespace().zip([16, 16, 10, 10]);
        let run: Vec<_> = fields.map(|(it, base)| i32::from_str_radix(it, base).unwrap()).collect();
        let codes = (run[0]..=run[1]).step_by(run[2] as usize);
        codes.map(move |code| (scalar(code), scalar(code + run[3])))
    });
    runs.collect()
}

#[test]
fn every_code_point_changes_case_by_the_shared_table() {
    let mut property = over("text", "(list (to_upper text) (to_lower text))");
    let directions = [case_mappings("upper"), case_mappings("lower")];
    // No later plane holds a letter with case.
    for block in ('\0'..'\u{20000}').collect::<Vec<_>>().chunks(128) {
        let expected = directions.each_ref().map(|mappings| {
            quoted(&block.iter().map(|code| mappings.get(code).unwrap_or(code)).collect::<String>())
        });
        property.sample(json!([block.iter().collect::<String>()]), expected.join(" "));
    }
    property.check();
}
