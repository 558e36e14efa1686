//! The JSON format: a list of nodes with expressions, which writers edit by hand.

mod node;
mod notes;
mod read;
mod schema;
mod tree;
mod write;

pub(crate) use read::{read, unsupported_format};
pub(crate) use write::write;

/// The newest `format` of either kind of file that this version reads.
pub(crate) const FORMAT: i64 = 1;
