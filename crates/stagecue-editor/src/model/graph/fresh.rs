//! What a new node or row starts with, so that it has an id and as few faults as can be.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use stagecue_graph::editing::{BlockKind, FieldKind, Holds, RowLayout};
use stagecue_graph::{Format, Type};

use super::edit::NewNode;
use super::sheet::{Node, Sheet};

/// An id such as `say_k3f9`. It comes from the whole file, not from a count, so that it is neither
/// that of a node that was removed, whose translations it would take, nor one from a colleague's
/// branch.
pub(super) fn id(stem: &str, file: &str, is_taken: impl Fn(&str) -> bool) -> String {
    const LETTERS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    let mut hasher = DefaultHasher::new();
    file.hash(&mut hasher);
    let stem = stem.rsplit('.').next().unwrap_or(stem).trim_end_matches('?').to_lowercase();
    loop {
        stem.hash(&mut hasher);
        let letter =
            |place: u32| char::from(LETTERS[(hasher.finish() >> (5 * place)) as usize % 32]);
        let id = format!("{stem}_{}", String::from_iter((0..4).map(letter)));
        if !is_taken(&id) {
            return id;
        }
    }
}

/// Any number of ids that the sheet lacks, none twice.
pub(super) fn ids<'a>(
    stem: &'a str,
    sheet: &Sheet,
    file: &str,
) -> impl Iterator<Item = String> + use<'a> {
    let known = sheet.nodes.iter().flat_map(|node| node.name.iter().chain(&node.was));
    let (mut taken, seed) =
        (HashSet::<String>::from_iter(known.cloned()), id(stem, file, |_| false));
    (0_u64..).map(move |count| {
        let new = id(stem, &format!("{seed}{count}"), |id| taken.contains(id));
        taken.insert(new.clone());
        new
    })
}

pub(super) fn node<'a>(kind: &'a BlockKind, sheet: &Sheet, file: &str) -> NewNode<'a> {
    let is_nameless = sheet.format != Format::Json && (kind.is_pure || kind.name == "Jump");
    let name = (!is_nameless).then(|| id(&kind.name, file, |id| sheet.knows_node(id)));
    let mut head = required(&kind.fields, sheet);
    if kind.name == "Wait" {
        head.push(("seconds", "1".to_owned()));
    }
    let count = match &*kind.name {
        "Choice" | "Random" | "Parallel" => 2,
        "If" | "Match" => 1,
        _ => 0,
    };
    let mut rows: Vec<Vec<(&str, String)>> = Vec::new();
    for _ in 0..count {
        let is_taken = |id: &str| rows.iter().flatten().any(|(_, text)| text == id);
        rows.push(row_of(kind, sheet, file, is_taken));
    }
    NewNode { kind, name, head, rows, position: None }
}

pub(super) fn row<'a>(node: &'a Node, sheet: &Sheet, file: &str) -> Vec<(&'a str, String)> {
    let is_taken = |id: &str| node.rows.iter().flatten().flatten().any(|text| text == id);
    let mut fields = row_of(&node.kind, sheet, file, is_taken);
    let can_be_named = node.kind.rows.as_ref().is_some_and(|rows| rows.layout == RowLayout::Named);
    if can_be_named && (node.rows.is_empty() || node.get(Some(0), "name").is_some()) {
        let names = (1..).map(|number| format!("name{number}"));
        fields.splice(..0, names.filter(|it| !is_taken(it)).take(1).map(|name| ("name", name)));
    }
    fields
}

fn row_of<'a>(
    kind: &'a BlockKind,
    sheet: &Sheet,
    file: &str,
    is_taken: impl Fn(&str) -> bool,
) -> Vec<(&'a str, String)> {
    let fields = kind.rows.as_ref().map_or(&[][..], |rows| &rows.fields);
    let has_id = fields.iter().any(|field| field.name == "id");
    let id = has_id.then(|| ("id", id("option", file, is_taken)));
    id.into_iter().chain(required(fields, sheet)).collect()
}

fn required<'a>(fields: &'a [FieldKind], sheet: &Sheet) -> Vec<(&'a str, String)> {
    let variable = sheet.variables.iter().find(|variable| !variable.is_constant);
    let sets_variable = fields.iter().any(|field| field.holds == Holds::Variable);
    let zero = |ty| match ty {
        Type::Bool => "true",
        Type::String if sheet.format == Format::Json => "''",
        Type::String => "",
        _ => "0",
    };
    let first = |field: &FieldKind| match field.holds {
        Holds::Input(Type::Any) if sets_variable => {
            match variable.and_then(|it| it.value.as_ref()).map(|value| value.ty()) {
                Some(Type::String) => "''",
                ty => zero(ty.unwrap_or(Type::Int)),
            }
        }
        Holds::Input(ty) => zero(ty),
        Holds::Literal => "0",
        Holds::Variable => variable.map_or("", |variable| &variable.name),
        _ => "",
    };
    let needed = fields.iter().filter(|field| field.is_required && field.default.is_none());
    needed.map(|field| (field.name.as_str(), first(field).to_owned())).collect()
}
