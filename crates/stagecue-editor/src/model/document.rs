//! A graph file that is on the canvas: its sheet, its cards, and what is selected.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use emath::{Pos2, Vec2};
use stagecue_graph::Format;

use super::board::layout::{self, Memory};
use super::board::{Board, Card, CardKey, NodeKey, Ruler, graph};
use super::files::buffer::{Buffer, Revision};
use super::graph::Graph;
use super::graph::edit::Edit;
use super::graph::kinds::Kinds;
use super::graph::sheet::{Port, Sheet, Slot};

/// A graph as of the last time that its text could be read.
#[derive(Debug)]
pub struct Document {
    path: Arc<str>,
    pub(super) graph: Graph,
    revision: Revision,
    keys: Vec<NodeKey>,
    keys_made: u64,
    board: Arc<Board>,
    memory: Memory,
    /// A field that stays on its card though it is empty, as it is being typed in.
    pinned: Option<(NodeKey, Slot)>,
    is_board_stale: bool,
    /// The cards that are selected.
    pub selection: HashSet<CardKey>,
    /// The line that was last touched, in a run that is selected.
    line: Option<NodeKey>,
}

impl Document {
    pub(super) fn read(
        path: &Arc<str>,
        buffer: &Buffer,
        format: Format,
        kinds: &Arc<Kinds>,
    ) -> Option<Self> {
        let graph = Graph::read(buffer.text().clone(), format, kinds.clone()).ok()?;
        let keys_made = graph.sheet().nodes.len() as u64;
        let (board, memory, pinned, selection, line) = Default::default();
        let (path, revision, keys) =
            (path.clone(), buffer.revision(), (0..keys_made).map(NodeKey).collect());
        Some(Self {
            path,
            graph,
            revision,
            keys,
            keys_made,
            board,
            memory,
            pinned,
            is_board_stale: true,
            selection,
            line,
        })
    }

    /// Its nodes, wires, variables and comments.
    pub fn sheet(&self) -> &Sheet {
        self.graph.sheet()
    }

    /// Its cards, as of the editor's last [`arrange`](super::Editor::arrange).
    pub fn board(&self) -> &Arc<Board> {
        &self.board
    }

    pub(super) fn is_current(&self, buffer: &Buffer) -> bool {
        self.revision == buffer.revision()
    }

    /// What a node can be found by after an edit.
    pub fn key(&self, node: usize) -> NodeKey {
        self.keys[node]
    }

    /// Where that node now is in the sheet.
    pub fn node(&self, key: NodeKey) -> Option<usize> {
        self.keys.iter().position(|it| *it == key)
    }

    /// Takes up the graph that `buffer` now holds, and gives the nodes that are new.
    pub(super) fn replace(&mut self, graph: Graph, buffer: &Buffer) -> Vec<usize> {
        let old = || self.graph.sheet().nodes.iter().zip(self.keys.iter().copied());
        let by_name = HashMap::<_, _>::from_iter(
            old().filter_map(|(node, key)| Some((node.name.as_deref()?, key))),
        );
        let by_offset = old()
            .filter_map(|(node, key)| Some((buffer.follow(node.range.start, self.revision)?, key)));
        let (by_offset, mut taken) = (HashMap::<_, _>::from_iter(by_offset), HashSet::new());
        let nodes = &graph.sheet().nodes;
        let named = nodes
            .iter()
            .map(|it| by_name.get(it.name.as_deref()?).copied().filter(|&key| taken.insert(key)));
        let (named, mut new) = (Vec::from_iter(named), Vec::new());
        let keys = nodes.iter().zip(named).enumerate().map(|(index, (node, named))| {
            let moved =
                || by_offset.get(&node.range.start).copied().filter(|&key| taken.insert(key));
            named.or_else(moved).unwrap_or_else(|| {
                new.extend((!node.is_stop).then_some(index));
                self.keys_made += 1;
                NodeKey(self.keys_made)
            })
        });
        self.keys = keys.collect();
        if graph.sheet().comments.len() != self.sheet().comments.len() {
            self.selection.retain(|key| !matches!(key, CardKey::Comment(_)));
        }
        (self.graph, self.revision, self.is_board_stale) = (graph, buffer.revision(), true);
        new
    }

