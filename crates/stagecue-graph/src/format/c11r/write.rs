//! Writes a checked script as `.c11r`, an element to a line.

use std::collections::{HashMap, HashSet};

use stagecue_story::{Fault, Type};

use super::xml::{self, escape};
use super::{TYPE_CODES, literal, read};
use crate::catalog::{Kind, Role, Side};
use crate::document::graph::Graph;
use crate::document::identity::Fingerprint;
use crate::document::limits::Room;
use crate::document::renames::Named;
use crate::document::{Block, BlockId, Notes, Position, Record, Scope, Script};
use crate::format::FORMAT;
use crate::format::expr::escape_braces;

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
/// Ids have seven digits, which leaves room for more blocks than a script may have.
const IDS: std::ops::Range<u64> = 1_000_000..10_000_000;

/// A `.c11r` file as it was, but as UTF-8 with plain line ends. It must parse; it need not check.
pub(crate) fn rewrite(text: &str) -> Result<String, Fault> {
    read::root(&xml::parse(text, Room::WHOLE)?)?;
    let body = xml::with_plain_line_ends(text.trim());
    Ok(format!("{DECLARATION}{body}\n"))
}

pub(crate) fn write(graph: &Graph) -> String {
    let script = &graph.script;
    let numbers = numbers(graph);
    let (mut blocks, mut links, mut metadata) = (Vec::new(), Vec::new(), Vec::new());
    write_notes(&script.notes, "", &mut metadata);
    for ((id, block), &number) in script.iter().zip(&numbers) {
        write_block(script, id, number, &mut blocks);
        let (mut input, mut output) = (block.shape.first_port(Side::Input), 0);
        for (field, cell) in block.fields() {
            if let Some(from) = cell.pulls() {
                let port = script[from.block].shape.output_port(from.cell);
                links.push(link((numbers[from.block.index()], port), (number, input)));
            }
            links.extend(
                cell.pushes().iter().map(|to| link((number, output), (numbers[to.index()], 0))),
            );
            input += usize::from(field.side() == Some(Side::Input));
            output += usize::from(field.side() == Some(Side::Output));
        }
        if let Some(notes) = &block.notes {
            write_notes(notes, &attribute("id", &number.to_string()), &mut metadata);
        }
    }
    metadata.extend_from_slice(&script.extras.metadata);

    let schema = script.extras.schema.as_deref().map(|it| attribute("schema", it));
    let format = script.needs_format_2().then(|| attribute("format", &FORMAT.to_string()));
    let own: String =
        [format, schema, Some(was(script, Named::File))].into_iter().flatten().collect();
    let mut file = format!("{DECLARATION}<c11r{own}>\n");
    file.extend(script.extras.sections.iter().map(|section| format!("    {section}\n")));
    let variables = (0..script.variables.len()).map(|index| variable(script, index)).collect();
    for (name, lines) in
        [("vars", variables), ("blocks", blocks), ("connections", links), ("metadata", metadata)]
    {
        if !lines.is_empty() {
            file += &format!("    <{name}>\n        {}\n    </{name}>\n", lines.join("\n        "));
        }
    }
    file + "</c11r>\n"
}

/// An id for each block. Ids come from names and content, not from positions, so inserting a node
/// leaves the other lines of the file as they were.
fn numbers(graph: &Graph) -> Vec<u64> {
    let blocks = &graph.script.blocks;
    let mut taken = HashSet::new();
    let wished = |block: &Block| block.name.as_deref().and_then(literal::decimal);
    let mut numbers: Vec<_> =
        blocks.iter().map(|it| wished(it).filter(|&it| taken.insert(it))).collect();
    let mut seeds = vec![Fingerprint::default(); blocks.len()];
    // The blocks of an expression come just before the node that uses it.
    let mut owner = Fingerprint::default();
    for (id, block) in graph.script.iter().rev() {
        let own = graph.identity(id);
        seeds[id.index()] =
            if matches!(block.kind(), Kind::Pure(_)) { owner.with(own) } else { own };
        if block.kind().is_node() {
            owner = own;
        }
    }
    let mut attempts = HashMap::new();
    for (number, seed) in numbers.iter_mut().zip(seeds) {
        while number.is_none() {
            let attempt = attempts.entry(seed).and_modify(|it| *it += 1).or_insert(0_u64);
            let drawn =
                IDS.start + seed.with_bytes(&attempt.to_le_bytes()).bits() % (IDS.end - IDS.start);
            *number = taken.insert(drawn).then_some(drawn);
        }
    }
    numbers.into_iter().flatten().collect()
}

