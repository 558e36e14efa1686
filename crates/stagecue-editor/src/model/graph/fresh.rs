//! What a new node or row starts with, so that it has an id and as few faults as can be.

use stagecue_graph::editing::{BlockKind, Field, Layout, Role, Setting};
use stagecue_graph::{Format, Type};

use super::ids::NewIds;
use super::pen::{NewNode, Pen};
use super::sheet::{Node, Sheet};

pub(super) fn node<'a>(kind: &'a BlockKind, pen: &dyn Pen) -> NewNode<'a> {
    let (sheet, mut ids) = (pen.sheet(), NewIds::of_nodes(pen));
    let name = sheet.takes_id(kind).then(|| ids.make(&kind.name));
    let mut head = required(&kind.fields, sheet);
    if kind.name == "Wait" {
        head.push(("seconds", "1".to_owned()));
    }
    let count = match &*kind.name {
        "Choice" | "Random" | "Parallel" => 2,
        "If" | "Match" => 1,
        _ => 0,
    };
    let rows = (0..count).map(|_| row_of(kind, sheet, &mut ids)).collect();
    NewNode { kind, name, head, rows, position: None }
}

pub(super) fn row<'a>(node: &'a Node, sheet: &Sheet, file: &str) -> Vec<(&'a str, String)> {
    let is_taken = |id: &str| node.rows.iter().flatten().flatten().any(|text| text == id);
    let mut ids = NewIds::besides(node.rows.iter().flatten().flatten(), file);
    let mut fields = row_of(&node.kind, sheet, &mut ids);
    let can_be_named = node.kind.rows.as_ref().is_some_and(|rows| rows.layout == Layout::Named);
    if can_be_named && (node.rows.is_empty() || node.get(Some(0), "name").is_some()) {
        let names = (1..).map(|number| format!("name{number}"));
        fields.splice(..0, names.filter(|it| !is_taken(it)).take(1).map(|name| ("name", name)));
    }
    fields
}

fn row_of<'a>(kind: &'a BlockKind, sheet: &Sheet, ids: &mut NewIds) -> Vec<(&'a str, String)> {
    let fields = kind.rows.as_ref().map_or(&[][..], |rows| &rows.fields);
    let has_id = fields.iter().any(|field| field.name == "id");
    let id = has_id.then(|| ("id", ids.make("option")));
    id.into_iter().chain(required(fields, sheet)).collect()
}

fn required<'a>(fields: &'a [Field], sheet: &Sheet) -> Vec<(&'a str, String)> {
    let variable = sheet.variables.iter().find(|variable| !variable.is_constant);
    let sets_variable = fields.iter().any(|field| field.role == Role::Setting(Setting::Variable));
    let zero = |ty| match ty {
        Type::Bool => "true",
        Type::String if sheet.format == Format::Json => "''",
        Type::String => "",
        _ => "0",
    };
    let first = |field: &Field| match field.role {
        Role::Input(Type::Any) if sets_variable => {
            match variable.and_then(|it| it.value.as_ref()).map(|value| value.ty()) {
                Some(Type::String) => "''",
                ty => zero(ty.unwrap_or(Type::Int)),
            }
        }
        Role::Input(ty) => zero(ty),
        Role::Setting(Setting::Literal) => "0",
        Role::Setting(Setting::Variable) => variable.map_or("", |variable| &variable.name),
        _ => "",
    };
    let needed = fields.iter().filter(|field| field.required && field.default.is_none());
    needed.map(|field| (field.name.as_str(), first(field).to_owned())).collect()
}
