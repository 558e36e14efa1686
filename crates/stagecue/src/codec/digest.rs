//! A hash of a JSON value. Saves hold its results, so it must never change.

use serde_json::{Number, Value};

use super::{MAP, pair, tagged};
use crate::mix::mix;

/// 48 bits: short in a save, and exact in every JSON reader.
pub(crate) fn digest(value: &Value) -> u64 {
    hash(value) >> 16
}

fn hash(value: &Value) -> u64 {
    if let Some((MAP, Value::Array(entries))) = tagged(value) {
        return map(entries.iter().filter_map(pair).map(|(key, value)| (hash(key), value)));
    }
    match value {
        Value::Null => mix(1),
        Value::Bool(flag) => then(2, u64::from(*flag)),
        Value::Number(value) => number(value),
        Value::String(value) => text(value),
        Value::Array(items) => items.iter().fold(6, |so_far, item| then(so_far, hash(item))),
        Value::Object(object) => map(object.iter().map(|(key, value)| (text(key), value))),
    }
}

fn then(so_far: u64, next: u64) -> u64 {
    mix(mix(so_far) ^ next)
}

/// `1.0` hashes as `1`, since some JSON tools write it so.
fn number(value: &Number) -> u64 {
    let float = value.as_f64().unwrap_or_default();
    let whole = (float.fract() == 0.0 && float.abs() < 1e15).then_some(float as i64);
    match value.as_u64().or(value.as_i64().or(whole).map(i64::cast_unsigned)) {
        Some(int) => then(3, int),
        None => then(4, float.to_bits()),
    }
}

fn text(value: &str) -> u64 {
    value.as_bytes().chunks(8).fold(then(5, value.len() as u64), |so_far, chunk| {
        mix(so_far ^ chunk.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)))
    })
}

/// A sum, so that the order of a `HashMap` does not matter.
fn map<'a>(entries: impl Iterator<Item = (u64, &'a Value)>) -> u64 {
    then(7, entries.fold(0, |sum, (key, value)| sum.wrapping_add(then(key, hash(value)))))
}
