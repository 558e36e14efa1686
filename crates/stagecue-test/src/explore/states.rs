//! The states that a search has found, and the turns between them.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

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

/// A list of items. Most turns have the same few.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TurnId(u32);

/// A turn from a state that has a way out to one that has none.
pub(super) struct Loss {
    pub(super) from: StateId,
    pub(super) turn: Rc<[Item]>,
    /// Where that turn leaves the story.
    pub(super) place: u64,
    /// Whether the way out was seen, and not only left open.
    pub(super) could_end: bool,
}

struct State {
    /// The state from which it was first reached, which is on a shortest way to it.
    parent: StateId,
    turn: TurnId,
    /// Equal for states at the same place in the story.
    place: u64,
    /// Whether the run ends or fails from here, or may for all that the search knows.
    has_way_out: bool,
    /// Whether it was seen to.
    ends: bool,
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
    turns: Vec<Rc<[Item]>>,
    turn_ids: HashMap<Rc<[Item]>, TurnId>,
    /// Each turn that was taken, after its end and its start.
    arrivals: Vec<(StateId, StateId, TurnId)>,
}

impl States {
    pub(super) fn new() -> Self {
        let start = State {
            parent: StateId::START,
            turn: TurnId(0),
            place: 0,
            has_way_out: false,
            ends: false,
            standing: Standing::Other,
        };
        let (by_fingerprint, turns, turn_ids, arrivals) = Default::default();
        Self { states: vec![start], by_fingerprint, turns, turn_ids, arrivals }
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
        let turn = self.turn_id(turn);
        self.arrivals.push((id, from, turn));
        (id == new).then(|| {
            let (has_way_out, ends) = (false, false);
            self.states.push(State { parent: from, turn, place, has_way_out, ends, standing });
            id
        })
    }

    fn turn_id(&mut self, items: &[Item]) -> TurnId {
        self.turn_ids.get(items).copied().unwrap_or_else(|| {
            let (id, items) = (TurnId(self.turns.len() as u32), Rc::<[Item]>::from(items));
            self.turns.push(items.clone());
            self.turn_ids.insert(items, id);
            id
        })
    }

    /// A turn from `id` ends a run, or fails it.
    pub(super) fn note_end(&mut self, id: StateId) {
        self.allow_way_out(id);
        self.states[id.index()].ends = true;
    }

    pub(super) fn allow_way_out(&mut self, id: StateId) {
        self.states[id.index()].has_way_out = true;
    }

    /// The shortest way to `id`, and then `more`.
    pub(super) fn trace(&self, mut id: StateId, more: &[Item]) -> Trace {
        let mut backwards: Vec<_> = more.iter().rev().copied().collect();
        while id != StateId::START {
            let State { parent, turn, .. } = &self.states[id.index()];
            backwards.extend(self.turns[turn.0 as usize].iter().rev());
            id = *parent;
        }
        backwards.reverse();
        Trace::of(backwards)
    }

    /// For each place at which a turn can leave the player with no way out, the nearest such turn.
    pub(super) fn points_of_no_return(&mut self) -> Vec<Loss> {
        self.arrivals.sort_unstable();
        // Runs that go on for ever in the background hold nobody up, unless they come to ask.
        let may_ask = self.leading_to(|state| state.standing == Standing::Asked);
        for (state, may_ask) in self.states.iter_mut().zip(may_ask) {
            state.has_way_out |= state.standing == Standing::Idle && !may_ask;
        }
        let has_way_out = self.leading_to(|state| state.has_way_out);
        let ends = self.leading_to(|state| state.ends);
        let is_fatal = |(to, from, _): &&(StateId, StateId, _)| {
            !has_way_out[to.index()] && (*from == StateId::START || has_way_out[from.index()])
        };
        let mut fatal = Vec::from_iter(self.arrivals.iter().filter(is_fatal));
        fatal.sort_by_key(|(to, from, _)| (*from, *to));
        let mut places = HashSet::new();
        let losses = fatal.into_iter().map(|&(to, from, turn)| Loss {
            from,
            turn: self.turns[turn.0 as usize].clone(),
            place: self.states[to.index()].place,
            could_end: ends[from.index()],
        });
        losses.filter(|loss| places.insert(loss.place)).collect()
    }

    /// For each state, whether it is or leads to one that `is_goal`. The arrivals must be sorted.
    fn leading_to(&self, is_goal: impl Fn(&State) -> bool) -> Vec<bool> {
        let mut leads: Vec<_> = self.states.iter().map(is_goal).collect();
        let mut spreading: Vec<_> =
            (0..leads.len() as u32).map(StateId).filter(|id| leads[id.index()]).collect();
        while let Some(id) = spreading.pop() {
            let first = self.arrivals.partition_point(|(end, ..)| *end < id);
            for &(_, start, _) in self.arrivals[first..].iter().take_while(|(end, ..)| *end == id) {
                if !std::mem::replace(&mut leads[start.index()], true) {
                    spreading.push(start);
                }
            }
        }
        leads
    }
}
