//! The runs, their strands, and the steps that those have open.

use std::rc::Rc;

use super::coroutine::Coroutine;
use super::order::{AnySnapshot, Body, Context, State, StepRecord};
use super::parts::clocks::Alarm;
use super::place::Dormant;
use super::run_record::{RunRecord, waiting_bytes};
use crate::base::arena::{Arena, OfRun, OfStep, OfStrand, RunKey, StepKey, StrandKey};
use crate::base::error::{ErrorKind, Place, Result};
use crate::base::time::{Lag, Nanos};
use crate::run::cell::Phase;
use crate::save::format::SavedStep;

/// Stops endless recursion, which would otherwise take all memory within one tick.
const MAX_DEPTH: u16 = 256;

pub(crate) enum Code {
    Dormant(Dormant),
    Async(Coroutine),
    Snapshot(Box<dyn AnySnapshot>),
}

impl Code {
    pub(crate) fn new(body: Body, context: &Rc<Context>) -> Self {
        match body {
            Body::Async(start) => Self::Async(Coroutine::new(start(context.clone()))),
            Body::Laps(laps) => Self::Async(Coroutine::of_laps(laps, context)),
            Body::Snapshot(snapshot) => Self::Snapshot(snapshot),
        }
    }
}

pub(crate) struct Strand {
    pub(crate) run: RunKey,
    pub(crate) parent: Option<StepKey>,
    pub(crate) context: Rc<Context>,
    pub(crate) code: Code,
    /// The least of what it has been given in the frame `lag_frame`, so that a wait after a join
    /// counts from the last of its deadlines.
    pub(crate) lag: Lag,
    lag_frame: u32,
    depth: u16,
    latest_open: Option<StepKey>,
}

impl Strand {
    #[inline]
    pub(crate) fn carry(&mut self, lag: Lag, frame: u32) {
        self.lag = if self.lag_frame == frame { self.lag.min(lag) } else { lag };
        self.lag_frame = frame;
    }

    #[inline]
    pub(crate) fn coroutine(&self) -> Option<&Coroutine> {
        if let Code::Async(coroutine) = &self.code { Some(coroutine) } else { None }
    }

    #[inline]
    pub(crate) fn coroutine_mut(&mut self) -> Option<&mut Coroutine> {
        if let Code::Async(coroutine) = &mut self.code { Some(coroutine) } else { None }
    }

    pub(crate) fn latest_place(&self) -> Place {
        let scene = &self.context.scene;
        self.coroutine().map_or_else(|| Place::in_scene(scene), |it| it.latest_place(scene))
    }
}

#[derive(Default)]
pub(crate) struct Tree {
    runs: Arena<OfRun, RunRecord>,
    strands: Arena<OfStrand, Strand>,
    steps: Arena<OfStep, Rc<StepRecord>>,
    serials_made: u64,
    /// Of the runs that have yet to start.
    waiting_bytes: usize,
}

impl Tree {
    pub(crate) fn new(serials_made: u64) -> Self {
        Self { serials_made, ..Self::default() }
    }

    pub(crate) fn serials_made(&self) -> u64 {
        self.serials_made
    }

    #[inline]
    pub(crate) fn next_serial(&mut self) -> u64 {
        self.serials_made += 1;
        self.serials_made
    }

    #[inline]
    pub(crate) fn run(&self, key: RunKey) -> Option<&RunRecord> {
        self.runs.get(key)
    }

    #[inline]
    pub(crate) fn run_mut(&mut self, key: RunKey) -> Option<&mut RunRecord> {
        self.runs.get_mut(key)
    }

    #[inline]
    pub(crate) fn strand(&self, key: StrandKey) -> Option<&Strand> {
        self.strands.get(key)
    }

    #[inline]
    pub(crate) fn strand_mut(&mut self, key: StrandKey) -> Option<&mut Strand> {
        self.strands.get_mut(key)
    }

    #[inline]
    pub(crate) fn step(&self, key: StepKey) -> Option<&StepRecord> {
        self.steps.get(key).map(|step| &**step)
    }

    #[inline]
    pub(crate) fn step_and_run(&mut self, key: StepKey) -> Option<(&StepRecord, &mut RunRecord)> {
        let step = self.steps.get(key)?;
        Some((step, self.runs.get_mut(step.run().key)?))
    }

    #[inline]
    pub(crate) fn strand_and_run(
        &mut self,
        key: StrandKey,
    ) -> Option<(&mut Strand, &mut RunRecord)> {
        let strand = self.strands.get_mut(key)?;
        let run = self.runs.get_mut(strand.run)?;
        Some((strand, run))
    }

    /// That of the run that is added next.
    pub(crate) fn next_run_key(&self) -> RunKey {
        self.runs.next_key()
    }

    pub(crate) fn waiting_bytes(&self) -> usize {
        self.waiting_bytes
    }

    /// It counts as waiting until [`note_start`](Self::note_start).
    pub(crate) fn add_run(&mut self, run: RunRecord) {
        self.waiting_bytes += waiting_bytes(&run.args);
        self.runs.insert(run);
    }

    /// For a run whose phase has become `Running`.
    pub(crate) fn note_start(&mut self, key: RunKey) {
        self.waiting_bytes -= self.runs.get(key).map_or(0, |run| waiting_bytes(&run.args));
    }

    pub(crate) fn remove_run(&mut self, key: RunKey) -> Option<RunRecord> {
        if self.runs.get(key)?.cell.phase.get() != Phase::Running {
            self.note_start(key);
        }
        self.runs.remove(key)
    }

