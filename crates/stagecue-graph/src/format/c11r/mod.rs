//! The `.c11r` format: XML that spells out every block and link.

mod ids;
mod links;
mod literal;
mod metadata;
mod read;
mod write;
pub(crate) mod written;
mod xml;

pub(crate) use ids::place_ids;
pub(crate) use metadata::keep_extra;
pub(crate) use read::read;
pub(crate) use write::{rewrite, write};
pub(crate) use xml::without_declaration;

use stagecue_story::Type;

/// A variable's `type` is its position here.
const TYPE_CODES: [Type; 5] = [Type::Any, Type::Bool, Type::Int, Type::Float, Type::String];