    /// Tells whether the cards have changed.
    pub(super) fn arrange(&mut self, ruler: &mut dyn Ruler) -> bool {
        if !std::mem::take(&mut self.is_board_stale) {
            return false;
        }
        let mut board = self.cards(ruler);
        layout::arrange(&mut board, &mut self.memory);
        // A line that was selected may have joined a run.
        let selected = |card: &&Card| {
            let mut keys =
                card.nodes.iter().map(|&node| CardKey::Node(self.keys[node])).chain([card.key]);
            keys.any(|key| self.selection.contains(&key))
        };
        self.selection = board.cards.iter().filter(selected).map(|card| card.key).collect();
        self.board = board.into();
        true
    }

    fn cards(&self, ruler: &mut dyn Ruler) -> Board {
        let pinned = self.pinned.and_then(|(key, slot)| Some(Port::at(self.node(key)?, slot)));
        graph::board(&self.path, self.sheet(), &self.keys, pinned, ruler)
    }

    pub(crate) fn pin(&mut self, field: Option<(NodeKey, Slot)>) {
        self.is_board_stale |= std::mem::replace(&mut self.pinned, field) != field;
    }

    /// Selects the cards of these nodes, and no others.
    pub fn select(&mut self, nodes: &[usize]) {
        let card = |&node: &usize| match self.board.card_of(node).filter(|_| !self.is_board_stale) {
            Some(card) => card.key,
            None => CardKey::Node(self.keys[node]),
        };
        self.selection = nodes.iter().map(card).collect();
        self.line = nodes.first().map(|&node| self.keys[node]);
    }

    /// The cards that are selected.
    pub fn selected(&self) -> impl Iterator<Item = &Card> {
        let cards = if self.is_board_stale || self.selection.is_empty() {
            &[]
        } else {
            &self.board.cards[..]
        };
        cards.iter().filter(|card| self.selection.contains(&card.key))
    }

    /// The node that the writer is looking at, if one card is selected.
    pub fn subject(&self) -> Option<usize> {
        let card = self.selected().next().filter(|_| self.selection.len() == 1)?;
        let line = card.nodes.iter().find(|&&node| Some(self.keys[node]) == self.line);
        line.or(card.nodes.first()).copied()
    }

    /// The edit that takes away what is selected.
    pub fn removal(&self) -> Edit {
        let comment =
            |card: &Card| if let CardKey::Comment(index) = card.key { Some(index) } else { None };
        let nodes = self.selected().flat_map(|card| card.nodes.iter().copied()).collect();
        Edit::Remove { nodes, comments: self.selected().filter_map(comment).collect() }
    }

    /// The edit that moves what is selected.
    pub fn shift(&self, by: Vec2) -> Edit {
        placing(self.selected().map(|card| (card, card.rect.min + by)))
    }

    /// The edit that lays all nodes out anew.
    pub fn tidying(&self, ruler: &mut dyn Ruler) -> Edit {
        let mut board = self.cards(ruler);
        layout::tidy(&mut board);
        placing(
            board
                .cards
                .iter()
                .filter(|card| !card.nodes.is_empty())
                .map(|card| (card, card.rect.min)),
        )
    }

    /// The selected nodes as text for the clipboard.
    pub fn copy(&self) -> Option<String> {
        let nodes = Vec::from_iter(self.selected().flat_map(|card| card.nodes.iter().copied()));
        let places = Vec::from_iter(
            self.selected().filter_map(|card| Some((*card.nodes.first()?, card.rect.min))),
        );
        self.graph.copy(&nodes, &places).ok().filter(|_| !nodes.is_empty())
    }
}

fn placing<'a>(cards: impl Iterator<Item = (&'a Card, Pos2)>) -> Edit {
    let (mut nodes, mut comments) = (Vec::new(), Vec::new());
    for (card, at) in cards {
        match card.key {
            CardKey::Comment(index) => comments.push((index, at)),
            _ => nodes.extend(card.nodes.first().map(|&node| (node, at))),
        }
    }
    Edit::Move { nodes, comments }
}
