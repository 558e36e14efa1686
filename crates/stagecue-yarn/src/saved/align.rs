//! Which statement of a node as it now is stands for which in a save's sketch of it.
//!
//! The strongest evidence is used first, and whatever two readings fit equally is left unmatched.

use std::collections::HashMap;
use std::ops::Range;

use super::sketch::{Key, Kind, Mark, Rarity, sole_owners};

/// One of the two versions.
struct Side<'a> {
    marks: &'a [Mark],
    parents: Vec<Option<usize>>,
    partners: Vec<Option<usize>>,
}

impl<'a> Side<'a> {
    fn new(marks: &'a [Mark]) -> Self {
        let mut around: Vec<usize> = Vec::new();
        let parent = |(at, mark): (usize, &Mark)| {
            while around.pop_if(|outer| marks[*outer].depth >= mark.depth).is_some() {}
            let parent = around.last().copied();
            around.push(at);
            parent
        };
        let parents = marks.iter().enumerate().map(parent).collect();
        Self { marks, parents, partners: vec![None; marks.len()] }
    }

    fn free(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = usize> + Clone {
        range.filter(|at| self.partners[*at].is_none())
    }

    fn has_head(&self) -> bool {
        self.marks.first().is_some_and(|mark| mark.kind() == Kind::Node)
    }

    fn all(&self) -> Range<usize> {
        0..self.marks.len()
    }

    fn free_by_key(&self, range: Range<usize>, containers: bool) -> HashMap<Key, Vec<usize>> {
        let mut by_key = HashMap::<_, Vec<_>>::new();
        for at in self.free(range).filter(|at| self.marks[*at].kind().is_container() == containers)
        {
            by_key.entry(self.marks[at].key).or_default().push(at);
        }
        by_key
    }
}

/// What lies between two neighbours that kept their order, in the old version and in the new.
type Gap = (Range<usize>, Range<usize>);

pub(super) struct Alignment<'a> {
    old: Side<'a>,
    new: Side<'a>,
    gaps: Vec<Gap>,
}

impl<'a> Alignment<'a> {
    /// `known` are pairs that an id has settled.
    pub(super) fn new(
        old: &'a [Mark],
        new: &'a [Mark],
        known: impl Iterator<Item = (usize, usize)>,
    ) -> Self {
        let mut it = Self { old: Side::new(old), new: Side::new(new), gaps: Vec::new() };
        known.for_each(|(old, new)| it.join(old, new));
        if it.old.has_head() {
            it.join(0, 0);
        }
        it.join_unique();
        it.join_by_content(|_| true);
        it.join_within_parents();
        it.join_untouched_runs();
        it.join_across_node();
        for gap in it.find_gaps() {
            it.join_in_order(gap.clone(), false);
            it.join_at_edges(gap);
        }
        it.join_by_content(Kind::is_container);
        it.join_within_parents();
        it.join_across_node();
        it.join_by_content(Kind::is_container);
        it.find_gaps().into_iter().for_each(|gap| it.join_in_order(gap, true));
        it.gaps = it.find_gaps();
        it
    }

    pub(super) fn partner(&self, old: usize) -> Option<usize> {
        self.old.partners[old]
    }

    /// The new statements of the same kind as `old` that stand for nothing.
    pub(super) fn strangers(&self, old: usize) -> impl Iterator<Item = usize> {
        self.strangers_in(self.new.all(), old)
    }

    /// Those of them that stand where `old` stood, and whether `old` is the only one of its kind to
    /// be missing there.
    pub(super) fn successors(&self, old: usize) -> (impl Iterator<Item = usize>, bool) {
        let gap = self.gaps.partition_point(|gap| gap.0.end <= old);
        let (was, is) = self.gaps.get(gap).cloned().unwrap_or_default();
        let kind = self.old.marks[old].kind();
        let mut missing = self.old.free(was).filter(|at| self.old.marks[*at].kind() == kind);
        (self.strangers_in(is, old), missing.nth(1).is_none())
    }

    pub(super) fn is_stranger(&self, new: usize, old: usize) -> bool {
        self.new.partners[new].is_none() && self.new.marks[new].kind() == self.old.marks[old].kind()
    }

    fn strangers_in(&self, range: Range<usize>, old: usize) -> impl Iterator<Item = usize> {
        range.filter(move |new| self.is_stranger(*new, old))
    }

    pub(super) fn join(&mut self, old: usize, new: usize) {
        if self.old.partners[old].is_none() && self.new.partners[new].is_none() {
            (self.old.partners[old], self.new.partners[new]) = (Some(new), Some(old));
        }
    }

    fn join_unique(&mut self) {
        let in_new = sole_owners(self.new.marks.iter().map(|mark| mark.key).enumerate());
        for (old, mark) in self.old.marks.iter().enumerate() {
            if let Some(&Some(new)) = in_new.get(&mark.key)
                && mark.rarity != Rarity::Repeated
                && !mark.kind().is_container()
            {
                self.join(old, new);
            }
        }
    }