fn attribute(name: &str, value: &str) -> String {
    format!(" {name}=\"{}\"", escape(value))
}

fn was(script: &Script, named: Named) -> String {
    match script.renames.of(named) {
        [only] if !only.text.trim_start().starts_with('[') => attribute("was", &only.text),
        _ => {
            script.renames.to_json(named).map(|names| attribute("was", &names)).unwrap_or_default()
        }
    }
}

fn variable(script: &Script, index: usize) -> String {
    let (variable, was) = (&script.variables[index], was(script, Named::Variable(index)));
    let code = TYPE_CODES.iter().position(|&ty| ty == variable.ty()).unwrap_or(0);
    let value = variable.first.as_ref().map(|it| literal::write(it, it.ty())).unwrap_or_default();
    let (name, value) = (attribute("name", &variable.name), attribute("value", &value));
    let scope = (variable.scope != Scope::Graph).then(|| attribute("scope", variable.scope.name()));
    let (constant, scope) = (variable.constant, scope.unwrap_or_default());
    format!("<item type=\"{code}\"{name}{value} isconst=\"{constant}\"{scope}{was}/>")
}

fn write_block(script: &Script, id: BlockId, number: u64, lines: &mut Vec<String>) {
    let block = &script[id];
    let name = match (block.kind(), block.name.as_deref()) {
        (Kind::Event, Some(name)) => attribute("name", name),
        (Kind::Event | Kind::Jump | Kind::Pure(_), _) => String::new(),
        (_, Some(name)) if name == number.to_string() => String::new(),
        // An empty name keeps the id, which is made up, from being taken for one that saves can trust.
        (_, name) => attribute("node", name.unwrap_or_default()),
    };
    let kind = attribute("type", block.shape.short_name());
    let open = format!(
        "<block id=\"{number}\"{kind}{name}{}",
        literals(block.head()) + &was(script, Named::Node(id))
    );
    match &block.shape.rows {
        Some(rows) if block.rows().len() > 0 => {
            lines.push(open + ">");
            lines.extend(block.rows().enumerate().map(|(index, row)| {
                format!(
                    "    <{}{}{}/>",
                    rows.singular,
                    literals(row),
                    was(script, Named::Option(id, index))
                )
            }));
            lines.push("</block>".to_owned());
        }
        _ => lines.push(open + "/>"),
    }
}

fn literals(record: Record<'_>) -> String {
    let literals = record.iter().filter_map(|(field, cell)| {
        let text = match field.role {
            Role::Text(_) => escape_braces(cell.word()?),
            Role::Output(_) => literal::write(cell.value()?, Type::String),
            _ => literal::write(cell.value()?, field.ty()),
        };
        Some(attribute(&field.name, &text))
    });
    literals.collect()
}

fn link((left, left_port): (u64, usize), (right, right_port): (u64, usize)) -> String {
    format!(
        r#"<link left_id="{left}" left_port="{left_port}" right_id="{right}" right_port="{right_port}"/>"#
    )
}

fn write_notes(notes: &Notes, id: &str, lines: &mut Vec<String>) {
    let position = |at: Position| attribute("pos", &at.spelled(";"));
    let content = |text: &str| {
        let space = if text.trim() == text { "" } else { r#" xml:space="preserve""# };
        format!("{space}>{}", escape(text))
    };
    lines.extend(notes.doc.iter().map(|doc| format!("<doc{id}{}</doc>", content(doc))));
    lines.extend(notes.position.map(|at| format!("<gui{id}{}/>", position(at))));
    lines.extend(notes.comments.iter().map(|comment| {
        let at = comment.position.map(position).unwrap_or_default();
        format!("<comment{id}{at}{}</comment>", content(&comment.text))
    }));
}
