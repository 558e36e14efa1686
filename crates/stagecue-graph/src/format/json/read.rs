//! Reads a JSON graph into a script: the file's own keys, its variables, and the links.

use foldhash::HashMap;
use smallvec::smallvec;
use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault, Faults, Value};

use super::node::Exit;
use super::notes::FileComments;
use super::tree::{Json, Tree};
use crate::catalog::{Catalog, Kind, core_shape};
use crate::document::limits::Room;
use crate::document::renames::{FormerName, Named};
use crate::document::{Block, BlockId, Cell, Content, Notes, Scope, Script, Variable};
use crate::format::excerpt::Excerpt;
use crate::format::expr::Lowering;
use crate::format::{c11r, is_readable, unsupported_format};

pub(super) struct Reader<'a, 't> {
    pub into: Lowering<'a>,
    /// The exits that name their node, to be linked once every node is known.
    pub exits: Vec<Exit<'t>>,
}

/// Faults that leave the rest readable go to `faults`.
pub(crate) fn read(
    text: &str,
    catalog: &Catalog,
    faults: &mut Faults,
    room: &mut Room,
) -> Result<Script, Fault> {
    let tree = Tree::parse(text, faults, *room)?;
    let root = tree.root();
    let members = root.members().ok_or_else(|| root.instead_of("an object with `nodes`"))?;
    if let Some(format) = root.get("format")
        && !format.scalar().and_then(Result::ok).and_then(|it| it.get()).is_some_and(is_readable)
    {
        return Err(unsupported_format(format.span(), &text[format.span().range()]));
    }
    let mut into = Lowering::new(catalog, faults, room);
    into.count_comments(tree.comments().len())?;
    let mut reader = Reader { into, exits: Vec::new() };
    let mut notes = Notes::default();
    let mut comments = FileComments::new(&tree);
    for (key, value) in members {
        match key.text {
            "format" => {}
            "vars" | "nodes" | "$schema" | "c11r" if value.is_null() => {}
            "vars" => reader.variables(value, &mut notes)?,
            "was" => {
                let names = reader.former_names(value);
                reader.into.script.renames.add(Named::File, names);
            }
            "nodes" => {
                comments.take_before(value.span().start, &mut notes);
                reader.nodes(value, &mut comments)?;
            }
            "$schema" => reader.into.script.extras.schema = reader.owned_string(value),
            "c11r" => reader.extras(value),
            "doc" | "comment" => reader.note(key.text, value, &mut notes),
            _ => reader
                .unknown_key(key, ["format", "vars", "nodes", "doc", "comment", "$schema", "was"]),
        }
    }
    if root.get("nodes").is_none() {
        let fault =
            Fault::error(root.span(), "this is not a graph: it has no `nodes`").code(Code::MISSING);
        return Err(
            fault.help(r#"a graph looks like { "nodes": [{ "type": "say", "text": "Hi" }] }"#)
        );
    }
    comments.take_before(u32::MAX, &mut notes);
    Ok(Script { notes, ..reader.into.finish()? })
}

impl<'t> Reader<'_, 't> {
    pub(super) fn unknown_key<'k>(
        &mut self,
        key: Excerpt<'_>,
        known: impl IntoIterator<Item = &'k str>,
    ) {
        self.into.faults.unknown(key.span, "field", key.text, known);
    }

    /// Passes `found` on, or reports that `json` is not what was `wanted`.
    pub(super) fn expect<T>(
        &mut self,
        found: Option<T>,
        json: Json<'_>,
        wanted: &str,
    ) -> Option<T> {
        if found.is_none() {
            self.into.faults.add(json.instead_of(wanted));
        }
        found
    }

    pub(super) fn string(&mut self, json: Json<'t>) -> Option<Excerpt<'t>> {
        self.expect(json.string(), json, "a string")
    }

    pub(super) fn owned_string(&mut self, json: Json<'t>) -> Option<String> {
        self.string(json).map(|it| it.text.to_owned())
    }

    pub(super) fn scalar(&mut self, json: Json<'_>, wanted: &str) -> Option<Value> {
        let scalar = self.expect(json.scalar(), json, wanted)?;
        scalar.map_err(|problem| self.into.faults.error(json.span(), problem.to_string())).ok()
    }

    pub(super) fn flag(&mut self, json: Json<'_>) -> Option<bool> {
        let flag = json.scalar().and_then(Result::ok).and_then(|it| it.get());
        self.expect(flag, json, "`true` or `false`")
    }

    /// A list of names, or one alone.
    pub(super) fn former_names(&mut self, json: Json<'t>) -> Vec<FormerName> {
        let alone = (!json.is_null() && json.elements().is_none()).then_some(json);
        let mut name = |json: Json<'t>| {
            self.into.count_row(json.span()).ok()?;
            self.string(json).map(|it| FormerName { text: it.text.to_owned(), span: it.span })
        };
        json.elements().into_iter().flatten().chain(alone).filter_map(&mut name).collect()
    }

    fn variables(&mut self, json: Json<'t>, notes: &mut Notes) -> Result<(), Fault> {
        let members = self.expect(json.members(), json, "an object of variables");
        for (name, declaration) in members.into_iter().flatten() {
            self.into.count_variable(name.span)?;
            let mut variable = Variable::new(name.text, name.span);
            let mut first = Some(declaration);
            if let Some(members) = declaration.members() {
                first = declaration.get("value");
                for (key, value) in members {
                    self.variable_field(key, value, &mut variable, notes);
                }
            }
            variable.first = match first {
                Some(first) => self.scalar(first, "a bool, a number or a string"),
                None => {
                    let message = format!("the variable {} needs a `value`", quoted(name.text));
                    self.into.faults.error(name.span, message);
                    None
                }
            };
            self.into.script.variables.push(variable);
        }
        Ok(())
    }

    fn variable_field(
        &mut self,
        key: Excerpt<'_>,
        value: Json<'t>,
        variable: &mut Variable,
        notes: &mut Notes,
    ) {
        match key.text {
            "value" => {}
            "was" => {
                let (names, index) = (self.former_names(value), self.into.script.variables.len());
                self.into.script.renames.add(Named::Variable(index), names);
            }
            "scope" | "const" | "comment" if value.is_null() => {}
            "scope" => {
                if let Some(name) = self.string(value) {
                    variable.scope = Scope::read(name, self.into.faults);
                }
            }
            "const" => variable.constant = self.flag(value).unwrap_or_default(),
            "comment" => {
                if let Some(comment) = self.string(value) {
                    notes.comment(&format!("{}: {}", variable.name, comment.text));
                }
            }
            _ => self.unknown_key(key, ["value", "scope", "const", "comment", "was"]),
        }
    }

    fn extras(&mut self, json: Json<'t>) {
        for element in
            self.expect(json.elements(), json, "a list of XML elements").into_iter().flatten()
        {
            if let Some(xml) = self.string(element)
                && let Err(fault) = c11r::keep_extra(xml, &mut self.into.script.extras)
            {
                self.into.faults.add(fault);
            }
        }
    }

    fn nodes(&mut self, json: Json<'t>, comments: &mut FileComments<'t>) -> Result<(), Fault> {
        let Some(elements) = self.expect(json.elements(), json, "a list of nodes") else {
            return Ok(());
        };
        let count = elements.clone().count();
        self.into.count_nodes(count, json.span())?;
        let mut nodes = Vec::with_capacity(count + 1);
        self.into.script.blocks.reserve(count + 1);
        let first_type = elements.clone().next().and_then(|node| node.get("type")?.string());
        let first_shape = first_type.and_then(|name| self.into.catalog.find(name.text));
        if !first_shape.is_some_and(|shape| matches!(shape.kind, Kind::Event)) {
            nodes.push(self.into.script.add(Block::new(core_shape("Event"), json.span())));
        }
        let mut elements = elements.peekable();
        while let Some(element) = elements.next() {
            let mut notes = Notes::default();
            let following = elements.peek().map_or(json.span().end, |it| it.span().start);
            comments.take_for_node(element.span(), following, &mut notes);
            nodes.extend(self.node(element, notes));
            self.into.within_limit(element.span())?;
        }
        link(&mut self.into, &nodes, &self.exits);
        Ok(())
    }
}

