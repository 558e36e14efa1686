//! The states that have been played to, and that the search has yet to expand.
//!
//! A load costs more than a turn. So wherever a turn ends, the search *scouts*: it plays on from
//! there, and notes where each plain turn leads. The breadth-first search later uses those notes in
//! its own order, so its traces and its bound are as they would have been.

use std::collections::HashMap;

use super::report::Gap;
use super::states::{Fingerprint, Standing};
use crate::world::Checkpoint;
use crate::world::trace::Move;

/// How many states scouting may be ahead of the search before any two ways have met.
const HEAD_START: usize = 500;

pub(super) struct Visit<G> {
    pub(super) checkpoint: Checkpoint<G>,
    /// Equal for states at the same place in the story.
    pub(super) place: u64,
    pub(super) standing: Standing,
    /// About how much memory it takes, and so how much work a turn from it is.
    pub(super) bytes: usize,
    /// The first move of each turn from here. The story's first turn has none.
    pub(super) moves: Vec<Option<Move>>,
    /// Something that is awaited here, and for which the test lists nothing.
    pub(super) unscripted: Option<Gap>,
    /// Where the first few of `moves` lead, unless there was more to the turn than that.
    pub(super) leads: Vec<Option<Fingerprint>>,
}

pub(super) struct Visits<G> {
    by_fingerprint: HashMap<Fingerprint, Visit<G>>,
    ever: usize,
    bytes: usize,
    /// How many turns have led to a state that was known.
    repeats: usize,
}

impl<G> Visits<G> {
    pub(super) fn new() -> Self {
        Self { by_fingerprint: HashMap::new(), ever: 0, bytes: 0, repeats: 0 }
    }

    /// How many states have been played to, expanded or not.
    pub(super) fn ever(&self) -> usize {
        self.ever
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn note_repeat(&mut self) {
        self.repeats += 1;
    }

    /// Where ways seldom meet, the search is wide and shallow, and never gets to what was scouted.
    pub(super) fn is_scouting_worthwhile(&self, reached: usize) -> bool {
        self.ever < reached + HEAD_START + self.repeats
    }

    pub(super) fn get(&self, state: Fingerprint) -> Option<&Visit<G>> {
        self.by_fingerprint.get(&state)
    }

    pub(super) fn add(&mut self, state: Fingerprint, visit: Visit<G>) {
        self.bytes += visit.bytes;
        self.by_fingerprint.insert(state, visit);
        self.ever += 1;
    }

    pub(super) fn take(&mut self, state: Fingerprint) -> Option<Visit<G>> {
        self.by_fingerprint.remove(&state).inspect(|visit| self.bytes -= visit.bytes)
    }

    /// The next move to scout from `state`.
    pub(super) fn untried(&self, state: Fingerprint) -> Option<Move> {
        let visit = self.get(state).filter(|visit| visit.checkpoint.outcome.is_none())?;
        *visit.moves.get(visit.leads.len())?
    }

    /// Notes where the [`untried`](Self::untried) move led.
    pub(super) fn note_lead(&mut self, state: Fingerprint, lead: Option<Fingerprint>) {
        if let Some(visit) = self.by_fingerprint.get_mut(&state) {
            visit.leads.reserve_exact(visit.moves.len() - visit.leads.len());
            visit.leads.push(lead);
        }
    }
}
