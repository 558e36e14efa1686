//! From the syntax of a JSON graph to its sheet.

use emath::Pos2;
use foldhash::{HashMap, HashMapExt};
use stagecue_graph::editing::{
    Difference, Field, Json, JsonFile, Layout, Role, Rows, Setting, read_position,
};
use stagecue_graph::{Format, Value};
use stagecue_story::Fault;

use super::spelling::is_bare;
use crate::model::files::lines::line_end;
use crate::model::graph::kinds::Kinds;
use crate::model::graph::position;
use crate::model::graph::renewal::{renew, starting_in};
use crate::model::graph::sheet::{Comment, Node, Port, Record, Scope, Sheet, Variable, Wire};

/// The position of `nodes` among the file's keys.
pub(super) fn list(file: &JsonFile) -> Result<usize, Fault> {
    let found =
        file.root.children().iter().position(|it| it.name() == Some("nodes") && it.is_list());
    found.ok_or_else(|| Fault::error(file.root.range.clone().into(), "it has no `nodes`"))
}

/// Brings a sheet up to its file, in which these stretches have been read again.
pub(super) fn refresh(
    sheet: &mut Sheet,
    stretches: &[Difference],
    text: &str,
    file: &JsonFile,
    list: usize,
    kinds: &Kinds,
) {
    let list = &file.root.children()[list];
    for stretch in stretches {
        let written = list.children();
        let new = &written[starting_in(written, &stretch.new, |json| json.range.start)];
        renew(&mut sheet.nodes, stretch, new.iter().map(|json| node(text, json, kinds)));
    }
    let (nodes, mut runs_on) = (&mut sheet.nodes, false);
    for (node, json) in nodes.iter_mut().zip(list.children()) {
        node.is_stop = runs_on && json.children().len() == 1 && node.is("End");
        node.remarks = one_or_more(json.get("comment")).iter().map(|it| comment(it).text).collect();
        runs_on = node.next().is_some_and(|next| node.text(next).is_none());
    }
    for (words, range) in file.comments.iter().filter(|(_, it)| list.range.contains(&it.start)) {
        let below = nodes.partition_point(|node| node.range.end <= range.start);
        let is_beside = |&above: &usize| line_end(text, nodes[above].range.end) > range.start;
        let owner = below.checked_sub(1).filter(is_beside).unwrap_or(below);
        nodes.get_mut(owner).into_iter().for_each(|node| node.remarks.push(words.clone()));
    }
    let declared =
        file.root.get("vars").filter(|it| it.is_object()).map_or(&[][..], Json::children);
    sheet.wires = wires(nodes);
    sheet.variables = declared.iter().map(variable).collect();
    sheet.comments = one_or_more(file.root.get("comment")).iter().map(comment).collect();
}

fn one_or_more(json: Option<&Json>) -> &[Json] {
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
        ..Node::new(kind.clone())
    }
    .written_at(&json.range)
}

fn record(text: &str, json: &Json, fields: &[Field]) -> Record {
    fields.iter().map(|field| Some(shown(text, json.get(&field.name)?, field))).collect()
}

fn row(text: &str, json: &Json, rows: &Rows) -> Record {
    let value = rows.fields.last().map(|field| shown(text, json, field));
    match rows.layout {
        Layout::Objects => record(text, json, &rows.fields),
        Layout::Values => vec![value],
        Layout::Named => vec![json.name().map(str::to_owned), value],
    }
}

/// A field as the writer types it.
fn shown(text: &str, json: &Json, field: &Field) -> String {
    match json.as_str() {
        Some(string)
            if field.role == Role::Setting(Setting::Literal)
                && (is_bare(string) || string.starts_with('\'')) =>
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
    let mut by_name = HashMap::with_capacity(nodes.len());
    by_name.extend(named.filter_map(|(at, it)| Some((it.name.as_deref()?, at))));
    let mut wires = Vec::with_capacity(2 * nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        let below = Some(index + 1).filter(|&it| nodes.get(it).is_some_and(|below| !below.is_stop));
        let next = node.next();
        let onward = match next.and_then(|next| node.text(next)) {
            Some(name) => by_name.get(name).copied(),
            None => below.filter(|_| node.uses_next(Format::Json)),
        };
        for exit in node.exits() {
            let (written, is_own) = (node.text(exit), Some(exit) == next);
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
