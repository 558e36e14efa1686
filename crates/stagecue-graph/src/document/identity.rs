//! How a save names a node, and finds it again in a graph that has been edited.
//!
//! A node with an id is known by it. One without is known by its content, and among nodes of the
//! same content by its neighbours too.

use std::cell::OnceCell;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::graph::Graph;
use crate::catalog::{Kind, Role};
use crate::document::problem::{Cause, Problem};
use crate::document::value::spelled;
use crate::document::{Block, BlockId, Cell, Content, Record, Script};

/// A 64-bit hash. Saves hold these, so the function and what is fed to it must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Fingerprint(u64);

impl Default for Fingerprint {
    fn default() -> Self {
        Self(0xCBF2_9CE4_8422_2325)
    }
}

impl Fingerprint {
    pub(crate) fn with_bytes(self, bytes: &[u8]) -> Self {
        let (words, rest) = bytes.as_chunks();
        // The leading one tells how many bytes are left, which keeps neighbouring parts apart.
        let last = rest.iter().fold(1, |word, byte| word << 8 | u64::from(*byte));
        words
            .iter()
            .map(|word| u64::from_le_bytes(*word))
            .fold(self, Self::with_word)
            .with_word(last)
    }

    /// The two halves of a wide product, folded together.
    #[inline]
    pub(crate) fn with_word(self, word: u64) -> Self {
        let product = u128::from(self.0 ^ word) * 0x9E37_79B9_7F4A_7C15;
        Self((product >> 64) as u64 ^ product as u64)
    }

    pub(crate) fn with(self, other: Self) -> Self {
        self.with_word(0).with_word(other.0)
    }

    fn with_text(self, text: &str) -> Self {
        self.with_bytes(text.as_bytes())
    }

    pub(crate) fn bits(self) -> u64 {
        self.0
    }
}

// As hex, since many JSON tools round large numbers.
impl From<Fingerprint> for String {
    fn from(fingerprint: Fingerprint) -> Self {
        format!("{:016x}", fingerprint.0)
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = std::num::ParseIntError;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&hex, 16).map(Self)
    }
}

/// A node as a save refers to it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
pub(crate) enum NodeRef {
    Id(String),
    Unnamed(Box<Unnamed>),
}

/// By hand, as the derived one copies its input and words an error for each variant that it tries.
impl<'de> Deserialize<'de> for NodeRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(IdOrDescription)
    }
}

struct IdOrDescription;

