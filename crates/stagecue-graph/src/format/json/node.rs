//! Reads one JSON node into a block, guided by the block's shape.

use std::sync::Arc;

use stagecue_story::{Code, Fault};

use super::read::Reader;
use super::tree::Json;
use crate::catalog::{Field, Kind, Layout, Role, Rows, Setting, Shape, core_shape, unknown_shape};
use crate::document::renames::{FormerName, Named};
use crate::document::{Block, BlockId, Cell, Content, Notes};
use crate::format::excerpt::Excerpt;

/// An exit that names the node it leads to.
pub(super) struct Exit<'t> {
    pub from: BlockId,
    pub cell: usize,
    pub to: Excerpt<'t>,
}

/// A node while it is read. Its expressions become blocks first, so it has no id yet.
struct Draft<'t> {
    block: Block,
    notes: Notes,
    exits: Vec<(usize, Excerpt<'t>)>,
    /// The node's own earlier names, and those of each row.
    was: Vec<(Option<usize>, Vec<FormerName>)>,
    parts: Option<Json<'t>>,
}

impl<'a, 't> Reader<'a, 't> {
    pub(super) fn node(&mut self, json: Json<'t>, notes: Notes) -> Option<BlockId> {
        let members = self.expect(json.members(), json, "a node")?;
        let shape = self.shape(json);
        let (exits, was, parts) = Default::default();
        let mut draft = Draft { block: Block::new(shape, json.span()), notes, exits, was, parts };
        for (key, value) in members {
            self.node_field(shape, key, value, &mut draft);
        }
        if let Some(rows) = shape.essential_rows().filter(|rows| json.get(rows.plural).is_none()) {
            let message = format!("`{}` is missing in {}", rows.plural, draft.block.label());
            self.into
                .faults
                .add(Fault::error(draft.block.span, message).code(Code::MISSING).help(rows.doc));
        }
        match shape.kind {
            Kind::Pure(_) => self.store_result(&mut draft),
            Kind::Event if draft.block.name.is_none() => {
                self.into
                    .faults
                    .error(json.span(), "an `event` node needs an `id` to be started by");
            }
            _ => {}
        }
        let Draft { mut block, notes, exits, was, parts } = draft;
        block.notes = (!notes.is_empty()).then(|| Box::new(notes));
        let from = self.into.script.add(block);
        self.exits.extend(exits.into_iter().map(|(cell, to)| Exit { from, cell, to }));
        for (row, names) in was {
            self.into
                .script
                .renames
                .add(row.map_or(Named::Node(from), |row| Named::Option(from, row)), names);
        }
        parts.into_iter().for_each(|parts| self.place_parts(from, parts));
        Some(from)
    }

