//! A checked script: finding its nodes and variables, and naming them for saves and for people.

use std::sync::Arc;

use foldhash::HashMap;
use stagecue_story::wording::quoted;
use stagecue_story::{Source, Type};

use super::identity::Identities;
use crate::catalog::Kind;
use crate::document::problem::Problem;
use crate::document::{BlockId, Cell, Content, Script, Variable};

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
    pub identities: Identities,
    pub nodes: HashMap<Arc<str>, BlockId>,
    pub variables: HashMap<String, usize>,
    /// What each earlier name in a `was` now stands for.
    pub former_nodes: HashMap<String, BlockId>,
    pub former_variables: HashMap<String, usize>,
    /// What each pure block gives.
    pub types: Vec<Type>,
}

impl Graph {
    /// The node that has, or had, exactly this id.
    pub(crate) fn node_since(&self, id: &str) -> Option<BlockId> {
        self.nodes.get(id).or_else(|| self.former_nodes.get(id)).copied()
    }

    /// The node that a file or a caller means. `0007` also finds `7`, as ids in `.c11r` are decimal.
    pub(crate) fn node(&self, id: &str) -> Option<BlockId> {
        let by_number = || self.nodes.get(&*id.parse::<u64>().ok()?.to_string());
        self.nodes.get(id).or_else(by_number).copied()
    }

    /// The node that a caller outside the story names, or else the start.
    pub(crate) fn entry(&self, id: Option<&str>) -> Result<BlockId, Problem> {
        let Some(id) = id else { return Ok(self.start) };
        self.node(id)
            .or_else(|| self.node_since(id))
            .ok_or_else(|| Problem::unknown(quoted(&self.path), "node", id, self.node_ids()))
    }

    pub(crate) fn node_ids(&self) -> impl Iterator<Item = &str> {
        self.nodes.keys().map(|id| &**id)
    }

    /// A variable, and its position among the script's.
    pub(crate) fn variable(&self, name: &str) -> Option<(usize, &Variable)> {
        self.variables.get(name).map(|&index| (index, &self.script.variables[index]))
    }

    /// The position of the variable that has, or had, this name.
    pub(crate) fn variable_since(&self, name: &str) -> Option<usize> {
        self.variables.get(name).or_else(|| self.former_variables.get(name)).copied()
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
    pub(crate) fn type_of(&self, cell: &Cell) -> Type {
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