impl<'de> Visitor<'de> for IdOrDescription {
    type Value = NodeRef;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a node's id or description")
    }

    fn visit_str<E: de::Error>(self, id: &str) -> Result<NodeRef, E> {
        Ok(NodeRef::Id(id.to_owned()))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<NodeRef, A::Error> {
        Box::deserialize(MapAccessDeserializer::new(fields)).map(NodeRef::Unnamed)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Unnamed {
    /// Enough of the node for a message to point at it.
    about: String,
    content: Fingerprint,
    /// Which it is of how many with that content.
    twin: (usize, usize),
    neighbours: [Option<Fingerprint>; 2],
}

/// What tells the blocks of a graph apart.
#[derive(Debug)]
pub(crate) struct Identities {
    /// For each block, a hash of its name if it has one, and otherwise of its content.
    of_block: Vec<Fingerprint>,
    of_path: Fingerprint,
    nodes: Vec<BlockId>,
    /// The positions in `nodes` of those without a name, by content. Only saves need them.
    unnamed: OnceCell<Vec<(Fingerprint, usize)>>,
}

impl Identities {
    fn new(graph: &Graph) -> Self {
        let script = &graph.script;
        let of_block = vec![Fingerprint::default(); script.blocks.len()];
        let nodes = script.nodes().map(|(id, _)| id).collect();
        let of_path = Fingerprint::default().with_text(&graph.path);
        let mut all = Self { of_block, of_path, nodes, unnamed: OnceCell::new() };
        for &id in &graph.order {
            all.of_block[id.index()] = all.block(&script[id]);
        }
        all
    }

    /// The nodes without a name that have this content.
    fn twins(&self, script: &Script, content: Fingerprint) -> &[(Fingerprint, usize)] {
        let unnamed = self.unnamed.get_or_init(|| {
            let nodes = self.nodes.iter().enumerate().filter(|(_, id)| script[**id].name.is_none());
            let mut unnamed: Vec<_> =
                nodes.map(|(at, id)| (self.of_block[id.index()], at)).collect();
            unnamed.sort_unstable();
            unnamed
        });
        let from = &unnamed[unnamed.partition_point(|it| it.0 < content)..];
        &from[..from.partition_point(|it| it.0 == content)]
    }

    fn block(&self, block: &Block) -> Fingerprint {
        if let Some(name) = &block.name {
            return Fingerprint::default().with_text(name);
        }
        let mut rows: Vec<_> = block.rows().map(|row| self.record(row)).collect();
        if matches!(block.kind(), Kind::Choice) {
            rows.sort_unstable();
        }
        rows.into_iter()
            .fold(self.record(block.head()).with_text(&block.shape.name), Fingerprint::with)
    }

    /// Where exits lead is no part of the content: inserting a node changes that.
    fn record(&self, record: Record<'_>) -> Fingerprint {
        let content =
            record.iter().filter(|(field, cell)| field.role != Role::Exit && !cell.is_empty());
        content.fold(Fingerprint::default(), |hash, (field, cell)| {
            self.cell(hash.with_text(&field.name), cell)
        })
    }

    fn cell(&self, hash: Fingerprint, cell: &Cell) -> Fingerprint {
        match &cell.content {
            Content::Literal(value) => match value.as_str() {
                Some(text) => hash.with_text("'").with_text(text),
                None => hash.with_text(&spelled(value)),
            },
            Content::Pull(output) => hash.with(self.of_block[output.block.index()]),
            _ => hash,
        }
    }

    fn neighbours(&self, position: usize) -> [Option<Fingerprint>; 2] {
        [position.checked_sub(1), Some(position + 1)]
            .map(|at| Some(self.of_block[self.nodes.get(at?)?.index()]))
    }

    /// Gives up rather than guess between twins.
    fn find(&self, script: &Script, saved: &Unnamed) -> Option<BlockId> {
        let twins = self.twins(script, saved.content);
        let matching = |&&(_, position): &&(Fingerprint, usize)| {
            self.neighbours(position).iter().zip(&saved.neighbours).filter(|(a, b)| a == b).count()
        };
        let (ordinal, count) = saved.twin;
        // In a row of twins, nothing shows which one was added or taken away.
        if count != twins.len() && saved.neighbours.contains(&Some(saved.content)) {
            return None;
        }
        let in_place = twins.get(ordinal).filter(|_| count == twins.len());
        let only = |least| {
            let mut found = twins.iter().filter(|it| matching(it) >= least);
            found.next().filter(|_| found.next().is_none())
        };
        let (_, position) = (in_place.filter(|it| count == 1 || matching(it) == 2))
            .or_else(|| only(2))
            .or_else(|| in_place.filter(|&it| Some(it) == only(1)))
            .or_else(|| only(1).filter(|_| count == 1))?;
        Some(self.nodes[*position])
    }
}

impl Graph {
    #[inline]
    fn identities(&self) -> &Identities {
        self.identities.get_or_init(|| Identities::new(self))
    }

    #[inline]
    pub(crate) fn identity(&self, block: BlockId) -> Fingerprint {
        self.identities().of_block[block.index()]
    }

    #[inline]
    pub(crate) fn identity_in_story(&self, block: BlockId) -> Fingerprint {
        self.identities().of_path.with_word(self.identity(block).0)
    }

    /// What stands in for the id of an option that has none.
    pub(crate) fn option_identity(&self, option: Record<'_>) -> Fingerprint {
        let all = self.identities();
        all.cell(all.cell(Fingerprint::default(), option.get("text")), option.get("if"))
    }

    /// The nodes, in order.
    pub(crate) fn node_list(&self) -> &[BlockId] {
        &self.identities().nodes
    }

    /// How many nodes come before this one.
    pub(crate) fn position(&self, node: BlockId) -> usize {
        self.node_list().partition_point(|&it| it < node)
    }

    pub(crate) fn refer_to(&self, node: BlockId) -> NodeRef {
        let block = &self.script[node];
        if let Some(name) = &block.name {
            return NodeRef::Id(name.to_string());
        }
        let all = self.identities();
        let content = self.identity(node);
        let position = self.position(node);
        let twins = all.twins(&self.script, content);
        let twin = (twins.partition_point(|it| it.1 < position), twins.len());
        let about = self.summary(node, 40);
        NodeRef::Unnamed(Box::new(Unnamed {
            about,
            content,
            twin,
            neighbours: all.neighbours(position),
        }))
    }

    pub(crate) fn find(&self, saved: &NodeRef) -> Result<BlockId, Problem> {
        let path = || self.path.clone();
        match saved {
            NodeRef::Id(id) => self
                .node_exactly(id)
                .ok_or_else(|| Cause::NodeGone { node: id.clone(), path: path() }.into()),
            NodeRef::Unnamed(node) => self.identities().find(&self.script, node).ok_or_else(|| {
                Cause::NodeChanged { about: node.about.clone(), path: path() }.into()
            }),
        }
    }
}
