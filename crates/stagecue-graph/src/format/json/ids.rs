//! Writing ids into a JSON graph, and leaving every other byte as it is.

use stagecue_story::{Faults, Span};

use super::tree::{Json, Tree};
use crate::document::limits::Room;
use crate::format::NewIds;

/// `text` has been read as a graph already.
pub(crate) fn place_ids(text: &str, ids: &NewIds) -> Vec<(Span, String)> {
    let Ok(tree) = Tree::parse(text, &mut Faults::default(), Room::WHOLE) else {
        return Vec::new();
    };
    let objects =
        list(tree.root(), "nodes").flat_map(|node| [node].into_iter().chain(list(node, "options")));
    objects.filter_map(|object| place(text, object, ids.get(&object.span().start)?)).collect()
}

fn list<'t>(object: Json<'t>, key: &str) -> impl Iterator<Item = Json<'t>> + use<'t> {
    object.get(key).and_then(Json::elements).into_iter().flatten()
}

/// As the first key, on a line of its own if that one is.
fn place(text: &str, object: Json<'_>, id: &str) -> Option<(Span, String)> {
    if let Some((_, null)) = object.members()?.find(|(key, _)| key.text == "id") {
        return Some((null.span(), format!("\"{id}\"")));
    }
    let (first, value) = object.members()?.next()?;
    let start = first.span.range().start - 1;
    let before = &text[object.span().range().start + 1..start];
    let spaced = if text[..value.span().range().start].ends_with(' ') { " " } else { "" };
    let indent = &before[before.trim_end_matches([' ', '\t']).len()..];
    let gap = match ["\r\n", "\n", "\r"]
        .into_iter()
        .find(|end| before[..before.len() - indent.len()].ends_with(end))
    {
        Some(line_end) => [line_end, indent].concat(),
        None => spaced.to_owned(),
    };
    Some(((start..start).into(), format!("\"id\":{spaced}\"{id}\",{gap}")))
}
