//! Writes a checked script as a JSON graph, a node or a row to a line.

use std::collections::{HashMap, HashSet};

use stagecue_story::{Fault, Value};

use crate::catalog::{Field, Kind, Layout, Role, Rows, Setting};
use crate::document::graph::Graph;
use crate::document::renames::Named;
use crate::document::value::spelled;
use crate::document::{Block, BlockId, Cell, Comment, Notes, Position, Record, Scope, Script};
use crate::format::FORMAT;
use crate::format::expr::Printer;

/// Where an exit leads: to a node, or with `None` to the end of the graph.
type Target = Option<BlockId>;
/// The members of an object, with their values already written.
type Members<'a> = Vec<(&'a str, String)>;

/// Fails, naming the block, if the script has something that JSON cannot express.
pub(crate) fn write(graph: &Graph) -> Result<String, Fault> {
    let script = &graph.script;
    let mut writer = Writer {
        graph,
        printer: Printer::new(script),
        made_up_ids: HashMap::new(),
        placed: HashSet::new(),
        has_placed_parts: false,
    };
    let order = writer.order()?;
    let mut nodes = Vec::new();
    for (index, &node) in order.iter().enumerate() {
        nodes.push(writer.node(node, order.get(index + 1).copied())?);
    }
    let mut nodes: Vec<_> = (order.iter().zip(nodes))
        .map(|(&node, members)| writer.with_id(Some(node), members))
        .collect();
    if writer.made_up_ids.contains_key(&None) {
        nodes.push(writer.with_id(None, vec![("type", string("end"))]));
    }
    let mut notes = script.notes.clone();
    let homeless = script.iter().filter(|(id, _)| !writer.placed.contains(id));
    homeless.filter_map(|(_, block)| block.notes.as_ref()).for_each(|it| notes.absorb(it));

    let mut file: Members<'_> =
        script.extras.schema.iter().map(|it| ("$schema", string(it))).collect();
    // What an earlier release can read is marked so that it does.
    let is_newer = writer.has_placed_parts || script.needs_format_2();
    file.push(("format", if is_newer { FORMAT } else { 1 }.to_string()));
    file.extend(was(script, Named::File));
    file.extend(note_members(&notes));
    if !script.variables.is_empty() {
        file.push((
            "vars",
            lines("{}", 1, (0..script.variables.len()).map(|index| variable(script, index))),
        ));
    }
    file.push(("nodes", lines("[]", 1, nodes)));
    let extras: Vec<_> = script.extras.sections.iter().chain(&script.extras.metadata).collect();
    if !extras.is_empty() {
        file.push(("c11r", lines("[]", 1, extras.into_iter().map(|xml| string(xml)))));
    }
    Ok(lines("{}", 0, file.iter().map(member)) + "\n")
}

struct Writer<'a> {
    graph: &'a Graph,
    printer: Printer<'a>,
    /// Ids for what has none but must be named by a `next`.
    made_up_ids: HashMap<Target, String>,
    /// The blocks whose notes have been written.
    placed: HashSet<BlockId>,
    has_placed_parts: bool,
}

impl<'a> Writer<'a> {
    /// The nodes in file order, but with the start first. A start without a name is left out if it
    /// only leads to the node that follows.
    fn order(&mut self) -> Result<Vec<BlockId>, Fault> {
        let (script, start) = (&self.graph.script, self.graph.start);
        let mut order: Vec<_> =
            script.nodes().map(|(id, _)| id).filter(|&id| id != start).collect();
        let first = self.target(start, script[start].get("next"))?;
        self.printer.written.clear();
        if script[start].name.is_some() || first != order.first().copied() {
            self.id(Some(start));
            order.insert(0, start);
        }
        Ok(order)
    }

    fn refuse(&self, block: BlockId, why: &str) -> Fault {
        let block = &self.graph.script[block];
        Fault::error(block.span, format!("JSON cannot express {}: {why}", block.label()))
    }

