//! Picking one line of a line group, or one node of a node group.

use std::cmp::Reverse;
use std::fmt;

use stagecue::Dice;

use crate::program::{Pc, Program};

/// How to pick among the lines or nodes of a group whose conditions hold. For a rule of your own,
/// see [`Library::set_picker`](crate::Library::set_picker).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Saliency {
    /// The first.
    First,
    /// The most complex, and of those the first.
    Best,
    /// The least viewed, then the most complex, and of those the first.
    BestLeastRecentlyViewed,
    /// The least viewed, then the most complex, and of those one at random.
    #[default]
    RandomBestLeastRecentlyViewed,
    /// Any, at random.
    Random,
}

impl Saliency {
    pub(crate) fn counts_views(self) -> bool {
        matches!(self, Self::BestLeastRecentlyViewed | Self::RandomBestLeastRecentlyViewed)
    }

    pub(crate) fn pick(
        self,
        candidates: &[Candidate<'_>],
        dice: &mut Dice,
    ) -> Result<Option<usize>, String> {
        let rank = |candidate: &Candidate<'_>| {
            let views = if self.counts_views() { candidate.views } else { 0 };
            let complexity =
                if matches!(self, Self::First | Self::Random) { 0 } else { candidate.complexity };
            (views, Reverse(complexity))
        };
        let best = candidates.iter().map(rank).min();
        let mut tied = (0..candidates.len()).filter(|at| Some(rank(&candidates[*at])) == best);
        let nth = match (self, tied.clone().count()) {
            (Self::Random | Self::RandomBestLeastRecentlyViewed, count @ 2..) => {
                dice.range(0..count).map_err(|error| error.to_string())?
            }
            _ => 0,
        };
        Ok(tied.nth(nth))
    }
}

/// A line of a line group, or a node of a node group, that could be played.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub(crate) program: &'a Program,
    pub(crate) at: Pc,
    pub(crate) complexity: u32,
    pub(crate) views: u32,
}

impl<'a> Candidate<'a> {
    /// A line's id, or a node's title with any subtitle.
    pub fn name(&self) -> String {
        let of_node = || self.program.name_of(self.program.node_at(self.at)).to_owned();
        self.program.line_at(self.at).map_or_else(of_node, |line| self.program.id_of(line))
    }

    /// 1 for `once`, 1 for each condition, and 1 for each `and`, `or` and `xor`.
    pub fn complexity(&self) -> u32 {
        self.complexity
    }

    /// How often it has been picked.
    pub fn views(&self) -> u32 {
        self.views
    }

    /// A line's hashtags, or the words of a node's `tags` header.
    pub fn tags(&self) -> Vec<&'a str> {
        match self.program.line_at(self.at) {
            Some(line) => self.program.tags_of(line).collect(),
            None => self.property("tags").unwrap_or_default().split_whitespace().collect(),
        }
    }

    /// For `weight`: the `2` of a line's `#weight:2`, or of a node's header `weight: 2`.
    pub fn property(&self, key: &str) -> Option<&'a str> {
        let value = |(known, value): (&str, &'a str)| (known == key).then_some(value);
        match self.program.line_at(self.at) {
            Some(line) => {
                self.program.tags_of(line).filter_map(|tag| tag.split_once(':')).find_map(value)
            }
            None => self.program.headers(self.program.node_at(self.at)).find_map(value),
        }
    }
}

impl fmt::Debug for Candidate<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut candidate = f.debug_struct("Candidate");
        candidate.field("name", &self.name()).field("complexity", &self.complexity);
        candidate.field("views", &self.views).finish()
    }
}
