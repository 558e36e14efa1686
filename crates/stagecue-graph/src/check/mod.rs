//! The checker, which both formats share.

mod calls;
mod cells;
mod cycles;
mod reach;
mod rules;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

pub(crate) use calls::{Callee, check_call};
pub(crate) use reach::warn_unreachable;

use crate::catalog::{Catalog, Kind};
use crate::expr::is_identifier;
use crate::identity::Identities;
use crate::model::{BlockId, Cell, Content, Script, Variable};
use crate::report::{Fault, Faults, hint, quoted};
use crate::source::{self, Source, Span};
use crate::value::Type;
use crate::{Format, c11r, json};

/// A script with its names resolved and its types known. It may be played, converted or drawn
/// only if reading it reported no error.
#[derive(Debug)]
pub(crate) struct Graph {
    /// From the root of its files. Saves know the graph by this.
    pub path: String,
    pub source: Source,
    pub script: Script,
    pub start: BlockId,
    /// Every block, after the blocks that are linked into it.
    pub order: Vec<BlockId>,
    pub identities: OnceCell<Identities>,
    nodes: HashMap<Arc<str>, BlockId>,
    variables: HashMap<String, usize>,
    /// What each pure block gives.
    types: Vec<Type>,
}

/// A file that could not be read far enough to be checked.
pub(crate) struct Unreadable {
    pub source: Source,
    pub fault: Fault,
}

/// Decodes a file, which messages will call `name`.
pub(crate) fn decode(name: String, bytes: Result<Vec<u8>, String>) -> Result<Source, Unreadable> {
    let (text, message) = match bytes.map(source::decode) {
        Ok(Ok(text)) => return Ok(Source { name, text: c11r::declaration_first(text) }),
        Ok(Err(undecodable)) => (undecodable.before, undecodable.message),
        Err(message) => (String::new(), message),
    };
    let fault = Fault::error((text.len()..text.len()).into(), message);
    Err(Unreadable { source: Source { name, text }, fault })
}

impl Graph {
    /// Reads and checks one file, apart from what it asks of other files.
    pub(crate) fn read(
        path: String,
        source: Source,
        catalog: &Catalog,
        faults: &mut Faults,
    ) -> Result<Self, Unreadable> {
        let format = Format::of(&path, &source.text);
        let read = match format {
            _ if source.text.trim().is_empty() => {
                Err(Fault::error(Span::default(), "the file is empty"))
            }
            Format::Json => json::read(&source.text, catalog, faults),
            Format::C11r => c11r::read(&source.text, catalog, faults),
        };
        let script = match read {
            Ok(script) => script,
            Err(fault) => return Err(Unreadable { source, fault }),
        };
        let start = script.start().unwrap_or_else(|| {
            if format == Format::C11r {
                let fault =
                    Fault::error(Span::default(), "the script has no `Event` block to start at");
                faults.add(
                    fault.help(r#"add <block id="0" type="Event" name="start"/> and link it"#),
                );
            }
            BlockId::new(0)
        });
        let mut graph = Self {
            nodes: index_nodes(&script, start, faults),
            variables: index_variables(&script, format, faults),
            order: cycles::order(&script, faults),
            types: vec![Type::Any; script.blocks.len()],
            identities: OnceCell::new(),
            path,
            source,
            script,
            start,
        };
        for &id in &graph.order {
            let block = &graph.script[id];
            cells::check(&graph, block, faults);
            graph.types[id.index()] = rules::check(&graph, block, faults);
        }
        Ok(graph)
    }

    /// The node with exactly this id, as a save names it.
    pub(crate) fn node_exactly(&self, id: &str) -> Option<BlockId> {
        self.nodes.get(id).copied()
    }

    /// The node that a file or a caller means. `0007` also finds `7`, as ids in `.c11r` are decimal.
    pub(crate) fn node(&self, id: &str) -> Option<BlockId> {
        self.node_exactly(id).or_else(|| self.node_exactly(&id.parse::<u64>().ok()?.to_string()))
    }

    /// The node that a caller outside the story names, or else the start.
    pub(crate) fn entry(&self, id: Option<&str>) -> Result<BlockId, String> {
        let Some(id) = id else { return Ok(self.start) };
        self.node(id).ok_or_else(|| {
            format!(
                "{} has no node {}{}",
                quoted(&self.path),
                quoted(id),
                hint(id, self.node_ids())
            )
        })
    }

    pub(crate) fn node_ids(&self) -> impl Iterator<Item = &str> {
        self.nodes.keys().map(|id| &**id)
    }

    /// A variable, and its position among the script's.
    pub(crate) fn variable(&self, name: &str) -> Option<(usize, &Variable)> {
        self.variables.get(name).map(|&index| (index, &self.script.variables[index]))
    }

    pub(crate) fn variable_names(&self) -> impl Iterator<Item = &str> {
        self.script.variables.iter().map(|variable| variable.name.as_str())
    }

    /// The node that control reaches when it is pushed to `block`.
    pub(crate) fn through_jump(&self, block: BlockId) -> BlockId {
        let jump = Some(&self.script[block]).filter(|it| matches!(it.kind(), Kind::Jump));
        jump.and_then(|jump| self.node(jump.get("to").word()?)).unwrap_or(block)
    }

    /// The type of an input. It is `Any` if it is not known, or already at fault.
    fn type_of(&self, cell: &Cell) -> Type {
        match &cell.content {
            Content::Literal(value) => value.ty(),
            Content::Pull(output) => match &self.script[output.block] {
                pure if matches!(pure.kind(), Kind::Pure(_)) => self.types[output.block.index()],
                step => step.shape.field(output.cell).ty(),
            },
            _ => Type::Any,
        }
    }
}

fn index_nodes(script: &Script, start: BlockId, faults: &mut Faults) -> HashMap<Arc<str>, BlockId> {
    let mut nodes = HashMap::new();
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
            let fault = Fault::error(block.span, format!("duplicate node id {}", quoted(name)));
            faults.add(fault.help("give each node of a file its own id"));
        }
    }
    nodes
}

fn index_variables(script: &Script, format: Format, faults: &mut Faults) -> HashMap<String, usize> {
    let mut variables = HashMap::new();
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
            Entry::Occupied(_) => {
                faults.error(*span, format!("duplicate variable {}", quoted(name)))
            }
            Entry::Vacant(vacant) => drop(vacant.insert(index)),
        }
    }
    variables
}
