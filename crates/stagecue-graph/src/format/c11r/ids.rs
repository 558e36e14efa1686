//! Writing ids into a `.c11r` script, and leaving every other byte as it is.

use roxmltree::Node;
use stagecue_story::Span;

use super::xml;
use crate::document::limits::Room;
use crate::format::NewIds;

/// `text` has been read as a script already. A block that lacks a name has `node=""`.
pub(crate) fn place_ids(text: &str, ids: &NewIds) -> Vec<(Span, String)> {
    let Ok(document) = xml::parse(text, Room::WHOLE) else { return Vec::new() };
    let place = |element: Node<'_, '_>| {
        let id = ids.get(&xml::span(element).start)?;
        let after_name = element.range().start + "<option".len();
        Some(match xml::attribute(element, "node") {
            Some(empty) => (empty.value().span, id.clone()),
            None => ((after_name..after_name).into(), format!(" id=\"{id}\"")),
        })
    };
    document.descendants().filter(Node::is_element).filter_map(place).collect()
}