    fn target(&mut self, from: BlockId, exit: &Cell) -> Result<Target, Fault> {
        match *exit.pushes() {
            [] => Ok(None),
            [to] => {
                if !self.graph.script[to].kind().is_node() {
                    self.printer.written.push(to);
                }
                Ok(Some(self.graph.through_jump(to)))
            }
            _ => Err(self.refuse(from, "one event output has several links")),
        }
    }

    fn id(&mut self, target: Target) -> String {
        let block = target.map(|id| &self.graph.script[id]);
        if let Some(name) = block.and_then(|it| it.name.as_deref()) {
            return string(name);
        }
        string(self.made_up_ids.entry(target).or_insert_with(|| {
            let mut id =
                block.map_or("end".to_owned(), |it| format!("block_{}", it.number.unwrap_or(0)));
            while self.graph.node(&id).is_some() {
                id.push('_');
            }
            id
        }))
    }

    fn with_id(&mut self, target: Target, mut members: Members<'_>) -> String {
        let named = target.is_some_and(|id| self.graph.script[id].name.is_some());
        if named || self.made_up_ids.contains_key(&target) {
            members.insert(0, ("id", self.id(target)));
        }
        object(&members)
    }

    fn node(&mut self, id: BlockId, following: Target) -> Result<Members<'a>, Fault> {
        let (script, block) = (&self.graph.script, &self.graph.script[id]);
        let is_if_else = matches!(block.kind(), Kind::IfElse);
        let exit = if is_if_else { "else" } else { "next" };
        let next = self.target(id, block.get(exit))?;
        let mut members = Vec::new();
        if is_if_else {
            let to = self.target(id, block.get("if"))?;
            let branch = [("if", self.expression(block.get("predicate"))), ("next", self.id(to))];
            members
                .extend([("type", string("if")), ("branches", lines("[]", 2, [object(&branch)]))]);
        } else {
            members.push(("type", string(&block.shape.json_name())));
            members.extend(self.record(id, block.head(), Some(next))?);
            if let Some(rows) = &block.shape.rows {
                members.extend(self.rows(id, block, rows, next)?.map(|json| (rows.plural, json)));
            }
        }
        if block.shape.position(exit).is_some() && next != following {
            members.push(("next", self.id(next)));
        }
        if let Some((block, why)) = self.printer.obstacle {
            return Err(self.refuse(block, why));
        }
        members.extend(was(script, Named::Node(id)));
        members.extend(note_members(&self.notes(id)));
        members.extend(self.parts(block));
        Ok(members)
    }

    /// The positions of the blocks that have become a node's expressions.
    fn parts(&mut self, node: &Block) -> Option<(&'static str, String)> {
        let script = &self.graph.script;
        let position = |part: Option<BlockId>| script[part?].notes.as_ref()?.position;
        let positions: Vec<_> = script.parts(node).map(position).collect();
        let positions = positions[..=positions.iter().rposition(Option::is_some)?].iter();
        let written: Vec<_> =
            positions.map(|it| it.map_or("null".to_owned(), spell_position)).collect();
        self.has_placed_parts = true;
        Some(("parts", format!("[{}]", written.join(", "))))
    }

    /// A node's notes, with those of the blocks that were just written into it.
    fn notes(&mut self, id: BlockId) -> Notes {
        let script = &self.graph.script;
        let mut notes = script[id].notes.as_deref().cloned().unwrap_or_default();
        self.placed.insert(id);
        for part in self.printer.written.drain(..) {
            if let Some(more) = &script[part].notes
                && self.placed.insert(part)
            {
                notes.absorb(more);
            }
        }
        notes
    }

    fn rows(
        &mut self,
        id: BlockId,
        block: &'a Block,
        rows: &Rows,
        next: Target,
    ) -> Result<Option<String>, Fault> {
        let implied = (rows.layout == Layout::Objects).then_some(next);
        let mut records: Vec<_> =
            block.rows().map(|row| self.record(id, row, implied)).collect::<Result<_, _>>()?;
        for (row, record) in records.iter_mut().enumerate() {
            record.extend(was(&self.graph.script, Named::Option(id, row)));
        }
        if rows.layout == Layout::Objects
            || (records.is_empty() && block.shape.essential_rows().is_some())
        {
            return Ok(Some(lines("[]", 2, records.iter().map(|it| object(it)))));
        }
        let named = records.first().map(|first| first.len() == 2);
        let items = records
            .into_iter()
            .map(|row| row.into_iter().map(|it| it.1).collect::<Vec<_>>().join(": "));
        let items = items.collect::<Vec<_>>().join(", ");
        Ok(named.map(|named| if named { format!("{{ {items} }}") } else { format!("[{items}]") }))
    }

    /// Leaves out empty cells, and exits that lead where they would anyway.
    fn record(
        &mut self,
        id: BlockId,
        record: Record<'a>,
        implied: Option<Target>,
    ) -> Result<Members<'a>, Fault> {
        let mut members = Vec::new();
        for (Field { name, role, .. }, cell) in record.iter() {
            let json = match role {
                Role::Exit => {
                    let target = self.target(id, cell)?;
                    (Some(target) != implied).then(|| self.id(target))
                }
                _ if cell.is_empty() => None,
                Role::Input(_) => Some(self.expression(cell)),
                Role::Text(_) => Some(string(&self.printer.text(cell))),
                Role::Setting(Setting::Words) => cell.word().map(str::to_owned),
                Role::Output(_) | Role::Setting(_) => cell.value().map(literal),
            };
            members.extend(json.map(|json| (name.as_str(), json)));
        }
        Ok(members)
    }

    fn expression(&mut self, cell: &'a Cell) -> String {
        match cell.value() {
            Some(bare) if bare.as_str().is_none() => literal(bare),
            _ => string(&self.printer.expression(cell)),
        }
    }
}