/// Fills in every exit: the node it names, or else the node's `next`, or else the following node.
fn link(into: &mut Lowering<'_>, nodes: &[BlockId], exits: &[Exit<'_>]) {
    let mut by_name = HashMap::default();
    if !exits.is_empty() {
        by_name
            .extend(nodes.iter().rev().filter_map(|&id| Some((into.script[id].name.clone()?, id))));
    }
    let mut jumps = HashMap::default();
    let mut connect = |script: &mut Script, from: BlockId, cell: usize, mut to: BlockId| {
        // Links only go forward, and never into an event, which keeps the blocks acyclic.
        if to <= from || matches!(script[to].kind(), Kind::Event) {
            let Some(name) = script[to].name.clone() else { return };
            to = *jumps.entry(to).or_insert_with(|| {
                let span = script[from].cells[cell].span;
                let cells = vec![Cell::literal(Value::String(name), span)];
                script.add(Block { cells, ..Block::new(core_shape("Jump"), span) })
            });
        }
        script.blocks[from.index()].cells[cell].content = Content::Push(smallvec![to]);
    };
    for Exit { from, cell, to } in exits {
        match by_name.get(to.text) {
            Some(&to) => connect(&mut into.script, *from, *cell, to),
            None => into.faults.unknown(to.span, "node", to.text, by_name.keys().map(|it| &**it)),
        }
    }
    for (index, &node) in nodes.iter().enumerate() {
        let Some(next) = into.script[node].shape.position("next") else { continue };
        if into.script[node].cells[next].is_empty()
            && let Some(&following) = nodes.get(index + 1)
        {
            connect(&mut into.script, node, next, following);
        }
        into.script.blocks[node.index()].default_exits_to(next);
    }
}
