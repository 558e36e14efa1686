//! From the syntax of a JSON graph to its sheet.

use std::collections::HashMap;

use emath::Pos2;
use stagecue_graph::editing::{
    FieldKind, Holds, Json, JsonFile, RowLayout, RowsKind, read_position,
};
use stagecue_graph::{Format, Value};

use super::spelling::is_bare;
use crate::model::files::buffer::line_end;
use crate::model::graph::kinds::Kinds;
use crate::model::graph::position;
use crate::model::graph::sheet::{Comment, Node, Port, Record, Scope, Sheet, Variable, Wire};

pub(super) fn sheet(text: &str, file: &JsonFile, list: &Json, kinds: &Kinds) -> Sheet {
    let mut nodes = Vec::from_iter(list.children().iter().map(|json| node(text, json, kinds)));
    for index in 1..nodes.len() {
        let is_bare = nodes[index].is("End") && list.children()[index].children().len() == 1;
        let above = &nodes[index - 1];
        nodes[index].is_stop =
            is_bare && above.next().is_some_and(|next| above.text(next).is_none());
    }
    for (words, range) in file.comments.iter().filter(|(_, it)| list.range.contains(&it.start)) {
        let below = nodes.partition_point(|node| node.range.end <= range.start);
        let is_beside = |&above: &usize| line_end(text, nodes[above].range.end) > range.start;
        let owner = below.checked_sub(1).filter(is_beside).unwrap_or(below);
        nodes.get_mut(owner).into_iter().for_each(|node| node.remarks.push(words.clone()));
    }
    let declared =
        file.root.get("vars").filter(|it| it.is_object()).map_or(&[][..], Json::children);
    Sheet {
        format: Format::Json,
        wires: wires(&nodes),
        nodes,
        variables: declared.iter().map(variable).collect(),
        comments: one_or_more(file.root.get("comment")).iter().map(comment).collect(),
    }
}

pub(super) fn one_or_more(json: Option<&Json>) -> &[Json] {
    json.map_or(
        &[],
        |json| if json.is_list() { json.children() } else { std::slice::from_ref(json) },
    )
}

pub(super) fn earlier_names(owner: &Json) -> Vec<String> {
    one_or_more(owner.get("was")).iter().filter_map(|it| it.as_str().map(str::to_owned)).collect()
}

fn node(text: &str, json: &Json, kinds: &Kinds) -> Node {
    let string = |key| json.get(key).and_then(Json::as_str);
    let kind = kinds.find_or_unknown(Format::Json, string("type").unwrap_or_default());
    let rows = kind.rows.iter().flat_map(|rows| {
        let written = json.get(rows.plural).map_or(&[][..], Json::children);
        written.iter().map(move |json| row(text, json, rows))
    });
    Node {
        name: string("id").map(str::to_owned),
        was: earlier_names(json),
        head: record(text, json, &kind.fields),
        rows: rows.collect(),
        position: json.get("pos").and_then(place),
        doc: string("doc").map(str::to_owned),
        remarks: one_or_more(json.get("comment")).iter().map(|it| comment(it).text).collect(),
        ..Node::new(json.range.clone(), kind.clone())
    }
}

fn record(text: &str, json: &Json, fields: &[FieldKind]) -> Record {
    fields.iter().map(|field| Some(shown(text, json.get(&field.name)?, field))).collect()
}

fn row(text: &str, json: &Json, rows: &RowsKind) -> Record {
    let value = rows.fields.last().map(|field| shown(text, json, field));
    match rows.layout {
        RowLayout::Objects => record(text, json, &rows.fields),
        RowLayout::Values => vec![value],
        RowLayout::Named => vec![json.name().map(str::to_owned), value],
    }
}

/// A field as the writer types it.
fn shown(text: &str, json: &Json, field: &FieldKind) -> String {
    match json.as_str() {
        Some(string)
            if field.holds == Holds::Literal && (is_bare(string) || string.starts_with('\'')) =>
        {
            format!("'{string}'")
        }
        Some(string) => string.to_owned(),
        None if json.is_list() && json.children().iter().all(|it| it.as_str().is_some()) => {
            Vec::from_iter(json.children().iter().filter_map(Json::as_str)).join(", ")
        }
        None => text[json.range.clone()].to_owned(),
    }
}

fn wires(nodes: &[Node]) -> Vec<Wire> {
    let named = nodes.iter().enumerate().rev();
    let by_name: HashMap<_, _> =
        named.filter_map(|(at, it)| Some((it.name.as_deref()?, at))).collect();
    let mut wires = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let below = Some(index + 1).filter(|&it| nodes.get(it).is_some_and(|below| !below.is_stop));
        let onward = match node.next().and_then(|next| node.text(next)) {
            Some(name) => by_name.get(name).copied(),
            None => below.filter(|_| node.uses_next(Format::Json)),
        };
        for exit in node.exits() {
            let (written, is_own) = (node.text(exit), Some(exit) == node.next());
            let to = written.map_or(onward, |name| by_name.get(name).copied());
            let (from, is_implied) = (Port::at(index, exit), written.is_none() && !is_own);
            wires.extend(to.map(|to| Wire { from, to: Port::entrance(to), is_implied }));
        }
    }
    wires
}

fn variable(json: &Json) -> Variable {
    Variable {
        name: json.name().unwrap_or_default().to_owned(),
        was: earlier_names(json),
        value: json.get("value").unwrap_or(json).value().cloned(),
        scope: Scope::read(json.get("scope").and_then(Json::as_str)),
        is_constant: json.get("const").and_then(Json::value) == Some(&Value::Bool(true)),
    }
}

fn comment(json: &Json) -> Comment {
    let text = json.get("text").unwrap_or(json).as_str().unwrap_or_default().to_owned();
    Comment { text, position: json.get("pos").and_then(place) }
}

fn place(json: &Json) -> Option<Pos2> {
    let pair = |x: &Json, y: &Json| Some((x.value()?.get()?, y.value()?.get()?));
    let found = match json.children() {
        [x, y] if json.is_list() => pair(x, y),
        [_, _] => pair(json.get("x")?, json.get("y")?),
        _ => read_position(json.as_str()?),
    };
    found.map(position)
}
