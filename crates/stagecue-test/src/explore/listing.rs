//! The faults and endings that a search has come upon, each once.

use std::collections::HashSet;
use std::hash::Hash;

use stagecue::Outcome;
use stagecue_story::PlaceId;

use super::chart::Node;
use super::report::{Ending, MOST_LISTED};
use super::trouble::Trouble;
use crate::world::random;
use crate::world::trace::Trace;

/// The first of each kind at each place is kept, as it has the shortest trace.
#[derive(Default)]
pub(super) struct Listing {
    /// Each with whether the story could still end when the last turn of its trace began.
    pub(super) troubles: Vec<(Trouble, (Trace, bool))>,
    pub(super) endings: Vec<Ending>,
    /// Whether there were more than are listed.
    pub(super) unlisted: bool,
    hashes: HashSet<u64>,
}

impl Listing {
    pub(super) fn add_trouble(
        &mut self,
        trouble: Trouble,
        place: impl Hash,
        trace: impl FnOnce() -> (Trace, bool),
    ) {
        let alike = self.troubles.iter().filter(|((kind, _), _)| *kind == trouble.0).count();
        if self.is_new((trouble.0, place), alike) {
            self.troubles.push((trouble, trace()));
        }
    }

    pub(super) fn add_ending(
        &mut self,
        outcome: Outcome,
        position: Option<PlaceId>,
        whereabouts: impl FnOnce() -> (Option<Node>, Trace),
    ) {
        let value = if let Outcome::Finished(value) = &outcome { Some(value) } else { None };
        if self.is_new((value, position), self.endings.len()) {
            let (node, trace) = whereabouts();
            self.endings.push(Ending { outcome, node, trace });
        }
    }

    fn is_new(&mut self, key: impl Hash, listed_alike: usize) -> bool {
        let key = random::hash(key);
        if listed_alike >= MOST_LISTED {
            self.unlisted |= !self.hashes.contains(&key);
            return false;
        }
        self.hashes.insert(key)
    }
}
