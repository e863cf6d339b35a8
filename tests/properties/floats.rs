//! Writing and reading floats.

use fastrand::Rng;

use crate::property::{Property, random};

/// ECMAScript's `Number::toString`: the fewest digits that read back, and of those the nearest.
pub fn float_text(value: f64) -> String {
    let magnitude = value.abs();
    let shortest = format!("{magnitude:e}");
    let places = shortest.find('e').unwrap().saturating_sub(2);
    let nearest = format!("{magnitude:.places$e}");
    let chosen = if nearest.parse() == Ok(magnitude) { nearest } else { shortest };
    let (mantissa, exponent) = chosen.split_once('e').unwrap();
    let (digits, exponent) = (mantissa.replace('.', ""), exponent.parse::<i32>().unwrap());
    let zeros = exponent.unsigned_abs() as usize;
    let text = match exponent {
        0..21 if digits.len() <= zeros + 1 => format!("{digits:0<width$}", width = zeros + 1),
        0..21 => format!("{}.{}", &digits[..=zeros], &digits[zeros + 1..]),
        -6..0 => format!("0.{}{digits}", "0".repeat(zeros - 1)),
        _ => format!("{mantissa}e{exponent:+}"),
    };
    if value < 0.0 { format!("-{text}") } else { text }
}

pub fn any_float(random: &mut Rng) -> f64 {
    let magnitude = match random.u8(..5) {
        0 => f64::from_bits(random.u64(..f64::MAX.to_bits())),
        1 => f64::from_bits(random.u64(1..2047) << 52),
        2 => format!("{}e{}", random.u32(..1000), random.i32(-12..25)).parse().unwrap(),
        3 => random.u64(..1 << 53) as f64 / f64::from(1 << random.u32(..8)),
        _ => random.f64() * 1000.0,
    };
    if random.bool() { magnitude } else { -magnitude }
}

/// The places after the point that hold any float, or half of one, exactly.
const EXACT_PLACES: usize = 1075;

/// The digits of the point halfway between two floats, scaled by 10 to the `EXACT_PLACES`.
fn halfway(low: f64, high: f64) -> String {
    let digits = |value: f64| format!("{value:01400.EXACT_PLACES$}").replace('.', "").into_bytes();
    // Halving is multiplying by five and dropping the last digit, which is a zero.
    let mut carry = 0;
    let product = digits(low).into_iter().zip(digits(high)).rev().map(|(left, right)| {
        let sum = 5 * (left - b'0' + right - b'0') + carry;
        carry = sum / 10;
        char::from(b'0' + sum % 10)
    });
    let reversed: Vec<char> = product.skip(1).collect();
    reversed.iter().rev().collect()
}

const READ_AND_PRINT: &str = "(print (to_float line))";

#[test]
fn a_float_reads_back_and_prints_its_shortest_digits() {
    let (mut random, mut property) = (random(), Property::new(READ_AND_PRINT));
    let edges = [0.0, 1e-6, 1e21, f64::MIN_POSITIVE, f64::MAX.next_down()];
    let edges = edges.into_iter().flat_map(|edge| [edge.next_down(), edge, edge.next_up()]);
    for value in edges.chain((0..6000).map(|_| any_float(&mut random))) {
        property.sample(format!("{value:.20e}"), float_text(value));
    }
    property.check();
}

#[test]
fn a_long_decimal_rounds_by_its_last_digit() {
    let (mut random, mut property) = (random(), Property::new(READ_AND_PRINT));
    for turn in 0..400 {
        let low = any_float(&mut random).abs();
        let high = low.next_up();
        let even = if low.to_bits().is_multiple_of(2) { low } else { high };
        let digits = halfway(low, high);
        let padding = if turn < 4 { 700_000 } else { random.usize(..50) };
        let (zeros, scale) = ("0".repeat(padding), EXACT_PLACES + padding);
        property.sample(format!("{digits}{zeros}e-{scale}"), float_text(even));
        property.sample(format!("{digits}{zeros}.1e-{scale}"), float_text(high));
        let scale = padding + digits.len() - EXACT_PLACES;
        property.sample(format!("-.{zeros}{digits}E+{scale}"), float_text(-even));
    }
    property.check();
}

#[test]
fn only_the_decimal_grammar_converts() {
    let grammar = r"^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?$";
    let grammar = regex::Regex::new(grammar).unwrap();
    let zeros = "0".repeat(800);
    let pieces =
        ["1", "25", "0", &zeros, ".", ".", "e", "E", "+", "-", "_", "0x", "inf", "NaN", "٣"];
    let (mut random, mut property) = (random(), Property::new(READ_AND_PRINT));
    for _ in 0..4000 {
        let text: String = (0..random.u8(1..6)).map(|_| random.choice(pieces).unwrap()).collect();
        let value = grammar.is_match(&text).then(|| text.parse::<f64>().unwrap());
        let expected = value.filter(|value| value.is_finite()).map(float_text);
        property.sample(text, expected.unwrap_or("CONVERSION_ERROR".into()));
    }
    property.check();
}

#[test]
fn fixed_places_round_the_exact_value_with_ties_to_even() {
    let mut random = random();
    let mut property = Property::new(
        r#"(let ((value places) (str_split line " "))
             (print (format_fixed (to_float value) (to_int places))))"#,
    );
    for _ in 0..5000 {
        let places = random.usize(..=20);
        let shift = if random.bool() { places + 1 } else { random.usize(..90) };
        let numerator = i128::from(random.i64(-(1 << 53)..1 << 53) >> random.u32(..53));
        let (unit, denominator) = (10_i128.pow(places as u32), 1_i128 << shift);
        let scaled = numerator.abs() * unit;
        let (floor, rest) = (scaled / denominator, scaled % denominator);
        let rounded = floor + i128::from(2 * rest + floor % 2 > denominator);
        let sign = if numerator < 0 && rounded > 0 { "-" } else { "" };
        let fraction = format!(".{:0places$}", rounded % unit);
        let fraction = if places > 0 { &fraction } else { "" };
        let value = numerator as f64 / denominator as f64;
        property
            .sample(format!("{value:e} {places}"), format!("{sign}{}{fraction}", rounded / unit));
    }
    property.check();
}
