//! A story as a game of turns, which the explorer searches and a trace repeats.
//!
//! A *turn* is one move, then the moves that follow with no alternative, with all their draws.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use stagecue::{Director, Draw};
use stagecue_story::{Probe, Purpose};

use super::{HANDLER, Searching, pace};
use crate::harness::Harness;
use crate::harness::fault::Fault;
use crate::harness::games::GameSource;
use crate::harness::transcript::Transcript;
use crate::world::trace::{Item, Move, Trace};
use crate::world::{Halt, Open, World};

/// A turn ends after this many forced moves, so that a loop without decisions is seen to repeat.
pub(crate) const FORCED_MOVES: usize = 16;

/// One wait ends after this many frames, so that per-frame work that goes nowhere is seen to.
const FRAMES_PER_WAIT: usize = 600;

type Decide = Box<dyn FnMut(usize, Draw) -> u64 + Send>;

/// Decides and records the draws of one turn after another.
#[derive(Clone)]
pub(crate) struct Croupier(Arc<Mutex<(Decide, Vec<Draw>)>>);

impl Croupier {
    pub(crate) fn of<G: 'static>(director: &mut Director<G>) -> Self {
        let croupier = Self(Arc::new(Mutex::new((Box::new(|_, draw| draw.outcome), Vec::new()))));
        let shared = croupier.clone();
        director.rig_dice(move |mut draw| {
            let (decide, made) = &mut *shared.lock();
            draw.outcome = decide(made.len(), draw).min(draw.last);
            made.push(draw);
            draw.outcome
        });
        croupier
    }

    /// `decide` gets each draw with its index in the turn.
    pub(crate) fn begin_turn(&self, decide: impl FnMut(usize, Draw) -> u64 + Send + 'static) {
        *self.lock() = (Box::new(decide), Vec::new());
    }

    pub(crate) fn draws(&self) -> Vec<Draw> {
        self.lock().1.clone()
    }

    pub(crate) fn has_drawn(&self) -> bool {
        !self.lock().1.is_empty()
    }

    fn lock(&self) -> MutexGuard<'_, (Decide, Vec<Draw>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Why a trace could not be followed to its end.
pub(crate) enum Stray {
    Misfit { index: usize, item: Item },
    Halted(Halt),
}

impl fmt::Display for Stray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Misfit { index, item } => write!(
                f,
                "item {} of the trace, `{item}`, does not fit the story there; if the story has \
                 changed, explore it again",
                index + 1
            ),
            Self::Halted(halt) => halt.fmt(f),
        }
    }
}

