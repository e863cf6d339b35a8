//! Int arithmetic where a host changes representation or overflows, judged by `i128`.

use fastrand::Rng;

use crate::floats::float_text;
use crate::property::{Property, random};

/// An operation's form over `a` and `b`, and the line that printing it gives.
type Operation = (&'static str, fn(i128, i128) -> String);

const OPERATIONS: &[Operation] = &[
    ("(+ a b)", |a, b| int(a + b)),
    ("(- a b)", |a, b| int(a - b)),
    ("(* a b)", |a, b| int(a * b)),
    ("(- a)", |a, _| int(-a)),
    ("(abs a)", |a, _| int(a.abs())),
    ("(// a b)", |a, b| unless_zero(b, || int(floor_divide(a, b)))),
    ("(% a b)", |a, b| unless_zero(b, || int(a - b * floor_divide(a, b)))),
    ("(/ a b)", |a, b| unless_zero(b, || float_text(a as f64 / b as f64))),
    ("(< a b) (>= a b) (= a b)", |a, b| format!("{} {} {}", a < b, a >= b, a == b)),
    ("(= (- (+ a b) b) a)", |a, b| i64::try_from(a + b).map_or(OVERFLOW, |_| "true").into()),
    ("(< a (to_float b)) (= a (to_float a))", |a, b| {
        format!("{} {}", a < b as f64 as i128, a == a as f64 as i128)
    }),
    ("(to_int (to_float a))", |a, _| {
        i64::try_from(a as f64 as i128).map_or("CONVERSION_ERROR".into(), |whole| whole.to_string())
    }),
    ("(bit_and a b) (bit_or a b) (bit_xor a b)", |a, b| format!("{} {} {}", a & b, a | b, a ^ b)),
    ("(shift_left a (bit_and b 63))", |a, b| ((a << (b & 63)) as i64).to_string()),
    ("(shift_right a (bit_and b 63))", |a, b| int(a >> (b & 63))),
];

const OVERFLOW: &str = "RUNTIME_ERROR";

fn int(value: i128) -> String {
    i64::try_from(value).map_or(OVERFLOW.into(), |value| value.to_string())
}

fn unless_zero(divisor: i128, result: impl Fn() -> String) -> String {
    if divisor == 0 { "DIVISION_BY_ZERO".into() } else { result() }
}

fn floor_divide(a: i128, b: i128) -> i128 {
    (a * b.signum()).div_euclid(b.abs())
}

/// An int near a boundary, or near the square root of one.
pub fn edge_int(random: &mut Rng) -> i64 {
    let edges = [0, 0, 1 << 31, 1 << 32, 1 << 53, 1 << 62, 1 << 63, 94_906_266, 3_037_000_500];
    let edge = random.choice(edges).filter(|_| random.u8(..8) > 0);
    let edge: i128 = edge.unwrap_or_else(|| (random.i64(..) >> random.u32(..64)).into());
    let near = if random.bool() { edge } else { -edge } + random.i128(-2..=2);
    near.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// `read` names the function that makes an operand of its text.
fn check_arithmetic(read: &str) {
    let arms = OPERATIONS.iter().enumerate();
    let arms: String = arms.map(|(index, (form, _))| format!("({index} (print {form}))")).collect();
    let mut property = Property::new(&format!(
        r#"(let ((operation left right) (str_split line " ") a ({read} left) b ({read} right))
             (match (to_int operation) {arms}))"#
    ));
    let mut random = random();
    for _ in 0..1000 {
        let (a, b) = (edge_int(&mut random), edge_int(&mut random));
        for (index, (_, oracle)) in OPERATIONS.iter().enumerate() {
            property.sample(format!("{index} {a} {b}"), oracle(a.into(), b.into()));
        }
    }
    property.check();
}

#[test]
fn arithmetic_is_exact_on_operands_known_to_be_ints() {
    check_arithmetic("to_int");
}

#[test]
fn arithmetic_is_exact_on_operands_of_unknown_type() {
    check_arithmetic("parse_json");
}
