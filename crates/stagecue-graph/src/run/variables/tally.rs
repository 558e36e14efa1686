//! What has happened in one graph: its visit counts, its `once` marks and its draws.

use std::collections::{BTreeMap, BTreeSet};

use super::round::Round;
use crate::document::BlockId;

#[derive(Debug, Default)]
pub(crate) struct Tally {
    /// By block, as far as the last one that was visited.
    visits: Vec<u64>,
    /// The nodes with a count, so that a save need not look at the others.
    visited: Vec<BlockId>,
    /// Choices, each with the position of a `once` option that has been picked.
    pub spent: BTreeSet<(BlockId, usize)>,
    /// For each `random` with an `order` that has been entered.
    pub rounds: BTreeMap<BlockId, Round>,
}

impl Tally {
    pub(crate) fn visits(&self, node: BlockId) -> u64 {
        self.visits.get(node.index()).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn add_visits(&mut self, node: BlockId, more: u64) {
        if self.visits.len() <= node.index() {
            self.visits.resize(node.index() + 1, 0);
        }
        let count = &mut self.visits[node.index()];
        if *count == 0 && more > 0 {
            self.visited.push(node);
        }
        *count = count.saturating_add(more);
    }

    pub(super) fn visited(&self) -> impl Iterator<Item = (BlockId, u64)> {
        self.visited.iter().map(|&node| (node, self.visits(node)))
    }
}
