//! The JSON format: a list of nodes with expressions, which writers edit by hand.

mod ids;
mod node;
mod notes;
mod read;
mod schema;
mod tokens;
mod tree;
mod write;
pub(crate) mod written;

pub(crate) use ids::place_ids;
pub(crate) use read::read;
pub(crate) use write::write;
