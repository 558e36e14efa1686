//! The order in which moves are tried until nothing new comes of them.
//!
//! Each move is tried on all that the moves before it have just added. One round of a hub then gives
//! every subset of its topics, and no set ever has to count how many were picked.

use std::collections::{BTreeSet, VecDeque};

/// For each node, the rank of its circle: the nodes that lead to each other. An edge never leads to a
/// lower rank.
pub(super) fn ranks(nodes: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let (mut onward, mut back) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
    for (from, to) in edges {
        onward[from].push(to);
        back[to].push(from);
    }
    let (mut finished, mut is_seen) = (Vec::new(), vec![false; nodes]);
    for root in 0..nodes {
        let mut path =
            Vec::from_iter((!std::mem::replace(&mut is_seen[root], true)).then_some(root));
        while let Some(&node) = path.last() {
            match onward[node].pop() {
                Some(to) => path.extend((!std::mem::replace(&mut is_seen[to], true)).then_some(to)),
                None => finished.extend(path.pop()),
            }
        }
    }
    let mut ranks = vec![usize::MAX; nodes];
    for (rank, root) in finished.into_iter().rev().enumerate() {
        let mut unranked = vec![root];
        while let Some(node) = unranked.pop() {
            if ranks[node] == usize::MAX {
                ranks[node] = rank;
                unranked.append(&mut back[node]);
            }
        }
    }
    ranks
}

struct Node {
    rank: usize,
    /// The edges from it, the next to be tried first.
    edges: VecDeque<usize>,
    /// How many of them have not been tried since it last grew.
    untried: usize,
}

/// Finishes each circle before those that it leads to, and in a circle the small stops before a hub.
pub(super) struct Schedule {
    nodes: Vec<Node>,
    /// By rank, by size, and then by how long they have waited.
    waiting: BTreeSet<(usize, u32, usize, usize)>,
    clock: usize,
}

impl Schedule {
    /// Each edge has a number of the caller's, its start and its end.
    pub(super) fn new(
        nodes: usize,
        edges: impl Iterator<Item = (usize, usize, usize)> + Clone,
    ) -> Self {
        let ranks = ranks(nodes, edges.clone().map(|(_, from, to)| (from, to)));
        let node = |rank| Node { rank, edges: VecDeque::new(), untried: 0 };
        let mut nodes = Vec::from_iter(ranks.iter().copied().map(node));
        for (id, from, _) in edges {
            nodes[from].edges.push_back(id);
        }
        Self { nodes, waiting: BTreeSet::new(), clock: 0 }
    }

    pub(super) fn note_growth(&mut self, at: usize) {
        let Node { rank, edges, untried } = &mut self.nodes[at];
        if std::mem::replace(untried, edges.len()) == 0 && !edges.is_empty() {
            self.clock += 1;
            self.waiting.insert((*rank, edges.len().ilog2(), self.clock, at));
        }
    }

    pub(super) fn next_edge(&mut self) -> Option<usize> {
        let node = &mut self.nodes[self.waiting.first()?.3];
        node.untried -= 1;
        if node.untried == 0 {
            self.waiting.pop_first();
        }
        node.edges.rotate_left(1);
        node.edges.back().copied()
    }
}
