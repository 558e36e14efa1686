//! Forward for the states that a player can get into, and backward for those that can still end.

use std::collections::HashMap;

use stagecue_story::Outline;
use stagecue_story::model::{Datum, Obstacle, Term, TermId, VarId};

use super::layout::Outcome;
use super::map::{ENDED, FAILED, Kind, MoveId, START, StopId};
use super::schedule::Schedule;
use super::sets::{Halt, Set, Step};
use super::space::{Novelty, Space};
use crate::explore::progress::Progress;

/// States are counted for the progress when about this share of the work would go on that.
const WORK_PER_COUNTED_NODE: u64 = 40;
/// A change that has given a new value this often is taken to be counting.
const MISSES_BEFORE_GUESSING: u32 = 3;

/// What a player can get to.
pub(super) struct Reach {
    /// The states at each stop.
    pub states: Vec<Set>,
    /// For each move, whether any of them takes it.
    pub is_taken: Vec<bool>,
    /// For each place, whether such a move comes by it.
    pub has_reached: Vec<bool>,
    /// How often each change has given a value that had no number.
    misses: HashMap<(VarId, TermId), u32>,
}

impl Reach {
    pub(super) fn of(space: &mut Space<'_>, outline: &Outline) -> Step<Self> {
        let (map, sets) = (space.map, space.sets);
        let mut reach = Self {
            states: vec![sets.nothing(); map.stops.len()],
            is_taken: vec![false; map.moves.len()],
            has_reached: vec![false; outline.places.len()],
            misses: HashMap::new(),
        };
        let edges = map.moves.iter().enumerate().map(|(id, it)| (id, it.from, it.to));
        let (mut schedule, mut next_count) = (Schedule::new(map.stops.len(), edges), 0);
        reach.states[START] = space.new_game(START);
        schedule.note_growth(START);
        while let Some(id) = schedule.next_edge() {
            if reach.take(space, outline, id)? {
                schedule.note_growth(map.moves[id].to);
            }
            if sets.work() >= next_count {
                let nodes: usize = reach.states.iter().map(Set::size).sum();
                next_count = sets.work() * 5 / 4 + nodes as u64 * WORK_PER_COUNTED_NODE;
                reach.note_progress(space);
            }
        }
        reach.note_progress(space);
        Ok(reach)
    }

    /// Counts the states in which the story waits for an answer.
    fn note_progress(&self, space: &Space<'_>) {
        let stops = space.map.stops.iter().zip(&self.states).enumerate();
        let asking = stops.filter(|(_, (stop, _))| matches!(stop.kind, Kind::Ask { .. }));
        let states = asking.fold(0.0, |sum, (stop, (_, states))| sum + space.count(stop, states));
        let places_reached = self.has_reached.iter().filter(|it| **it).count();
        let (states, progress) = (states.min(f64::MAX), &space.sets.progress);
        progress.set(Progress { states, places_reached, ..progress.get() });
    }

    /// Tells whether the move led to anything new.
    fn take(&mut self, space: &mut Space<'_>, outline: &Outline, id: MoveId) -> Step<bool> {
        let (step, sets) = (&space.map.moves[id], space.sets);
        let (mut from, mut has_grown) = (self.states[step.from].clone(), false);
        loop {
            if sets.meet(&from, &space.relation(id)?.unsure)? {
                let novelties = space.novelties(id, &from)?;
                self.number(space, (outline, id), novelties, &mut from)?;
            }
            let after = space.after_move(id, &from)?;
            if after.is_empty() {
                return Ok(has_grown);
            }
            if let Kind::Blocked(obstacle) = space.map.stops[step.to].kind {
                return Err(Halt::Obstacle(space.model.obstacles[obstacle.0].clone()));
            }
            if !std::mem::replace(&mut self.is_taken[id], true) {
                step.places.iter().for_each(|place| self.has_reached[place.index()] = true);
            }
            let all = sets.or(&self.states[step.to], &after)?;
            if all.is_laid_out_like(&self.states[step.to]) {
                return Ok(has_grown);
            }
            (self.states[step.to], has_grown) = (all, true);
            // A move that counts, and can be made again at once, does not wait for a round of the hub.
            let counts = step.changes.values().any(|it| space.model.terms.value(it.term).is_none());
            if step.from != step.to || !counts {
                return Ok(true);
            }
            from = after;
        }
    }

