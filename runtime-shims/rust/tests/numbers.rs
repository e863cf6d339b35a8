//! Arithmetic and comparison, against exact arithmetic in 128 bits.

use howlframe_runtime::Value;
use howlframe_runtime::primitives::*;

/// Zero, and the ints around each power of two.
fn edges() -> Vec<i64> {
    let powers = (0..64).flat_map(|power| [1_i128 << power, -1 << power]);
    powers
        .flat_map(|edge| [edge - 1, edge, edge + 1])
        .filter_map(|edge| edge.try_into().ok())
        .collect()
}

fn pairs() -> impl Iterator<Item = (i64, i64)> {
    edges().into_iter().flat_map(|left| edges().into_iter().map(move |right| (left, right)))
}

#[test]
fn quotient_and_remainder_make_up_the_dividend() {
    for (left, right) in
        pairs().filter(|&(left, right)| right != 0 && (left, right) != (i64::MIN, -1))
    {
        let (quotient, rest) =
            (int_floor_divide(left, right).unwrap(), int_remainder(left, right).unwrap());
        assert_eq!(i128::from(quotient) * i128::from(right) + i128::from(rest), i128::from(left));
        assert!(rest.unsigned_abs() < right.unsigned_abs());
        assert!(rest == 0 || rest.signum() == right.signum());
    }
}

#[test]
fn ints_and_floats_compare_by_exact_value() {
    for (int, near) in pairs() {
        let order = i128::from(int).cmp(&(near as f64 as i128));
        let (int, float) = (Value::Int(int), Value::Float(near as f64));
        assert_eq!(compare_keys(&int, &float), Ok(order as i64));
        assert_eq!(greater(&float, &int), Ok(order.is_lt()));
        assert_eq!(equal(&int, &float), Ok(order.is_eq()));
    }
}

#[test]
fn a_whole_float_stands_for_an_int_only_in_range() {
    let int = |float| expect_int(&Value::Float(float), &Value::string("expected int")).ok();
    assert_eq!(int(-0.0), Some(0));
    assert_eq!(int(i64::MIN as f64), Some(i64::MIN));
    assert_eq!([int(0.5), int(i64::MAX as f64), int(-1e19)], [None; 3]);
}
