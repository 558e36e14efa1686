//! Turns any serde value into JSON and back without changing it.
//!
//! Plain JSON loses some values, so these become an object with one `$` key:
//!
//! | Value | JSON |
//! |---|---|
//! | NaN and the infinities | `{"$float": "NaN"}` |
//! | An integer beyond 64 bits | `{"$int": "18446744073709551616"}` |
//! | `Some(x)`, where `x` alone would read as `None` | `{"$some": x}` |
//! | A map whose keys are not ascending strings, or that looks like a row above | `{"$map": [[key, value]]}` |

mod decode;
mod digest;
mod encode;
mod encoded;
mod json;
#[cfg(test)]
mod tests;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use digest::digest;
pub(crate) use encoded::{Encoded, Node};
pub(crate) use json::AsPacked;

use self::encoded::Packer;
use crate::error::{Error, ErrorKind, Result};

const FLOAT: &str = "$float";
const INT: &str = "$int";
const MAP: &str = "$map";
const SOME: &str = "$some";

/// If any crate turns on serde_json's `arbitrary_precision`, a number is a struct with this field.
const WRAPPED_NUMBER: &str = "$serde_json::private::Number";

type Fault = serde_json::Error;

#[inline]
pub(crate) fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Encoded> {
    let mut packer = Packer::default();
    value.serialize(encode::Encoder::new(&mut packer)).map_err(bad_value)?;
    Ok(packer.finish())
}

#[inline]
pub(crate) fn decode<T: DeserializeOwned>(value: &Encoded) -> Result<T> {
    T::deserialize(decode::Decoder(value.node())).map_err(bad_value)
}

#[cold]
fn bad_value(fault: Fault) -> Error {
    ErrorKind::BadValue { reason: fault.to_string() }.into()
}

/// The key and the value of an object that has one key, if that begins with `$`.
#[inline]
fn dollar_entry(node: Node<'_>) -> Option<(&str, Node<'_>)> {
    let Node::Object(mut items) = node else { return None };
    let key = items.next()?.as_text().filter(|key| key.starts_with('$'))?;
    let content = items.next()?;
    items.is_empty().then_some((key, content))
}

/// The tag and content of a value from the table above.
#[inline]
fn tagged(node: Node<'_>) -> Option<(&str, Node<'_>)> {
    dollar_entry(node).filter(|(tag, _)| [FLOAT, INT, MAP, SOME].contains(tag))
}

/// The number that an object with a [`WRAPPED_NUMBER`] stands for.
fn unwrapped_number(node: Node<'_>) -> Option<Node<'static>> {
    let digits = dollar_entry(node).filter(|(key, _)| *key == WRAPPED_NUMBER)?.1.as_text()?;
    let whole = digits.parse().map(Node::Unsigned).or_else(|_| digits.parse().map(Node::signed));
    whole.ok().or_else(|| digits.parse().ok().filter(|it: &f64| it.is_finite()).map(Node::Float))
}
