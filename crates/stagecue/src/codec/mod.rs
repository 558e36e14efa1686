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
#[cfg(test)]
mod tests;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use digest::digest;

use crate::error::{Error, ErrorKind, Result};

const FLOAT: &str = "$float";
const INT: &str = "$int";
const MAP: &str = "$map";
const SOME: &str = "$some";

type Fault = serde::de::value::Error;

pub(crate) fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Value> {
    value.serialize(encode::Encoder::new()).map_err(bad_value)
}

pub(crate) fn decode<T: DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(decode::Decoder(value)).map_err(bad_value)
}

fn bad_value(fault: Fault) -> Error {
    ErrorKind::BadValue { reason: fault.to_string() }.into()
}

/// The tag and content of a value from the table above.
#[inline]
fn tagged(value: &Value) -> Option<(&str, &Value)> {
    let object = value.as_object().filter(|object| object.len() == 1)?;
    let (tag, content) = object.iter().next()?;
    [FLOAT, INT, MAP, SOME].contains(&tag.as_str()).then_some((tag, content))
}

fn pair(entry: &Value) -> Option<(&Value, &Value)> {
    match entry.as_array()?.as_slice() {
        [key, value] => Some((key, value)),
        _ => None,
    }
}
