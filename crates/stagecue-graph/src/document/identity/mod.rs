//! How a save names a node, and finds it again in a graph that has been edited.
//!
//! A node with an id is known by it. One without is known by its content, and among nodes of the
//! same content by its neighbours too. The number of a `.c11r` block counts as an id only while
//! nothing shows that the blocks have been numbered anew.

mod fingerprint;
mod given_ids;
mod reference;
mod source;
mod table;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use self::reference::Unnamed;
use self::table::Table;
use super::graph::Graph;
use super::problem::{Cause, Problem};
use super::{BlockId, Record};
use crate::catalog::{Kind, Pure};

pub(crate) use self::fingerprint::Fingerprint;
pub(crate) use self::given_ids::mark_in;
pub(crate) use self::reference::NodeRef;

/// How many options of a choice without an id a save notes.
const NOTED_OPTIONS: usize = 8;

/// What tells the blocks of a graph apart. Each part is worked out when it is first needed.
#[derive(Debug, Default)]
pub(crate) struct Identities {
    by_name: OnceCell<Table>,
    /// The same, but a number is no name.
    by_content: OnceCell<Table>,
    /// The same, but nothing is a name.
    anonymous: OnceCell<Table>,
    counted: OnceCell<BTreeSet<Arc<str>>>,
    marked: OnceCell<given_ids::Marked>,
    of_path: OnceCell<Fingerprint>,
    sources: OnceCell<source::Sources>,
}

/// A numbered block's content, and which it is of how many that have it.
pub(crate) type Likeness = (Fingerprint, usize, usize);

/// What the steps of a node are named after. It holds as long as the path and the node's name do.
pub(crate) fn step_name(path: &str, node: Fingerprint) -> Fingerprint {
    Fingerprint::default().with_text(path).with_word(node.bits())
}

impl Graph {
    #[inline]
    fn by_name(&self) -> &Table {
        self.identities.by_name.get_or_init(|| Table::new(self, |_| true))
    }

    fn by_content(&self) -> &Table {
        self.identities.by_content.get_or_init(|| Table::new(self, |block| !block.is_numbered()))
    }

    /// A hash of a block's name if it has one, and otherwise of its content.
    #[inline]
    pub(crate) fn identity(&self, block: BlockId) -> Fingerprint {
        self.by_name().of(block)
    }

    /// A quicker [`step_name`].
    #[inline]
    pub(crate) fn step_name(&self, node: BlockId) -> Fingerprint {
        let of_path =
            self.identities.of_path.get_or_init(|| Fingerprint::default().with_text(&self.path));
        of_path.with_word(self.identity(node).bits())
    }

    /// What stands in for the id of an option that has none.
    pub(crate) fn option_identity(&self, option: Record<'_>) -> Fingerprint {
        let all = self.by_name();
        all.cell(all.cell(Fingerprint::default(), option.get("text")), option.get("if"))
    }

    /// The key that each option of a choice has, or would have, without an id.
    pub(crate) fn made_up_keys(
        &self,
        choice: BlockId,
    ) -> impl Iterator<Item = (Fingerprint, usize)> {
        let mut twins = HashMap::default();
        self.script[choice].rows().map(move |row| {
            let content = self.option_identity(row);
            (content, *twins.entry(content).and_modify(|it| *it += 1).or_insert(0))
        })
    }

    /// The ids of the nodes that `visits` is asked about.
    pub(crate) fn counted_nodes(&self) -> impl Iterator<Item = &str> {
        let gather = || {
            let blocks = self.script.blocks.iter();
            let counts = blocks.filter(|it| matches!(it.kind(), Kind::Pure(Pure::Visits)));
            let nodes = counts.filter_map(|block| self.node(block.get("of").word()?));
            nodes.filter_map(|node| self.script[node].name.clone()).collect()
        };
        self.identities.counted.get_or_init(gather).iter().map(|id| &**id)
    }

    /// The nodes, in order.
    pub(crate) fn node_list(&self) -> &[BlockId] {
        &self.by_name().nodes
    }

    /// How many nodes come before this one.
    pub(crate) fn position(&self, node: BlockId) -> usize {
        self.node_list().partition_point(|&it| it < node)
    }

    pub(crate) fn refer_to(&self, node: BlockId) -> NodeRef {
        let (block, position) = (&self.script[node], || self.position(node));
        let (table, numbers) = match &block.name {
            Some(number) if block.is_numbered() => {
                let number_at = |at: Option<usize>| {
                    Some(self.script[*self.node_list().get(at?)?].name.as_deref()?.to_owned())
                };
                let neighbours = [position().checked_sub(1), Some(position() + 1)].map(number_at);
                (self.by_content(), Some((number.to_string(), neighbours)))
            }
            Some(name) => return NodeRef::Id(name.to_string()),
            None => (self.by_name(), None),
        };
        let (content, ordinal, count) = self.likeness_in(table, node);
        NodeRef::Unnamed(Box::new(Unnamed {
            about: self.summary(node, 40),
            content,
            twin: (ordinal, count),
            neighbours: table.neighbours(position()),
            numbers,
            options: Vec::from_iter(self.option_words(node).take(NOTED_OPTIONS)).join(" "),
        }))
    }

