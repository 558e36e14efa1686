//! What an editor needs to change a file in place: its syntax with every span, the kinds of block as
//! plain data, and the names inside expressions. All of it works on files with faults.

mod kinds;
mod mentions;

pub use kinds::{BlockKind, FieldKind, Holds, RowLayout, RowsKind};
pub use mentions::{Mention, Mentioned, functions, mentions_in_expression, mentions_in_text};

pub use crate::format::c11r::written::{Attribute, Element, escape_xml, read_literal};
pub use crate::format::json::written::{Json, JsonBody, JsonFile};

/// Whether a variable may have this name.
pub fn is_variable_name(name: &str) -> bool {
    crate::document::identifier::is_identifier(name)
}

/// Reads a position that is written `x;y`.
pub fn read_position(text: &str) -> Option<(f64, f64)> {
    crate::document::Position::parse(text).map(|position| (position.0, position.1))
}