fn was(script: &Script, named: Named) -> Option<(&'static str, String)> {
    script.renames.to_json(named).map(|names| ("was", names))
}

fn spell_position(position: Position) -> String {
    format!("[{}]", position.spelled(", "))
}

fn variable(script: &Script, index: usize) -> String {
    let variable = &script.variables[index];
    let mut members: Members<'_> = variable.first.iter().map(|it| ("value", literal(it))).collect();
    members
        .extend((variable.scope != Scope::Graph).then(|| ("scope", string(variable.scope.name()))));
    members.extend(variable.constant.then(|| ("const", "true".to_owned())));
    members.extend(was(script, Named::Variable(index)));
    let declaration = if let [(_, bare)] = &members[..] { bare.clone() } else { object(&members) };
    member(&(&variable.name, declaration))
}

fn note_members(notes: &Notes) -> Members<'static> {
    let comment = |comment: &Comment| match comment.position {
        Some(at) => object(&[("text", string(&comment.text)), ("pos", spell_position(at))]),
        None => string(&comment.text),
    };
    let comments = match &notes.comments[..] {
        [] => None,
        [only] => Some(comment(only)),
        several => {
            Some(format!("[{}]", several.iter().map(comment).collect::<Vec<_>>().join(", ")))
        }
    };
    [
        ("doc", notes.doc.as_deref().map(string)),
        ("comment", comments),
        ("pos", notes.position.map(spell_position)),
    ]
    .into_iter()
    .filter_map(|(key, json)| Some((key, json?)))
    .collect()
}

fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn literal(value: &Value) -> String {
    value.as_str().map_or_else(|| spelled(value), string)
}

fn member((key, json): &(&str, String)) -> String {
    format!("{}: {json}", string(key))
}

fn object(members: &[(&str, String)]) -> String {
    format!("{{ {} }}", members.iter().map(member).collect::<Vec<_>>().join(", "))
}

/// Items a line each, between the two `brackets`.
fn lines(brackets: &str, depth: usize, items: impl IntoIterator<Item = String>) -> String {
    let indent = "  ".repeat(depth);
    let items: Vec<_> = items.into_iter().map(|item| format!("\n{indent}  {item}")).collect();
    let (open, close) = brackets.split_at(1);
    if items.is_empty() {
        brackets.to_owned()
    } else {
        format!("{open}{}\n{indent}{close}", items.join(","))
    }
}