    /// What a node is known by in any numbering, and whether that is an id.
    pub(crate) fn landmark(&self, node: BlockId) -> (Fingerprint, bool) {
        let block = &self.script[node];
        match block.is_numbered() {
            true => (self.by_content().of(node), false),
            false => (self.identity(node), block.name.is_some()),
        }
    }

    pub(crate) fn likeness(&self, node: BlockId) -> Likeness {
        self.likeness_in(self.by_content(), node)
    }

    fn likeness_in(&self, table: &Table, node: BlockId) -> Likeness {
        let (content, position) = (table.of(node), self.position(node));
        let twins = table.twins(&self.script, content);
        (content, twins.partition_point(|it| it.1 < position), twins.len())
    }

    /// The numbered block that is like that, if there are as many of them as there were.
    pub(crate) fn find_like(&self, (content, ordinal, count): Likeness) -> Option<BlockId> {
        let twins = self.by_content().twins(&self.script, content);
        twins.get(ordinal).filter(|_| twins.len() == count).map(|it| self.node_list()[it.1])
    }

    /// Whether the content that the block of this number had is now only under other numbers.
    pub(crate) fn is_renumbered(&self, number: &str, content: Fingerprint) -> bool {
        let table = self.by_content();
        self.node_since(number).is_none_or(|node| table.of(node) != content)
            && !table.twins(&self.script, content).is_empty()
    }

    pub(crate) fn find(&self, saved: &NodeRef) -> Result<BlockId, Problem> {
        let path = || self.path.clone();
        match saved {
            NodeRef::Id(id) => self
                .node_since(id)
                .ok_or_else(|| Cause::NodeGone { node: id.clone(), path: path() }.into()),
            NodeRef::Unnamed(node) => {
                let found = match &node.numbers {
                    Some((number, neighbours)) => self.find_numbered(node, number, neighbours),
                    None => self
                        .find_marked(node, self.by_name().find(&self.script, node))
                        .or_else(|| self.find_named_since(node))
                        .or_else(|| self.find_edited_choice(node)),
                };
                found.ok_or_else(|| {
                    match &node.numbers {
                        Some((number, _)) => Cause::BlockGone {
                            number: number.clone(),
                            about: node.about.clone(),
                            path: path(),
                        },
                        None => Cause::NodeChanged { about: node.about.clone(), path: path() },
                    }
                    .into()
                })
            }
        }
    }

    fn find_numbered(
        &self,
        saved: &Unnamed,
        number: &str,
        neighbours: &[Option<String>; 2],
    ) -> Option<BlockId> {
        let (table, same_number) = (self.by_content(), self.node_since(number));
        let mut neighbours = neighbours.iter().zip(saved.neighbours);
        let is_renumbered = neighbours.any(|(number, content)| {
            number
                .as_deref()
                .zip(content)
                .is_some_and(|(number, it)| self.is_renumbered(number, it))
        });
        let by_number = same_number.filter(|_| !is_renumbered);
        let by_content = || {
            table
                .find(&self.script, saved)
                .or_else(|| self.find_edited_choice(saved).filter(|_| is_renumbered))
        };
        by_number.filter(|&node| table.of(node) == saved.content).or_else(by_content).or(by_number)
    }

    /// The only choice that stands beside the same node as before, and still has one of its options.
    fn find_edited_choice(&self, saved: &Unnamed) -> Option<BlockId> {
        let table = if saved.numbers.is_some() { self.by_content() } else { self.by_name() };
        if saved.options.is_empty() || !table.twins(&self.script, saved.content).is_empty() {
            return None;
        }
        let noted: Vec<_> = saved.options.split(' ').collect();
        let is_it = |&(position, &node): &(usize, &BlockId)| {
            let neighbours = table.neighbours(position).into_iter().zip(saved.neighbours);
            let is_choice = matches!(self.script[node].kind(), Kind::Choice);
            match neighbours.filter(|(is, was)| is == was).count() {
                _ if !is_choice || saved.neighbours.contains(&Some(table.of(node))) => false,
                0 => false,
                2 if noted.len() == 1 && self.script[node].rows().len() == 1 => true,
                _ => self.option_words(node).any(|word| noted.contains(&&*word)),
            }
        };
        let mut found = table.nodes.iter().enumerate().filter(is_it);
        found.next().filter(|_| found.next().is_none()).map(|(_, &node)| node)
    }

    fn option_words(&self, node: BlockId) -> impl Iterator<Item = String> {
        let block = &self.script[node];
        let options = matches!(block.kind(), Kind::Choice).then(|| block.rows());
        options
            .into_iter()
            .flatten()
            .map(|row| self.by_name().cell(Fingerprint::default(), row.get("text")).brief())
    }
}
