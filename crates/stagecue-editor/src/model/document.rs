//! A graph file that is on the canvas: its sheet, its cards, and what is selected.

use std::sync::Arc;

use emath::{Pos2, Vec2};
use foldhash::{HashMap, HashSet};
use stagecue_graph::Format;

use super::board::layout::{self, Memory};
use super::board::{Board, Card, CardKey, NodeKey, Ruler, graph};
use super::files::buffer::{Buffer, Revision};
use super::graph::Graph;
use super::graph::edit::Edit;
use super::graph::ids::hash;
use super::graph::kinds::Kinds;
use super::graph::sheet::{Port, Sheet, Slot};

/// A graph as of the last time that its text could be read.
#[derive(Debug)]
pub(crate) struct Document {
    path: Arc<str>,
    pub(super) graph: Graph,
    revision: Revision,
    /// One of each for each node, as of that revision.
    landmarks: Vec<Landmark>,
    keys: Vec<NodeKey>,
    keys_made: u64,
    board: Board,
    memory: Memory,
    /// A field that stays on its card though it is empty, as it is being typed in.
    pinned: Option<(NodeKey, Slot)>,
    is_board_stale: bool,
    /// The cards that are selected.
    pub selection: HashSet<CardKey>,
    /// The line that was last touched, in a run that is selected.
    line: Option<NodeKey>,
}

/// What a node is found again by.
#[derive(Debug)]
struct Landmark {
    /// The hash of its id.
    id: Option<u64>,
    offset: usize,
}

impl Document {
    pub(crate) fn read(
        path: &Arc<str>,
        buffer: &Buffer,
        format: Format,
        kinds: &Arc<Kinds>,
    ) -> Option<Self> {
        let graph = Graph::read(buffer.text().clone(), format, kinds.clone()).ok()?;
        let (landmarks, keys, keys_made, board, memory, pinned, selection, line) =
            Default::default();
        let (path, revision, is_board_stale) = (path.clone(), buffer.revision(), true);
        let mut document = Self {
            path,
            graph,
            revision,
            landmarks,
            keys,
            keys_made,
            board,
            memory,
            pinned,
            is_board_stale,
            selection,
            line,
        };
        document.catch_up(buffer);
        Some(document)
    }

    /// Its nodes, wires, variables and comments.
    pub(crate) fn sheet(&self) -> &Sheet {
        self.graph.sheet()
    }

    /// Its cards, as of the editor's last [`arrange`](super::Editor::arrange).
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    pub(super) fn is_current(&self, buffer: &Buffer) -> bool {
        self.revision == buffer.revision()
    }

    /// What a node can be found by after an edit.
    pub(crate) fn key(&self, node: usize) -> NodeKey {
        self.keys[node]
    }

    /// Where that node now is in the sheet.
    pub(crate) fn node(&self, key: NodeKey) -> Option<usize> {
        self.keys.iter().position(|it| *it == key)
    }

    /// Finds each node again, now that the graph is what `buffer` holds. It gives those that are new.
    pub(super) fn catch_up(&mut self, buffer: &Buffer) -> Vec<usize> {
        let nodes = &self.graph.sheet().nodes;
        let landmarks =
            Vec::from_iter(nodes.iter().map(|node| Landmark {
                id: node.name.as_ref().map(hash),
                offset: node.range.start,
            }));
        let old = || self.landmarks.iter().zip(self.keys.iter().copied());
        let mut by_id = HashMap::from_iter(old().filter_map(|(it, key)| Some((it.id?, key))));
        let named = Vec::from_iter(landmarks.iter().map(|it| by_id.remove(&it.id?)));
        let taken = HashSet::from_iter(named.iter().flatten().copied());
        let by_offset = old().filter(|(_, key)| !taken.contains(key));
        let by_offset = HashMap::from_iter(
            by_offset.filter_map(|(it, key)| Some((buffer.follow(it.offset, self.revision)?, key))),
        );
        let mut new = Vec::new();
        let keys = nodes.iter().zip(named).enumerate().map(|(index, (node, named))| {
            named.or_else(|| by_offset.get(&node.range.start).copied()).unwrap_or_else(|| {
                new.extend((!node.is_stop).then_some(index));
                self.keys_made += 1;
                NodeKey(self.keys_made)
            })
        });
        (self.keys, self.landmarks) = (keys.collect(), landmarks);
        (self.revision, self.is_board_stale) = (buffer.revision(), true);
        new
    }