    fn shape(&mut self, node: Json<'t>) -> &'a Arc<Shape> {
        let catalog = self.into.catalog;
        let Some(written) = node.get("type") else {
            let fault = Fault::error(node.span(), "this node has no `type`").code(Code::MISSING);
            self.into.faults.add(fault.help(r#"for a line, add "type": "say""#));
            return unknown_shape();
        };
        let Some(name) = self.string(written) else { return unknown_shape() };
        if let Some(shape) = catalog.find(name.text).filter(|it| it.is_json_node()) {
            return shape;
        }
        let known: Vec<_> =
            catalog.shapes().filter(|it| it.is_json_node()).map(Shape::json_name).collect();
        self.into.faults.unknown(
            name.span,
            "node type",
            name.text,
            known.iter().map(String::as_str),
        );
        unknown_shape()
    }

    fn node_field(
        &mut self,
        shape: &Shape,
        key: Excerpt<'t>,
        value: Json<'t>,
        draft: &mut Draft<'t>,
    ) {
        let rows = shape.rows.as_ref().filter(|rows| rows.plural == key.text);
        match (key.text, shape.position(key.text), rows) {
            ("type", ..) => {}
            ("doc" | "comment" | "pos", ..) => self.note(key.text, value, &mut draft.notes),
            ("id" | "next", ..) | (_, Some(_), _) | (_, _, Some(_)) if value.is_null() => {}
            ("id", ..) => match self.string(value) {
                Some(Excerpt { text: "", .. }) => {
                    self.into.faults.error(value.span(), "an id cannot be empty")
                }
                Some(id) => (draft.block.name, draft.block.span) = (Some(id.text.into()), id.span),
                None => {}
            },
            (_, Some(cell), _) => self.cell(&shape.fields[cell], cell, value, draft),
            (_, _, Some(rows)) => self.rows(rows, value, draft),
            ("was", ..) => draft.was.push((None, self.former_names(value))),
            ("parts", ..) => draft.parts = Some(value).filter(|it| !it.is_null()),
            ("next", ..) if matches!(shape.kind, Kind::Pure(_)) => {
                draft.exits.extend(self.string(value).map(|to| (0, to)));
            }
            ("next", ..) => {
                let message = format!("`next` has no effect on `{}`", shape.json_name());
                self.into
                    .faults
                    .add(Fault::warning(key.span, message).code(Code::NO_EFFECT).help("remove it"));
            }
            _ if matches!(shape.kind, Kind::Unknown) => {}
            _ => {
                let own = shape.fields.iter().map(|it| it.name.as_str());
                let rows = shape.rows.as_ref().map(|rows| rows.plural);
                self.unknown_key(
                    key,
                    own.chain(rows).chain(["id", "type", "comment", "doc", "pos", "was"]),
                );
            }
        }
    }

    fn rows(&mut self, rows: &Rows, json: Json<'t>, draft: &mut Draft<'t>) {
        if let (Layout::Named, Some(members)) = (rows.layout, json.members()) {
            for (name, value) in members {
                if self.into.count_row(name.span).is_err() {
                    return;
                }
                let first = draft.block.add_row(name.span);
                draft.block.cells[first] = Cell::literal(name.text, name.span);
                self.cell(&rows.fields[1], first + 1, value, draft);
            }
            return;
        }
        draft.block.reserve_rows(json.elements().map_or(0, Iterator::count));
        let wanted = if rows.layout == Layout::Named { "an object" } else { "a list" };
        for element in self.expect(json.elements(), json, wanted).into_iter().flatten() {
            if self.into.count_row(element.span()).is_err() {
                return;
            }
            if rows.layout == Layout::Objects {
                self.row(rows, element, draft);
            } else {
                let last = rows.fields.len() - 1;
                let first = draft.block.add_row(element.span());
                self.cell(&rows.fields[last], first + last, element, draft);
            }
        }
    }

    fn row(&mut self, rows: &Rows, json: Json<'t>, draft: &mut Draft<'t>) {
        let Some(members) = self.expect(json.members(), json, "an object") else { return };
        let first = draft.block.add_row(json.span());
        let names = || rows.fields.iter().map(|it| it.name.as_str());
        for (key, value) in members {
            match names().position(|name| name == key.text) {
                Some(_) if value.is_null() => {}
                Some(index) => self.cell(&rows.fields[index], first + index, value, draft),
                None if key.text == "comment" => self.note(key.text, value, &mut draft.notes),
                None if key.text == "was" && matches!(draft.block.kind(), Kind::Choice) => {
                    draft.was.push((Some(draft.block.rows().len() - 1), self.former_names(value)));
                }
                None => self.unknown_key(key, names().chain(["comment"])),
            }
        }
    }

    fn cell(&mut self, field: &Field, index: usize, json: Json<'t>, draft: &mut Draft<'t>) {
        let span = json.span();
        let literal = |value| Cell::literal(value, span);
        let cell = match (field.role, json.string()) {
            (Role::Input(_), Some(source)) => Some(self.into.expression(source)),
            (Role::Input(_), None) => self.scalar(json, "an expression").map(literal),
            (Role::Text(_), _) => self.string(json).map(|source| self.into.text(source)),
            (Role::Setting(Setting::Flag), _) => self.flag(json).map(|it| literal(it.into())),
            (Role::Setting(Setting::Words), _) => {
                self.expect(json.elements(), json, "a list").map(|elements| {
                    let mut word = |element: Json<'t>| {
                        self.into.count_row(element.span()).ok()?;
                        Some(self.string(element)?.text)
                    };
                    Cell::of_words(&Vec::from_iter(elements.filter_map(&mut word)), span)
                })
            }
            (Role::Setting(Setting::Literal), _) => {
                self.scalar(json, "a bool, a number or a string").map(literal)
            }
            (Role::Setting(_) | Role::Output(_), _) => {
                self.string(json).map(|word| Cell::literal(word.text, word.span))
            }
            (Role::Exit, _) => {
                draft.exits.extend(self.string(json).map(|to| (index, to)));
                Some(Cell { content: Content::Empty, span })
            }
        };
        draft.block.cells[index] = cell.unwrap_or(Cell::invalid(span));
    }

    /// A pure block that stands as a node is a `set` of the variable that its output names.
    fn store_result(&mut self, draft: &mut Draft<'t>) {
        let span = draft.block.span;
        let pure = std::mem::replace(&mut draft.block, Block::new(core_shape("Set"), span));
        let mut inputs = pure.cells;
        let variable = inputs.pop().filter(|cell| !cell.is_empty()).unwrap_or_else(|| {
            let output = &pure.shape.field(inputs.len()).name;
            let message = format!("`{}` needs `{output}`, to name a variable", pure.shape.name);
            self.into.faults.error(span, message);
            Cell::invalid(span)
        });
        let value = self.into.script.add_pure(&pure.shape, span, inputs);
        draft.block.name = pure.name;
        draft.block.cells.splice(1.., [variable, value]);
    }
}
