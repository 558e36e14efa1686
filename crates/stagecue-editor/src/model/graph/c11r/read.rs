//! From the syntax of a `.c11r` script to its sheet.

use std::ops::Range;

use emath::Pos2;
use foldhash::HashMap;
use stagecue_graph::editing::{Element, Field, Role, Setting, read_literal, read_position};
use stagecue_graph::{Format, Type, Value};

use crate::model::graph::kinds::{Kinds, is_passed_through};
use crate::model::graph::position;
use crate::model::graph::sheet::{Comment, Node, Port, Record, Scope, Sheet, Slot, Variable, Wire};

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

/// Brings a sheet up to its file, in which what were the bytes `stale` have been read again. It gives
/// the ports that each `<link>` joins.
pub(super) fn refresh(
    sheet: &mut Sheet,
    stale: Range<usize>,
    root: &Element,
    kinds: &Kinds,
) -> Vec<Option<Wire>> {
    let blocks = Vec::from_iter(entries(root, "blocks", "block"));
    sheet.replace_nodes(stale, &blocks, |block| node(block, kinds));
    let nodes = &mut sheet.nodes;
    for (node, block) in nodes.iter_mut().zip(blocks) {
        (node.range, node.position, node.doc) = (block.range.clone(), None, None);
    }
    let numbered = nodes.iter().enumerate().rev();
    let by_number: HashMap<_, _> = numbered.filter_map(|(at, it)| Some((it.number?, at))).collect();
    let block = |element: &Element, id| by_number.get(&element.decimal(id)?).copied();
    for gui in entries(root, "metadata", "gui") {
        block(gui, "id").into_iter().for_each(|node| nodes[node].position = place(gui));
    }
    for (node, doc) in
        entries(root, "metadata", "doc").filter_map(|it| Some((block(it, "id")?, it)))
    {
        nodes[node].doc.get_or_insert_with(|| doc.text.clone());
    }
    let end = |link: &Element, side: Side| {
        let (id, port) = side.attributes();
        let node = block(link, id)?;
        let slot = side.ports(&nodes[node]).nth(link.decimal(port)?.try_into().ok()?)?;
        Some(Port { node, slot })
    };
    let links = Vec::from_iter(entries(root, "connections", "link").map(|link| {
        Some(Wire {
            from: end(link, Side::Output)?,
            to: end(link, Side::Input)?,
            is_implied: false,
        })
    }));
    sheet.wires = links.iter().flatten().copied().collect();
    sheet.wires.sort_by_key(|wire| wire.from.node);
    let comment = |it: &Element| Comment { text: it.text.clone(), position: place(it) };
    sheet.comments = entries(root, "metadata", "comment").map(comment).collect();
    sheet.variables = entries(root, "vars", "item").map(variable).collect();
    links
}

fn node(block: &Element, kinds: &Kinds) -> Node {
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
    node
}

fn record(element: &Element, fields: &[Field]) -> Record {
    let shown = |field: &Field| match (field.role, element.get(&field.name)?) {
        (Role::Exit, _) => None,
        (Role::Setting(Setting::Words), text) => Some(listed(text).join(", ")),
        (_, text) => Some(text.to_owned()),
    };
    fields.iter().map(shown).collect()
}

fn variable(item: &Element) -> Variable {
    let constant = item.get("isconst").and_then(|it| read_literal(it, Type::Bool));
    Variable {
        name: item.get("name").unwrap_or_default().to_owned(),
        was: earlier_names(item),
        value: item.first_value(),
        scope: Scope::read(item.get("scope")),
        is_constant: constant == Some(Value::Bool(true)),
    }
}

fn place(element: &Element) -> Option<Pos2> {
    read_position(element.get("pos")?).map(position)
}