    pub(crate) fn arrange(&mut self, ruler: &mut dyn Ruler) {
        if !std::mem::take(&mut self.is_board_stale) {
            return;
        }
        let earlier = std::mem::take(&mut self.board).cards;
        let comments = earlier.iter().filter(|card| card.nodes.is_empty()).count();
        if comments != self.sheet().comments.len() {
            self.selection.retain(|key| !matches!(key, CardKey::Comment(_)));
        }
        let mut board = self.cards(earlier, ruler);
        layout::arrange(&mut board, &mut self.memory);
        // A line that was selected may have joined a run.
        let selected = |card: &&Card| {
            let mut keys =
                card.nodes.iter().map(|&node| CardKey::Node(self.keys[node])).chain([card.key]);
            keys.any(|key| self.selection.contains(&key))
        };
        self.selection = board.cards.iter().filter(selected).map(|card| card.key).collect();
        self.board = board;
    }

    fn cards(&self, earlier: Vec<Card>, ruler: &mut dyn Ruler) -> Board {
        let pinned = self.pinned.and_then(|(key, slot)| Some(Port::at(self.node(key)?, slot)));
        graph::board(&self.path, self.sheet(), &self.keys, pinned, earlier, ruler)
    }

    pub(crate) fn pin(&mut self, field: Option<(NodeKey, Slot)>) {
        self.is_board_stale |= std::mem::replace(&mut self.pinned, field) != field;
    }

    /// Selects the cards of these nodes, and no others.
    pub(crate) fn select(&mut self, nodes: &[usize]) {
        let card = |&node: &usize| match self.board.card_of(node).filter(|_| !self.is_board_stale) {
            Some(card) => card.key,
            None => CardKey::Node(self.keys[node]),
        };
        self.selection = nodes.iter().map(card).collect();
        self.line = nodes.first().map(|&node| self.keys[node]);
    }

    /// The cards that are selected.
    pub(crate) fn selected(&self) -> impl Iterator<Item = &Card> {
        let cards = if self.is_board_stale || self.selection.is_empty() {
            &[]
        } else {
            &self.board.cards[..]
        };
        cards.iter().filter(|card| self.selection.contains(&card.key))
    }

    /// The node that the writer is looking at, if one card is selected.
    pub(crate) fn subject(&self) -> Option<usize> {
        let card = self.selected().next().filter(|_| self.selection.len() == 1)?;
        let line = card.nodes.iter().find(|&&node| Some(self.keys[node]) == self.line);
        line.or(card.nodes.first()).copied()
    }

    /// The nodes on those.
    pub(crate) fn selected_nodes(&self) -> Vec<usize> {
        self.selected().flat_map(|card| card.nodes.iter().copied()).collect()
    }

    /// The edit that takes away what is selected.
    pub(crate) fn removal(&self) -> Edit {
        let comment =
            |card: &Card| if let CardKey::Comment(index) = card.key { Some(index) } else { None };
        Edit::Remove {
            nodes: self.selected_nodes(),
            comments: self.selected().filter_map(comment).collect(),
        }
    }

    /// The edit that moves what is selected.
    pub(crate) fn shift(&self, by: Vec2) -> Edit {
        placing(self.selected().map(|card| (card, card.rect.min + by)))
    }

    /// The edit that lays all nodes out anew.
    pub(crate) fn tidying(&self, ruler: &mut dyn Ruler) -> Edit {
        let mut board = self.cards(Vec::new(), ruler);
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
    pub(crate) fn copy(&self) -> Option<String> {
        let nodes = self.selected_nodes();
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
