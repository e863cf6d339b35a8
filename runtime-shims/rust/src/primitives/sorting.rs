//! Sorting by keys.
//!
//! Hosts sort by different algorithms, which meet different pairs. So the sort itself never fails:
//! it uses an order that covers all values, and the error is that of the first neighbours in the
//! result that cannot be compared.

use std::cmp::Ordering;

use howlframe_operations::Kinds;

use super::comparison::scalar_order;
use crate::{Fault, Value, limits};

pub fn sort_by_keys(items: &Value, keys: &Value) -> Result<Value, Fault> {
    let (items, keys) = (items.items(), keys.items());
    limits::admit_items(items.len())?;
    let sorted = sort_by_rank(&items, &keys, int_rank)
        .or_else(|| sort_by_rank(&items, &keys, float_rank))
        .or_else(|| sort_by_rank(&items, &keys, short_rank))
        .map_or_else(|| sort_by_comparison(&items, &keys), Ok)?;
    Ok(Value::list(sorted))
}

fn int_rank(key: &Value) -> Option<i64> {
    if let Value::Int(int) = *key { Some(int) } else { None }
}

/// The bits of a float's magnitude are in the order of its value.
fn float_rank(key: &Value) -> Option<i64> {
    let Value::Float(float) = *key else { return None };
    let magnitude = float.abs().to_bits().cast_signed();
    Some(if float < 0.0 { -magnitude } else { magnitude })
}

fn short_rank(key: &Value) -> Option<u128> {
    if let Value::Short(short) = key { Some(short.rank()) } else { None }
}

/// Sorts by plain numbers, if every key has one.
fn sort_by_rank<Rank: Ord + Copy>(
    items: &[Value],
    keys: &[Value],
    rank: impl Fn(&Value) -> Option<Rank>,
) -> Option<Vec<Value>> {
    let mut ranked: Vec<_> = keys
        .iter()
        .zip(items)
        .map(|(key, item)| Some((rank(key)?, item)))
        .collect::<Option<_>>()?;
    ranked.sort_by_key(|pair| pair.0);
    Some(ranked.iter().map(|pair| pair.1.clone()).collect())
}

fn sort_by_comparison(items: &[Value], keys: &[Value]) -> Result<Vec<Value>, Fault> {
    let mut pairs: Vec<_> = keys.iter().zip(items).collect();
    pairs.sort_by(|left, right| key_order(left.0, right.0, 0, &mut |_, _, _| {}));
    for [left, right] in pairs.array_windows() {
        compare_keys(left.0, right.0)?;
    }
    Ok(pairs.iter().map(|pair| pair.1.clone()).collect())
}

pub fn compare_keys(left: &Value, right: &Value) -> Result<i64, Fault> {
    let mut fault = None;
    let order = key_order(left, right, 0, &mut |left, right, depth| {
        fault.get_or_insert_with(|| incomparable(left, right, depth));
    });
    fault.map_or(Ok(order as i64), Err)
}

/// Numbers, then strings, then lists, then all else, which ties, as do lists that lie too deep.
/// `object` is told of each pair on the way that a program may not compare.
fn key_order(
    left: &Value,
    right: &Value,
    depth: usize,
    object: &mut impl FnMut(&Value, &Value, usize),
) -> Ordering {
    if let Some(order) = scalar_order(left, right) {
        return order;
    }
    if left.is(Kinds::LIST) && right.is(Kinds::LIST) && depth < limits::MAX_NESTING {
        let (left, right) = (left.items(), right.items());
        let mut orders = left
            .iter()
            .zip(right.iter())
            .map(|(left, right)| key_order(left, right, depth + 1, object));
        return orders.find(|order| order.is_ne()).unwrap_or(left.len().cmp(&right.len()));
    }
    object(left, right, depth);
    let class = |key: &Value| {
        [Kinds::NUMBER, Kinds::STRING, Kinds::LIST]
            .iter()
            .take_while(|&&kinds| !key.is(kinds))
            .count()
    };
    class(left).cmp(&class(right))
}

#[cold]
fn incomparable(left: &Value, right: &Value, depth: usize) -> Fault {
    match limits::admit_nesting(depth) {
        Err(too_deep) if left.is(Kinds::LIST) && right.is(Kinds::LIST) => too_deep,
        _ => Fault::mismatched_pair(
            "ordering expected two numbers, two strings or two lists",
            left,
            right,
        ),
    }
}
