//! How what the writer types is written in JSON.

use emath::Pos2;
use stagecue_graph::Value;
use stagecue_graph::editing::{Field, Layout, Role, Rows, Setting};

use super::splice::{list, member, object, string};
use crate::model::graph::pen::NewNode;
use crate::model::graph::sheet::Comment;
use crate::model::graph::{coordinate, words};

/// Whether JSON reads this as a number or a bool.
pub(super) fn is_bare(text: &str) -> bool {
    let value = serde_json::from_str::<serde_json::Value>(text);
    text.trim() == text && value.is_ok_and(|value| value.is_number() || value.is_boolean())
}

/// A field's value, or nothing if it is better left out.
pub(super) fn field(field: &Field, text: &str) -> Option<String> {
    let unquoted = || text.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')).unwrap_or(text);
    Some(match field.role {
        _ if text.is_empty() && !field.required => return None,
        Role::Input(_) | Role::Setting(Setting::Literal) | Role::Setting(Setting::Flag)
            if is_bare(text) =>
        {
            text.to_owned()
        }
        Role::Setting(Setting::Literal) => string(unquoted()),
        Role::Setting(Setting::Words) => list(words(text).map(string)),
        _ => string(text),
    })
}

pub(super) fn value(value: &Value) -> String {
    serde_json::json!(value).to_string()
}

pub(super) fn position(at: Pos2) -> String {
    format!("[{}, {}]", coordinate(at.x), coordinate(at.y))
}

pub(super) fn comment(comment: &Comment) -> String {
    let text = string(&comment.text);
    let placed = |at| object([member("text", &text), member("pos", &position(at))]);
    comment.position.map(placed).unwrap_or(text)
}

fn members(kinds: &[Field], fields: &[(&str, String)]) -> Vec<String> {
    let written = |(name, text): &(&str, String)| {
        Some(member(name, &field(kinds.iter().find(|it| it.name == *name)?, text)?))
    };
    fields.iter().filter_map(written).collect()
}

/// A row, with its key if it has a name.
pub(super) fn row(rows: &Rows, fields: &[(&str, String)]) -> String {
    let last = fields.last().zip(rows.fields.last());
    let value = last.and_then(|((_, text), kind)| field(kind, text)).unwrap_or_else(|| string(""));
    match (rows.layout, fields) {
        (Layout::Objects, _) => object(members(&rows.fields, fields)),
        (Layout::Named, [(_, name), _]) => member(name, &value),
        _ => value,
    }
}

/// A node on one line, and each of its options or branches on a line of its own.
pub(super) fn node(node: &NewNode<'_>) -> String {
    let mut all = Vec::from_iter(node.name.iter().map(|name| member("id", &string(name))));
    all.push(member("type", &string(node.kind.json_name.as_deref().unwrap_or_default())));
    all.extend(members(&node.kind.fields, &node.head));
    all.extend(node.position.map(|at| member("pos", &position(at))));
    if let Some(rows) = node.kind.rows.as_ref().filter(|_| !node.rows.is_empty()) {
        let written = Vec::from_iter(node.rows.iter().map(|fields| row(rows, fields)));
        let written = match rows.layout {
            Layout::Objects => format!("[\n  {}\n]", written.join(",\n  ")),
            _ => list(written),
        };
        all.push(member(rows.plural, &written));
    }
    object(all)
}
