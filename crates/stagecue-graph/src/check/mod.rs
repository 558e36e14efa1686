//! The checker, which both formats share.

pub(crate) mod assignments;
mod calls;

mod cells;
mod cycles;
mod doubts;
pub(crate) mod loader;
mod reach;
mod renames;
mod rules;

use std::collections::hash_map::Entry;
use std::sync::Arc;

use foldhash::HashMap;
use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault, Faults, Source, Span, Type};

use crate::catalog::Kind;
use crate::document::graph::Graph;
use crate::document::identifier::is_identifier;
use crate::document::{BlockId, Script, Variable};
use crate::format::Format;

pub(crate) use calls::{Callee, check_call};
pub(crate) use reach::warn_unreachable;

/// Checks one file, apart from what it asks of other files.
pub(crate) fn check(source: Source, script: Script, faults: &mut Faults) -> Graph {
    let path = source.path().to_owned();
    let format = Format::of(&path, source.text());
    let start = script.start().unwrap_or_else(|| {
        if format == Format::C11r {
            let fault =
                Fault::error(Span::default(), "the script has no `Event` block to start at")
                    .code(Code::MISSING);
            faults.add(fault.help(r#"add <block id="0" type="Event" name="start"/> and link it"#));
        }
        BlockId::new(0)
    });
    let mut graph = Graph {
        nodes: index_nodes(&script, start, faults),
        variables: index_variables(&script, format, faults),
        order: cycles::order(&script, faults),
        types: vec![Type::Any; script.blocks.len()],
        identities: Default::default(),
        former_nodes: HashMap::default(),
        former_variables: HashMap::default(),
        path,
        source,
        script,
        start,
    };
    renames::index(&mut graph, faults);
    for &id in &graph.order {
        let block = &graph.script[id];
        cells::check(&graph, block, faults);
        graph.types[id.index()] = rules::check(&graph, block, faults);
    }
    graph
}

fn index_nodes(script: &Script, start: BlockId, faults: &mut Faults) -> HashMap<Arc<str>, BlockId> {
    let mut nodes = HashMap::default();
    for (id, block) in script.nodes() {
        let Some(name) = &block.name else {
            if matches!(block.kind(), Kind::Event) && id != start && block.number.is_some() {
                faults.error(
                    block.span,
                    format!("{} needs a `name` to be started by", block.label()),
                );
            }
            continue;
        };
        if *nodes.entry(name.clone()).or_insert(id) != id {
            let fault = Fault::error(block.span, format!("duplicate node id {}", quoted(name)))
                .code(Code::DUPLICATE);
            faults.add(fault.help("give each node of a file its own id"));
        }
    }
    nodes
}

fn index_variables(script: &Script, format: Format, faults: &mut Faults) -> HashMap<String, usize> {
    let mut variables = HashMap::default();
    for (index, Variable { name, span, .. }) in script.variables.iter().enumerate() {
        if !is_identifier(name) {
            let fault =
                Fault::error(*span, format!("a variable cannot be called {}", quoted(name)));
            faults.add(
                fault.help("use letters, digits and `_`, start with a letter, and avoid keywords"),
            );
        }
        match variables.entry(name.clone()) {
            // JSON has reported this already, as a duplicate key.
            Entry::Occupied(_) if format == Format::Json => {}
            Entry::Occupied(_) => faults.add(
                Fault::error(*span, format!("duplicate variable {}", quoted(name)))
                    .code(Code::DUPLICATE),
            ),
            Entry::Vacant(vacant) => drop(vacant.insert(index)),
        }
    }
    variables
}
