//! What an editor needs to change a file in place: its syntax with every span, the kinds of block as
//! plain data, and the names inside expressions. All of it works on files with faults.
//!
//! It is for `stagecue-editor` of the same version alone, and may change in any release.

pub(crate) mod difference;
mod kinds;
mod mentions;

use stagecue_story::{Edit, Faults, Source};

use crate::document::limits::Room;
use crate::format::reading::read;
use crate::{Catalog, Format};

pub use difference::Difference;
pub use kinds::BlockKind;
pub use mentions::{Mention, Mentioned, functions, mentions_in_expression, mentions_in_text};

pub use crate::catalog::{Field, Layout, Role, Rows, Setting, Styling};
pub use crate::format::c11r::written::{Attribute, Element, escape_xml, read_literal};
pub use crate::format::json::written::{Json, JsonFile};

/// What `stagecue ids` would add to a file. Saves and translations from before follow these ids.
pub fn missing_ids(text: &str, format: Format, catalog: &Catalog) -> Vec<Edit> {
    let is_json = format == Format::Json;
    let source = Source::new(if is_json { "graph.json" } else { "script.c11r" }, text);
    let mut faults = Faults::default();
    let graph = read(source, catalog, &mut faults, &mut { Room::WHOLE }).ok();
    // The values of a faulty script may go round in a cycle, and then have no hash.
    let graph = graph.filter(|_| is_json || !faults.has_errors());
    graph.map(|graph| crate::tools::ids::missing(&graph)).unwrap_or_default()
}

/// Whether a variable may have this name.
pub fn is_variable_name(name: &str) -> bool {
    crate::document::identifier::is_identifier(name)
}

/// Reads a position that is written `x;y`.
pub fn read_position(text: &str) -> Option<(f64, f64)> {
    crate::document::Position::parse(text).map(|position| (position.0, position.1))
}