impl<G: 'static> World<G> {
    /// All that can happen next. It puts the open requests in the order that moves refer to.
    pub(crate) fn moves(&mut self) -> Vec<Move> {
        if self.open.len() > 1 {
            self.open.sort_by_cached_key(Open::label);
        }
        let answers = self.open.iter().zip(0..).flat_map(|(open, cue)| {
            (0..).take(open.replies()).map(move |reply| Move::Answer { cue, reply })
        });
        let mut moves: Vec<_> = answers.collect();
        // Asking is slow, and a story's own runs await no signal.
        let is_idle = || moves.is_empty() && self.stride().is_none();
        if self.plan.story.is_none() || !self.plan.signals.is_empty() || is_idle() {
            let awaited = self.awaited_signals();
            moves.extend(self.samples_of(&awaited).into_iter().map(Move::Signal));
            let unsampled = awaited.into_iter().find(|name| self.samples_of(&[name]).is_empty());
            self.searching
                .iter_mut()
                .for_each(|it| it.unsampled_signal = it.unsampled_signal.or(unsampled));
        }
        let pace = self.searching.as_ref().and_then(|it| it.pace).filter(|_| !moves.is_empty());
        moves.extend(self.time_matters().then_some(Move::Wait));
        let linger =
            pace.filter(|_| !self.has_frames()).and_then(|pace| pace.linger(self.stride()?));
        moves.extend(linger.map(Move::Linger));
        moves
    }

    /// How many starts the story has. A scene, or a story that goes on from a save, has none to choose.
    pub(crate) fn ways_in(&self) -> u32 {
        let story = self.plan.story.as_ref().filter(|_| self.plan.save.is_none());
        story.map_or(0, |story| story.ways_in.len() as u32)
    }

    pub(crate) fn is_over(&self) -> bool {
        self.outcome.is_some() && self.director.runs().is_empty()
    }

    pub(crate) fn allows(&mut self, next: Move) -> bool {
        match next {
            Move::Linger(time) => self.stride().is_some_and(|deadline| time < deadline),
            Move::Again(way) => way < self.ways_in() && self.is_over(),
            _ => self.moves().contains(&next),
        }
    }

    fn time_matters(&self) -> bool {
        if self.plan.systems.is_empty() {
            return self.stride().is_some();
        }
        // Systems can always have a frame, but that ends no wait for a scripted listener.
        let is_scripted = |name: &String| {
            name == HANDLER
                || self.plan.roles.iter().any(|it| it.participant.as_ref() == Some(name))
        };
        let mut waits = self.director.inspect().runs.into_iter().flat_map(|run| run.waits);
        self.director.upcoming().calendar.is_some()
            || waits.any(|wait| {
                (wait.listeners.is_empty() && wait.signal.is_none())
                    || wait.time_left.is_some()
                    || !wait.listeners.iter().all(is_scripted)
            })
    }

    /// The first turn has no move. Any other must be one of the latest [`moves`](Self::moves).
    pub(crate) fn take_turn(&mut self, first: Option<Move>, dice: &Croupier) -> Result<(), Halt> {
        let had_ended = self.outcome.is_some() && !matches!(first, Some(Move::Again(_)));
        // Each turn is bounded in itself, and a trace may have any number.
        self.ticks = 0;
        match first {
            Some(first) => self.make(first)?,
            None => self.settle()?,
        }
        let (mut made, mut most) = (0, FORCED_MOVES);
        while made < most {
            if self.failure.is_some() || self.outcome.is_some() != had_ended || dice.has_drawn() {
                break;
            }
            let [only] = self.moves()[..] else { break };
            self.make(only)?;
            made += 1;
            // The more there is to save, the longer the turn, or thousands of waits would cost their square.
            if made == FORCED_MOVES {
                let runs = self.director.inspect().runs;
                most = most.max(runs.iter().map(|run| run.waits.len().max(1)).sum());
            }
        }
        Ok(())
    }

    fn make(&mut self, next: Move) -> Result<(), Halt> {
        let upcoming = self.director.upcoming();
        let may_race = |search: &Searching| {
            matches!(next, Move::Answer { .. } | Move::Signal(_)) || search.timing.has_race()
        };
        let has_deadline = upcoming.timer.is_some() || upcoming.calendar.is_some();
        let is_timed = has_deadline && self.searching.as_ref().is_some_and(may_race);
        let before = is_timed.then(|| pace::timers(&self.director));
        let is_leisurely =
            |open: &Open<G>| open.replies() > 0 && open.request.time_left().is_none();
        let (was_hurried, time) = (!self.open.iter().any(is_leisurely), self.director.time());
        match next {
            Move::Answer { cue, reply } => {
                self.respond(cue as usize, reply as usize);
                self.settle()?;
            }
            Move::Wait => self.wait()?,
            Move::Signal(sample) => self.send_sample(sample)?,
            Move::Linger(time) => self.tick(time)?,
            Move::Enter(way) | Move::Again(way) => self.start(way)?,
        }
        let passed = self.director.time().saturating_sub(time);
        self.hurried =
            if was_hurried { self.hurried.saturating_add(passed) } else { Duration::ZERO };
        if let Some((search, before)) = self.searching.as_mut().zip(before) {
            let has_alarm =
                upcoming.calendar.is_some() && self.director.upcoming().calendar.is_some();
            search.timing.note(&before, pace::timers(&self.director), has_alarm, self.hurried);
        }
        Ok(())
    }

    fn start(&mut self, way: u32) -> Result<(), Halt> {
        let Some(story) = self.plan.story.clone() else { return Ok(()) };
        if self.outcome.is_some() {
            self.plays += 1;
        } else {
            // The run that was set up has yet to move, and leaves no trace.
            self.run.cancel();
            self.settle()?;
            self.transcript.clear();
        }
        match story.ways_in[way as usize](&mut self.director) {
            Ok(run) => (self.run, self.outcome) = (run, None),
            Err(error) => self.failure = Some(error),
        }
        self.settle()
    }

    /// Passes time until there may be something new to decide.
    fn wait(&mut self) -> Result<(), Halt> {
        let can_answer = |world: &Self| {
            !world.plan.signals.is_empty() || world.open.iter().any(|open| open.replies() > 0)
        };
        // Comparing waits costs more than a frame, and matters only if a reply could come between.
        let sign = |world: &Self| {
            let waits = (can_answer(world) && world.has_frames()).then(|| world.waits());
            (waits, world.outcome.is_some(), world.failure.is_some())
        };
        let before = sign(self);
        for _ in 0..FRAMES_PER_WAIT {
            let by_frames = self.has_frames();
            let Some(dt) = self.stride() else { break };
            self.tick(dt)?;
            if !by_frames || !self.has_frames() || sign(self) != before {
                break;
            }
        }
        Ok(())
    }

    /// While it lasts, the story makes the draws that it made in a search.
    pub(super) fn replay_probe(&self) -> Option<Probe> {
        self.plan.story.as_ref().map(|it| it.story.probe(Purpose::Replay))
    }

    /// Plays `trace` from the start.
    pub(crate) fn follow(&mut self, trace: &Trace) -> Result<(), Stray> {
        let _probe = self.replay_probe();
        self.follow_watching(trace, |_, _, _| ())
    }

    /// Like `follow`, for a caller that holds the story's probe. `watch` sees each move, with its
    /// index in the trace, before it is made.
    pub(crate) fn follow_watching(
        &mut self,
        trace: &Trace,
        mut watch: impl FnMut(&Self, usize, Move),
    ) -> Result<(), Stray> {
        let dice = Croupier::of(&mut self.director);
        let misfit = |index: usize| Stray::Misfit { index, item: trace.0[index] };
        let (mut first, mut next) = match trace.0.first() {
            Some(&Item::Move(enter @ Move::Enter(way))) if way < self.ways_in() => (Some(enter), 1),
            _ => (None, 0),
        };
        loop {
            let outcomes = trace.0[next..].iter().map_while(|item| match item {
                Item::Draw(outcome) => Some(*outcome),
                Item::Move(_) => None,
            });
            let outcomes: Vec<_> = outcomes.collect();
            let fixed = outcomes.clone();
            dice.begin_turn(move |index, draw| fixed.get(index).copied().unwrap_or(draw.outcome));
            self.take_turn(first, &dice).map_err(Stray::Halted)?;
            let draws = dice.draws();
            let kept = outcomes.iter().zip(&draws).take_while(|(it, draw)| **it == draw.outcome);
            match kept.count() {
                kept if kept < outcomes.len() => return Err(misfit(next + kept)),
                kept => next += kept,
            }
            first = match trace.0.get(next) {
                None => break,
                Some(Item::Move(it)) if self.allows(*it) => Some(*it),
                Some(_) => return Err(misfit(next)),
            };
            first.into_iter().for_each(|first| watch(self, next, first));
            next += 1;
        }
        self.director.rig_dice(|draw| draw.outcome);
        Ok(())
    }
}

impl<G: 'static, T, K: GameSource<G>> Harness<G, T, K> {
    /// Plays `trace`, and gives all that happened on the way.
    ///
    /// # Errors
    ///
    /// If the trace does not fit the story, or leads to a failed run or a broken invariant.
    pub fn replay(self, trace: &Trace) -> Result<Transcript, Fault> {
        let mut world = World::new(self.plan, self.game.into_game())?;
        let followed = world.follow(trace);
        match (&world.failure, followed) {
            (Some(error), _) => Err(world.fault(error)),
            (None, Err(stray)) => Err(world.fault(stray)),
            (None, Ok(())) => Ok(world.transcript),
        }
    }
}