    /// Gives new values their numbers, and narrows every set to suit, `from` too.
    fn number(
        &mut self,
        space: &mut Space<'_>,
        (outline, id): (&Outline, MoveId),
        novelties: Vec<Novelty>,
        from: &mut Set,
    ) -> Step {
        let (step, sets) = (&space.map.moves[id], space.sets);
        for alike in novelties.chunk_by(|a, b| a.variable == b.variable) {
            let Novelty { variable, term, .. } = alike[0];
            let mut values = Vec::from_iter(alike.iter().map(|it| it.value.clone()));
            self.guess_more(space, (variable, term), &mut values);
            let narrowed = space.add_values(variable, values).ok_or_else(|| {
                let (label, most) =
                    (&space.model.variables[variable.0].label, space.most_values(variable));
                let place = step.changes[&variable].place.map(|it| &outline.places[it.index()]);
                let construct =
                    format!("{label}, which takes too many values (a proof has room for {most})");
                Halt::Obstacle(Obstacle::new(construct, place.map(|it| it.location.clone())))
            })?;
            let states = self.states.iter_mut().enumerate().chain([(step.from, &mut *from)]);
            for (_, states) in states.filter(|(stop, _)| space.is_live(variable, *stop)) {
                *states = sets.and(states, &narrowed)?;
            }
        }
        Ok(())
    }

    /// Each new value makes the variable's sets anew. So a counter gets the values that it is heading
    /// for as well. A value that is never reached costs only its number.
    fn guess_more(
        &mut self,
        space: &Space<'_>,
        change: (VarId, TermId),
        values: &mut Vec<Outcome>,
    ) {
        let misses = self.misses.entry(change).and_modify(|it| *it += 1).or_insert(1);
        let (terms, known) = (&space.model.terms, space.values_of(change.0) + values.len());
        let Term::Apply(function, arguments) = &terms[change.1] else { return };
        let wanted = misses.checked_sub(MISSES_BEFORE_GUESSING).map_or(0, |it| 1 << it.min(12));
        for _ in 0..wanted.min(known / 2).min(space.most_values(change.0).saturating_sub(known)) {
            let Some(Outcome::Value(Datum(latest))) = values.last() else { return };
            let argument = |it: &TermId| match &terms[*it] {
                Term::Variable(variable) if *variable == change.0 => Some(latest.clone()),
                _ => terms.value(*it).cloned(),
            };
            let arguments: Option<Vec<_>> = arguments.iter().map(argument).collect();
            let next = arguments.and_then(|it| (terms[*function].compute)(&it));
            let Some(next) = next.filter(|it| it.as_str().is_none()) else { return };
            values.push(Outcome::Value(Datum(next)));
        }
    }

    pub(super) fn taken(&self) -> impl Iterator<Item = MoveId> + Clone {
        (0..self.is_taken.len()).filter(|id| self.is_taken[*id])
    }

    /// For each stop, its states from which the run can end or fail.
    pub(super) fn ways_out(&self, space: &mut Space<'_>) -> Step<Vec<Set>> {
        let (map, sets) = (space.map, space.sets);
        let edges = self.taken().map(|id| (id, map.moves[id].to, map.moves[id].from));
        let mut schedule = Schedule::new(map.stops.len(), edges);
        let (mut can_end, mut is_whole) =
            (vec![sets.nothing(); map.stops.len()], vec![false; map.stops.len()]);
        for stop in [ENDED, FAILED] {
            (can_end[stop], is_whole[stop]) = (self.states[stop].clone(), true);
            schedule.note_growth(stop);
        }
        while let Some(id) = schedule.next_edge() {
            let (from, to) = (map.moves[id].from, map.moves[id].to);
            if is_whole[from] {
                continue;
            }
            // No state leads out of those that are reached, so all states will do for all of them.
            let before = match is_whole[to] {
                true => space.relation(id)?.enabled,
                false => space.before_move(id, &can_end[to])?,
            };
            let all = sets.or(&can_end[from], &sets.and(&before, &self.states[from])?)?;
            if !all.is_laid_out_like(&can_end[from]) {
                let reached = &self.states[from];
                is_whole[from] =
                    all.size() == reached.size() && sets.without(reached, &all)?.is_empty();
                can_end[from] = if is_whole[from] { reached.clone() } else { all };
                schedule.note_growth(from);
            }
        }
        Ok(can_end)
    }

    /// The states at a stop in which only one of its offers can be taken.
    pub(super) fn forced(&self, space: &mut Space<'_>, stop: StopId) -> Step<Set> {
        let (sets, mut offers) = (space.sets, space.map.stops[stop].offers.clone());
        offers.sort_by_key(|it| space.model.terms.truth(*it) != Some(true));
        let (mut none, mut one) = (self.states[stop].clone(), sets.nothing());
        for offer in offers {
            if !(none.is_empty() && one.is_empty()) {
                let holds = space.where_it_holds(offer)?;
                one = sets.or(&sets.without(&one, &holds)?, &sets.and(&none, &holds)?)?;
                none = sets.without(&none, &holds)?;
            }
        }
        Ok(one)
    }
}