    /// It becomes the child of `parent`, or else the root of its run.
    pub(crate) fn add_strand(
        &mut self,
        parent: Option<StepKey>,
        context: Rc<Context>,
        code: Code,
    ) -> Result<StrandKey> {
        let above = parent.and_then(|step| self.strands.get(self.steps.get(step)?.source.strand?));
        let (lag, lag_frame, depth) =
            above.map_or((Lag::NONE, 0, 0), |above| (above.lag, above.lag_frame, above.depth + 1));
        if depth > MAX_DEPTH {
            return Err(ErrorKind::TooDeep { limit: MAX_DEPTH.into() }.into());
        }
        let run = context.run.key;
        let strand =
            Strand { run, parent, context, code, lag, lag_frame, depth, latest_open: None };
        let key = self.strands.insert(strand);
        match parent {
            Some(step) => self.steps.get(step).map(|it| *it.state.borrow_mut() = State::Child(key)),
            None => self.runs.get_mut(run).map(|run| run.root = Some(key)),
        };
        Ok(key)
    }

    /// Its steps stay, until each is closed.
    pub(crate) fn remove_strand(&mut self, key: StrandKey) -> Option<Strand> {
        self.strands.remove(key)
    }

    /// Steps are added in the order of their serials.
    #[inline]
    pub(crate) fn add_step(
        &mut self,
        step: Rc<StepRecord>,
        serial: u64,
        since: Nanos,
    ) -> Option<StepKey> {
        let (owner, key) = (self.strands.get_mut(step.source.strand?)?, self.steps.next_key());
        let earlier = owner.latest_open.replace(key);
        step.key.set(Some(key));
        step.serial.set(serial);
        step.since.set(since);
        step.alarm.set(Alarm::None);
        step.earlier.set(earlier);
        step.later.set(None);
        earlier.and_then(|it| self.steps.get(it)).inspect(|it| it.later.set(Some(key)));
        Some(self.steps.insert(step))
    }

    pub(crate) fn add_dormant_step(
        &mut self,
        strand: StrandKey,
        saved: Dormant,
    ) -> Option<StepKey> {
        let (SavedStep(serial, _, since, _), owner) = (saved.step(), self.strands.get(strand)?);
        let (serial, since, context) = (*serial, *since, owner.context.clone());
        self.add_step(StepRecord::blank(context, Some(strand), Some(saved.into())), serial, since)
    }

    /// Puts the scene's new step in the place of a dormant one. Gives what was saved of that, and
    /// what the new one is to do.
    pub(crate) fn bind(&mut self, key: StepKey, new: Rc<StepRecord>) -> Option<(Dormant, State)> {
        let old = self.steps.get_mut(key)?;
        let (saved, work) = (Dormant::clone(old.dormant.as_ref()?), new.state.take());
        new.key.set(Some(key));
        new.state.swap(&old.state);
        new.serial.set(old.serial.get());
        new.since.set(old.since.get());
        new.alarm.set(Alarm::None);
        new.earlier.set(old.earlier.get());
        new.later.set(old.later.get());
        *old = new;
        Some((saved, work))
    }

    #[inline]
    pub(crate) fn remove_step(&mut self, key: StepKey) -> Option<Rc<StepRecord>> {
        let step = self.steps.remove(key)?;
        let (earlier, later) = (step.earlier.get(), step.later.get());
        earlier.and_then(|it| self.steps.get(it)).inspect(|it| it.later.set(later));
        match (later, step.source.strand) {
            (Some(later), _) => self.steps.get(later).map(|later| later.earlier.set(earlier)),
            (None, owner) => {
                owner.and_then(|it| self.strands.get_mut(it)).map(|it| it.latest_open = earlier)
            }
        };
        Some(step)
    }

    /// A step that has left its scene would otherwise keep its cue open.
    pub(crate) fn clear_steps(&self) {
        self.steps.values().for_each(|step| step.clear());
    }

    /// Latest first.
    #[inline]
    pub(crate) fn open_steps<'a>(
        &'a self,
        strand: &Strand,
    ) -> impl Iterator<Item = (StepKey, &'a StepRecord)> + use<'a> {
        let find = |key: Option<StepKey>| key.zip(self.step(key?));
        std::iter::successors(find(strand.latest_open), move |(_, step)| find(step.earlier.get()))
    }

    /// Parents first, and otherwise in the order in which they began.
    pub(crate) fn strands_of(&self, run: RunKey, found: &mut Vec<StrandKey>) {
        found.clear();
        found.extend(self.runs.get(run).and_then(|run| run.root));
        let mut next = 0;
        while let Some(strand) = found.get(next).and_then(|key| self.strands.get(*key)) {
            let first_child = found.len();
            found.extend(self.open_steps(strand).filter_map(|(_, step)| step.child()));
            found[first_child..].reverse();
            next += 1;
        }
    }

    /// A run's open steps, in the order of issue.
    pub(crate) fn steps_of(&self, run: RunKey) -> Vec<StepKey> {
        let mut strands = Vec::new();
        self.strands_of(run, &mut strands);
        let open = strands.iter().filter_map(|key| self.strands.get(*key));
        let mut steps: Vec<_> = open.flat_map(|strand| self.open_steps(strand)).collect();
        steps.sort_unstable_by_key(|(_, step)| step.serial.get());
        steps.into_iter().map(|(key, _)| key).collect()
    }

    pub(crate) fn place_of(&self, key: StepKey) -> Option<Place> {
        self.step(key).map(StepRecord::place)
    }
}
