//! What the elements of a `.c11r` script mean, one by one.

use emath::Pos2;
use stagecue_graph::editing::{Element, Field, Role, Setting, read_literal, read_position};
use stagecue_graph::{Format, Type, Value};

use crate::model::graph::kinds::{Kinds, is_passed_through};
use crate::model::graph::position;
use crate::model::graph::sheet::{Node, Record, Scope, Slot, Variable};

/// The side of a block that a port is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Input,
    Output,
}

impl Side {
    /// The attributes of a link that name the block and the port on this side.
    pub(super) fn attributes(self) -> (&'static str, &'static str) {
        match self {
            Self::Output => ("left_id", "left_port"),
            Self::Input => ("right_id", "right_port"),
        }
    }

    /// A block's ports, in the order in which links number them.
    pub(super) fn ports(self, node: &Node) -> impl Iterator<Item = Option<Slot>> {
        let is_here = move |field: &Field| match field.role {
            Role::Input(_) | Role::Text(_) => self == Self::Input,
            Role::Output(_) | Role::Exit => self == Self::Output,
            _ => false,
        };
        let event = (self == Self::Input && node.kind.receives_event).then_some(None);
        let fields = node.slots().filter(move |(_, field)| is_here(field));
        event.into_iter().chain(fields.map(|(slot, _)| Some(slot)))
    }
}

pub(super) fn entries<'a>(
    root: &'a Element,
    section: &'a str,
    entry: &'a str,
) -> impl Iterator<Item = &'a Element> {
    let sections = root.children.iter().filter(move |it| it.name == section);
    sections.flat_map(|section| &section.children).filter(move |it| it.name == entry)
}

pub(super) fn rows<'a>(
    block: &'a Element,
    node: &Node,
) -> impl Iterator<Item = &'a Element> + use<'a> {
    let name = node.kind.rows.as_ref().map(|rows| rows.singular);
    block.children.iter().filter(move |it| Some(it.name.as_str()) == name)
}

pub(super) fn earlier_names(element: &Element) -> Vec<String> {
    element.get("was").map(listed).unwrap_or_default()
}

fn listed(text: &str) -> Vec<String> {
    serde_json::from_str(text).unwrap_or_else(|_| vec![text.to_owned()])
}

pub(super) fn node(block: &Element, kinds: &Kinds) -> Node {
    let kind = kinds.find_or_unknown(Format::C11r, block.get("type").unwrap_or_default());
    let mut node = Node::new(kind.clone());
    node.number = block.decimal("id");
    let name = match &*kind.name {
        "Event" => block.get("name").map(str::to_owned),
        _ if is_passed_through(&kind) => None,
        _ => block.get("node").map(str::to_owned).or(node.number.map(|it| it.to_string())),
    };
    (node.name, node.was) = (name.filter(|it| !it.is_empty()), earlier_names(block));
    node.head = record(block, &kind.fields);
    let fields = kind.rows.as_ref().map_or(&[][..], |rows| &rows.fields);
    node.rows = rows(block, &node).map(|row| record(row, fields)).collect();
    node.written_at(&block.range)
}

fn record(element: &Element, fields: &[Field]) -> Record {
    let shown = |field: &Field| match (field.role, element.get(&field.name)?) {
        (Role::Exit, _) => None,
        (Role::Setting(Setting::Words), text) => Some(listed(text).join(", ")),
        (_, text) => Some(text.to_owned()),
    };
    fields.iter().map(shown).collect()
}

pub(super) fn variable(item: &Element) -> Variable {
    let constant = item.get("isconst").and_then(|it| read_literal(it, Type::Bool));
    Variable {
        name: item.get("name").unwrap_or_default().to_owned(),
        was: earlier_names(item),
        value: item.first_value(),
        scope: Scope::read(item.get("scope")),
        is_constant: constant == Some(Value::Bool(true)),
    }
}

pub(super) fn place(element: &Element) -> Option<Pos2> {
    read_position(element.get("pos")?).map(position)
}
