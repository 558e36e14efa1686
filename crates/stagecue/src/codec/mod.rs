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
mod plain;
mod refusal;
mod shape;
mod summed;
mod tags;
#[cfg(test)]
mod tests;

pub(crate) use decode::decode;
pub(crate) use digest::digest;
pub(crate) use encode::{encode, shortest};
pub(crate) use encoded::{Encoded, Items, Node, Tape};
pub(crate) use json::AsPacked;
pub(crate) use plain::decode_result;
pub use refusal::refuse_handle;
pub(crate) use shape::shape_of;
pub(crate) use summed::write_summed;
