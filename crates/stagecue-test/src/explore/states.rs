//! The states that a search has found, and the turns between them.

use std::collections::HashMap;
use std::ops::Range;

use crate::world::trace::{Item, Trace};

/// From [`Save::fingerprint`](stagecue::Save::fingerprint).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint(pub(super) u128);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct StateId(u32);

impl StateId {
    /// Before the first turn.
    pub(super) const START: Self = Self(0);

    fn index(self) -> usize {
        self.0 as usize
    }
}

struct State {
    /// The state from which it was first reached, which is on a shortest way to it.
    parent: StateId,
    /// That turn's items.
    turn: Range<usize>,
    /// Equal for states at the same place in the story.
    place: u64,
    /// Whether the run ends or fails from here, or may for all that the search knows.
    has_way_out: bool,
    standing: Standing,
}

/// What a state asks of the player.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    /// A choice is open.
    Asked,
    /// The run under test has ended, and no other has a cue open.
    Idle,
    Other,
}

pub(super) struct States {
    states: Vec<State>,
    by_fingerprint: HashMap<Fingerprint, StateId>,
    items: Vec<Item>,
    /// Each turn as its end and then its start.
    arrivals: Vec<(StateId, StateId)>,
}

impl States {
    pub(super) fn new() -> Self {
        let start = State {
            parent: StateId::START,
            turn: 0..0,
            place: 0,
            has_way_out: false,
            standing: Standing::Other,
        };
        let (by_fingerprint, items, arrivals) = Default::default();
        Self { states: vec![start], by_fingerprint, items, arrivals }
    }

    pub(super) fn count(&self) -> usize {
        self.by_fingerprint.len()
    }

    pub(super) fn has(&self, fingerprint: Fingerprint) -> bool {
        self.by_fingerprint.contains_key(&fingerprint)
    }

    /// Records a turn, and gives the state that it led to if that is new.
    pub(super) fn arrive(
        &mut self,
        (from, turn): (StateId, &[Item]),
        fingerprint: Fingerprint,
        (place, standing): (u64, Standing),
    ) -> Option<StateId> {
        let new = StateId(self.states.len() as u32);
        let id = *self.by_fingerprint.entry(fingerprint).or_insert(new);
        self.arrivals.push((id, from));
        (id == new).then(|| {
            let start = self.items.len();
            self.items.extend(turn);
            let turn = start..self.items.len();
            self.states.push(State { parent: from, turn, place, has_way_out: false, standing });
            id
        })
    }

    pub(super) fn allow_way_out(&mut self, id: StateId) {
        self.states[id.index()].has_way_out = true;
    }

    /// The shortest way to `id`, and then `more`.
    pub(super) fn trace(&self, mut id: StateId, more: &[Item]) -> Trace {
        let mut backwards: Vec<_> = more.iter().rev().copied().collect();
        while id != StateId::START {
            let State { parent, turn, .. } = &self.states[id.index()];
            backwards.extend(self.items[turn.clone()].iter().rev());
            id = *parent;
        }
        backwards.reverse();
        Trace::of(backwards)
    }

    /// The states with no way out that are first reached from one that has, with their places.
    pub(super) fn points_of_no_return(&mut self) -> Vec<(StateId, u64)> {
        self.arrivals.sort_unstable();
        // Runs that go on for ever in the background hold nobody up, unless they come to ask.
        let may_ask = self.leading_to(|state| state.standing == Standing::Asked);
        for (state, may_ask) in self.states.iter_mut().zip(may_ask) {
            state.has_way_out |= state.standing == Standing::Idle && !may_ask;
        }
        let has_way_out = self.leading_to(|state| state.has_way_out);
        let is_first =
            |state: &State| state.parent == StateId::START || has_way_out[state.parent.index()];
        let states = (0..).map(StateId).zip(&self.states).skip(1);
        let lost = states.filter(|(id, state)| !has_way_out[id.index()] && is_first(state));
        lost.map(|(id, state)| (id, state.place)).collect()
    }

    /// For each state, whether it is or leads to one that `is_goal`. The arrivals must be sorted.
    fn leading_to(&self, is_goal: impl Fn(&State) -> bool) -> Vec<bool> {
        let mut leads: Vec<_> = self.states.iter().map(is_goal).collect();
        let mut spreading: Vec<_> =
            (0..leads.len() as u32).map(StateId).filter(|id| leads[id.index()]).collect();
        while let Some(id) = spreading.pop() {
            let first = self.arrivals.partition_point(|(end, _)| *end < id);
            for &(_, start) in self.arrivals[first..].iter().take_while(|(end, _)| *end == id) {
                if !std::mem::replace(&mut leads[start.index()], true) {
                    spreading.push(start);
                }
            }
        }
        leads
    }
}
