//! JSON round trips and refusals, judged by `serde_json`.

use fastrand::Rng;
use serde_json::Value;

use crate::floats::{any_float, float_text};
use crate::integers::edge_int;
use crate::property::{Property, quoted, random};
use crate::strings::any_text;

/// Valid JSON, with a choice of white space and escapes.
fn any_document(random: &mut Rng, depth: u8) -> String {
    let members = |random: &mut Rng, member: &dyn Fn(&mut Rng) -> String| {
        (0..random.u8(..4)).map(|_| member(random)).collect::<Vec<_>>().join(",")
    };
    let item = |random: &mut Rng| any_document(random, depth + 1);
    let entry = |random: &mut Rng| format!("{}:{}", any_string(random, 2), item(random));
    let value = match random.u8(..if depth < 4 { 9 } else { 5 }) {
        0 => random.choice(["null", "true", "false", "-0", "1E+2", "0.50"]).unwrap().to_owned(),
        1 => (i128::from(edge_int(random)) + random.i128(-1..=1)).to_string(),
        2 => format!("{:?}", any_float(random)),
        3 | 4 => any_string(random, 20),
        5 | 6 => format!("[{}]", members(random, &item)),
        _ => format!("{{{}}}", members(random, &entry)),
    };
    let mut space = || random.choice(["", "", "", " ", "\n", "\r\n\t"]).unwrap();
    format!("{}{value}{}", space(), space())
}

fn any_string(random: &mut Rng, longest: usize) -> String {
    let text = any_text(random, longest);
    if random.bool() {
        return Value::from(text).to_string();
    }
    format!("\"{}\"", text.encode_utf16().map(|unit| format!("\\u{unit:04X}")).collect::<String>())
}

/// What `encode_json` writes. `margin` starts a line at this depth, and is empty for compact text.
fn canonical(value: &Value, margin: &str, indent: &str) -> String {
    let inner = format!("{margin}{indent}");
    let nested = |value| canonical(value, &inner, indent);
    let (brackets, members): (_, Vec<_>) = match value {
        Value::Array(items) => ("[]", items.iter().map(nested).collect()),
        Value::Object(entries) => {
            let mut entries: Vec<_> = entries.iter().collect();
            entries.sort_by_key(|entry| entry.0);
            let colon = if indent.is_empty() { ":" } else { ": " };
            ("{}", entries.iter().map(|entry| quoted(entry.0) + colon + &nested(entry.1)).collect())
        }
        Value::Number(number) if !number.is_i64() => return float_text(number.as_f64().unwrap()),
        Value::String(text) => return quoted(text),
        _ => return value.to_string(),
    };
    if members.is_empty() {
        return brackets.to_owned();
    }
    let (open, close) = brackets.split_at(1);
    format!("{open}{inner}{}{margin}{close}", members.join(&format!(",{inner}")))
}

#[test]
fn a_document_is_encoded_as_it_was_parsed() {
    let mut random = random();
    let mut property = Property::new(
        "(let ((text indent) (parse_json line))
           (print (encode_json (encode_json (parse_json text) indent))))",
    );
    for _ in 0..3000 {
        let (text, width) = (any_document(&mut random, 0), random.usize(..=10) * random.usize(..2));
        let margin = if width == 0 { "" } else { "\n" };
        let expected = canonical(&serde_json::from_str(&text).unwrap(), margin, &" ".repeat(width));
        property.sample(format!("[{},{width}]", quoted(&text)), quoted(&expected));
    }
    property.check();
}

#[test]
fn a_damaged_document_is_refused_in_the_same_words() {
    let mut random = random();
    let mut property = Property::new("(print (encode_json (parse_json (parse_json line))))");
    let strays: Vec<char> = "\"\\,:[]{}0-+.eu \n\0é😀".chars().collect();
    for _ in 0..5000 {
        let mut codes: Vec<char> = any_document(&mut random, 2).chars().collect();
        let place = random.usize(..codes.len());
        match random.u8(..3) {
            0 => codes.truncate(place),
            1 => drop(codes.remove(place)),
            _ => codes.insert(place, *random.choice(&strays).unwrap()),
        }
        let text: String = codes.into_iter().collect();
        let expected = match serde_json::from_str(&text) {
            Ok(value) => canonical(&value, "", ""),
            // `serde_json` refuses a lone surrogate, where Howl reads U+FFFD.
            Err(_) if text.contains("\\uD") => continue,
            Err(_) => "CONVERSION_ERROR".to_owned(),
        };
        property.sample(quoted(&text), expected);
    }
    property.check();
}

#[test]
fn surrogate_escapes_pair_up_or_become_replacement_characters() {
    let mut random = random();
    let mut property = Property::new("(print (encode_json (parse_json line)))");
    let choices = [0x41, 0xD7FF, 0xD800, 0xD83D, 0xDBFF, 0xDC00, 0xDE00, 0xDFFF, 0xE000];
    for _ in 0..2000 {
        let units: Vec<u16> =
            (0..random.u8(..6)).map(|_| random.choice(choices).unwrap()).collect();
        let escapes: String = units.iter().map(|unit| format!("\\u{unit:04x}")).collect();
        property.sample(format!("\"{escapes}\""), quoted(&String::from_utf16_lossy(&units)));
    }
    property.check();
}
