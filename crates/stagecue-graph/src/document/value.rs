//! How graphs spell and compare values.

use std::cmp::Ordering;

use stagecue_story::wording::quoted;
use stagecue_story::{Type, Value};

use super::problem::{Cause, Problem};

/// Reads a number as JSON, XML and expressions all write it: a point or an exponent makes it a
/// float.
pub(crate) fn read_number(digits: &str) -> Result<Value, Problem> {
    let too_large = |ty| Cause::TooLarge { what: quoted(digits), ty }.into();
    if !digits.contains(['.', 'e', 'E']) {
        return digits.parse().map(Value::Int).map_err(|_| too_large(Type::Int));
    }
    let float = digits.parse().ok().filter(|float: &f64| float.is_finite());
    float.map(Value::Float).ok_or_else(|| too_large(Type::Float))
}

/// Orders two values, unless their types cannot be compared.
#[inline]
pub(crate) fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Bool(a), Value::Bool(b)) => Some(a.cmp(b)),
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        (Value::String(a), Value::String(b)) => Some(a.cmp(b)),
        _ => a.get::<f64>()?.partial_cmp(&b.get()?),
    }
}

pub(crate) fn are_comparable(a: Type, b: Type) -> bool {
    a.accepts(b) || b.accepts(a)
}

/// Like `to_string`, but quicker for a string.
#[inline]
pub(crate) fn shown(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Like `to_string`, but a float always looks like one, so that it reads back as it was.
pub(crate) fn spelled(value: &Value) -> String {
    if let Value::Float(number) = value { format!("{number:?}") } else { value.to_string() }
}