    /// A block is the one that now holds most of what it held. Inner blocks are settled first.
    fn join_by_content(&mut self, wanted: impl Fn(Kind) -> bool) {
        let mut votes = vec![Vec::new(); self.old.marks.len()];
        for old in self.old.all().rev() {
            let (mark, mut votes_here) = (self.old.marks[old], std::mem::take(&mut votes[old]));
            votes_here.sort_unstable();
            let mut shares = votes_here.chunk_by(|a, b| a == b);
            if let Some(&[new, ..]) = shares.find(|share| 2 * share.len() > votes_here.len())
                && wanted(mark.kind())
            {
                self.join(old, new);
            }
            // Every option may end with the same jump, so only words vouch for one.
            if let Some((parent, new)) = self.old.parents[old].zip(self.old.partners[old])
                && let kind = self.old.marks[parent].kind()
                && (kind.is_container() || mark.kind() != Kind::Other)
            {
                let mut around =
                    std::iter::successors(self.new.parents[new], |at| self.new.parents[*at]);
                votes[parent].extend(around.find(|at| self.new.marks[*at].kind() == kind));
            }
        }
    }

    /// Words that are repeated in the node may still be unique in their block.
    fn join_within_parents(&mut self) {
        let with_parent = |side: &Side<'_>, at: usize| {
            let mark = side.marks[at];
            side.parents[at]
                .filter(|_| !mark.kind().is_container())
                .map(|parent| (at, (parent, mark.key)))
        };
        let in_old = sole_owners(self.old.all().filter_map(|at| with_parent(&self.old, at)));
        let in_new = sole_owners(self.new.all().filter_map(|at| with_parent(&self.new, at)));
        let last = self.old.all().last().filter(|_| !self.has_old_end());
        let cut_short: Vec<_> = std::iter::successors(last, |at| self.old.parents[*at]).collect();
        for old in self.old.all() {
            if let Some((_, (parent, key))) = with_parent(&self.old, old)
                && !cut_short.contains(&parent)
                && in_old[&(parent, key)].is_some()
                && let Some(&Some(new)) =
                    self.old.partners[parent].and_then(|it| in_new.get(&(it, key)))
            {
                self.join(old, new);
            }
        }
    }

    /// A run that reads the same between the same two neighbours, wherever they have moved.
    fn join_untouched_runs(&mut self) {
        let pairs = self.pairs();
        for pair in pairs.windows(2) {
            let (old, new) = (pair[0].0 + 1..pair[1].0, pair[0].1 + 1..pair[1].1);
            let is_same =
                |(old, new): (usize, usize)| self.old.marks[old].key == self.new.marks[new].key;
            if old.len() == new.len() && old.clone().zip(new.clone()).all(is_same) {
                old.zip(new).for_each(|(old, new)| self.join(old, new));
            }
        }
    }

    /// Whether the sketch goes on to the node's `===`. If not, there may be more of any words.
    fn has_old_end(&self) -> bool {
        self.old.marks.last().map(|mark| mark.key) == self.new.marks.last().map(|mark| mark.key)
    }

    fn join_across_node(&mut self) {
        if self.old.has_head() && self.has_old_end() {
            self.join_in_order((self.old.all(), self.new.all()), false);
        }
    }

    /// If some words come as often as before, the first is still the first.
    fn join_in_order(&mut self, (was, is): Gap, containers: bool) {
        let in_new = self.new.free_by_key(is, containers);
        for (key, olds) in self.old.free_by_key(was, containers) {
            if let Some(news) = in_new.get(&key).filter(|news| news.len() == olds.len()) {
                olds.into_iter().zip(news).for_each(|(old, new)| self.join(old, *new));
            }
        }
    }

    /// What still touches its neighbour on one side, unless the other side says otherwise.
    fn join_at_edges(&mut self, (was, is): Gap) {
        let is_same =
            |&(old, new): &(usize, usize)| self.old.marks[old].key == self.new.marks[new].key;
        let from_start = was.clone().zip(is.clone()).take_while(is_same);
        let mut pairs: Vec<_> =
            from_start.chain(was.rev().zip(is.rev()).take_while(is_same)).collect();
        pairs.sort_unstable();
        pairs.dedup();
        let by_old = sole_owners(pairs.iter().map(|pair| ((), pair.0)));
        let by_new = sole_owners(pairs.iter().map(|pair| ((), pair.1)));
        for (old, new) in pairs {
            if by_old[&old].and(by_new[&new]).is_some()
                && !self.old.marks[old].kind().is_container()
            {
                self.join(old, new);
            }
        }
    }

    fn pairs(&self) -> Vec<(usize, usize)> {
        self.old.all().filter_map(|old| Some((old, self.old.partners[old]?))).collect()
    }

    /// Between the most pairs that kept their order. The others were moved, and say nothing of what
    /// stood beside them.
    fn find_gaps(&self) -> Vec<Gap> {
        let pairs = self.pairs();
        let (mut ends, mut before): (Vec<usize>, Vec<Option<usize>>) = Default::default();
        for (at, pair) in pairs.iter().enumerate() {
            let length = ends.partition_point(|end| pairs[*end].1 < pair.1);
            before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
            match ends.get_mut(length) {
                Some(end) => *end = at,
                None => ends.push(at),
            }
        }
        let (mut gaps, mut next) = (Vec::new(), (self.old.marks.len(), self.new.marks.len()));
        for (old, new) in std::iter::successors(ends.pop(), |at| before[*at]).map(|at| pairs[at]) {
            gaps.push((old + 1..next.0, new + 1..next.1));
            next = (old, new);
        }
        gaps.push((0..next.0, 0..next.1));
        gaps.retain(|gap| !gap.0.is_empty());
        gaps.reverse();
        gaps
    }
}
