//! The runs, their strands, and the steps that those have open.

use std::rc::Rc;

use super::coroutine::{Coroutine, numbered_place};
use super::order::{AnySnapshot, Body, Context, Port};
use super::parts::clocks::Alarm;
use super::run_record::RunRecord;
use super::wait::contract::Wait;
use crate::base::arena::{Arena, OfRun, OfStep, OfStrand, RunKey, StepKey, StrandKey};
use crate::base::error::{ErrorKind, Place, Result};
use crate::base::shared::Shared;
use crate::base::time::{Lag, Nanos};
use crate::journal::identity::{StepName, readable};
use crate::journal::transcript::StepResult;
use crate::save::format::{Address, SavedRun, SavedStep, SavedStrand};

/// Stops endless recursion, which would otherwise take all memory within one tick.
const MAX_DEPTH: u16 = 256;

/// A strand or a step in a save, which the scene's code has yet to take up.
#[derive(Clone)]
pub(crate) struct Dormant {
    pub(crate) run: Shared<SavedRun>,
    pub(crate) strand: u32,
    pub(crate) step: u32,
}

impl Dormant {
    pub(crate) fn strand(&self) -> &SavedStrand {
        &self.run.strands[self.strand as usize]
    }

    pub(crate) fn step(&self) -> &SavedStep {
        &self.strand().open[self.step as usize]
    }

    /// That of a snapshot scene's step.
    pub(crate) fn label(&self) -> Option<&str> {
        if let Address::Label(label) = &self.step().1 { Some(label) } else { None }
    }
}

/// How a step is known where no journal knows it.
pub(crate) enum Alias {
    /// In a snapshot scene.
    Name(StepName),
    Dormant(Dormant),
}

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

    #[inline]
    fn alias(&self, name: StepName) -> Option<Box<Alias>> {
        matches!(self.code, Code::Snapshot(_)).then(|| Box::new(Alias::Name(name)))
    }

    /// As the journal or a save has it.
    pub(crate) fn label(&self, step: &StepRecord) -> String {
        match (step.alias.as_deref(), step.port.as_ref().zip(self.coroutine())) {
            (Some(Alias::Name(name)), _) => name.label(),
            (Some(Alias::Dormant(dormant)), _) => dormant.label().unwrap_or("step").to_owned(),
            (_, Some((port, coroutine))) => coroutine.journal.label(port.bookmark.get()).to_owned(),
            (None, None) => String::new(),
        }
    }

    pub(crate) fn place(&self, step: &StepRecord) -> Place {
        let (scene, label) = (&self.context.scene, self.label(step));
        match step.port.as_ref().filter(|_| self.coroutine().is_some()) {
            Some(port) => {
                numbered_place(scene, port.number(), readable(&label), Some(port.source.site))
            }
            // A snapshot scene's site would be the interpreter's, which tells an author nothing.
            None => Place { detail: Some(readable(&label).to_owned()), ..Place::in_scene(scene) },
        }
    }

    pub(crate) fn latest_place(&self) -> Place {
        let scene = &self.context.scene;
        self.coroutine().map_or_else(|| Place::in_scene(scene), |it| it.latest_place(scene))
    }
}

pub(crate) enum State {
    Waiting(Box<dyn Wait>),
    Child(StrandKey),
    Settled(StepResult),
    /// It is being opened, or is dormant.
    New,
}

pub(crate) struct StepRecord {
    pub(crate) serial: u64,
    pub(crate) run: RunKey,
    pub(crate) strand: StrandKey,
    pub(crate) since: Nanos,
    /// `None` until a dormant step is taken up.
    pub(crate) port: Option<Rc<Port>>,
    pub(crate) alias: Option<Box<Alias>>,
    pub(crate) state: State,
    pub(crate) alarm: Alarm,
    /// Its neighbours among its strand's open steps.
    earlier: Option<StepKey>,
    later: Option<StepKey>,
}

impl StepRecord {
    pub(crate) fn dormant(&self) -> Option<&Dormant> {
        if let Alias::Dormant(dormant) = self.alias.as_deref()? { Some(dormant) } else { None }
    }

    pub(crate) fn wait(&self) -> Option<&dyn Wait> {
        if let State::Waiting(wait) = &self.state { Some(&**wait) } else { None }
    }
}

#[derive(Default)]
pub(crate) struct Tree {
    runs: Arena<OfRun, RunRecord>,
    strands: Arena<OfStrand, Strand>,
    steps: Arena<OfStep, StepRecord>,
    serials_made: u64,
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
        self.steps.get(key)
    }

    #[inline]
    pub(crate) fn step_mut(&mut self, key: StepKey) -> Option<&mut StepRecord> {
        self.steps.get_mut(key)
    }

    #[inline]
    pub(crate) fn step_and_run(
        &mut self,
        key: StepKey,
    ) -> Option<(&mut StepRecord, &mut RunRecord)> {
        let step = self.steps.get_mut(key)?;
        let run = self.runs.get_mut(step.run)?;
        Some((step, run))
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

    pub(crate) fn add_run(&mut self, run: RunRecord) {
        self.runs.insert(run);
    }

    pub(crate) fn remove_run(&mut self, key: RunKey) -> Option<RunRecord> {
        self.runs.remove(key)
    }

    /// It becomes the child of `parent`, or else the root of its run.
    pub(crate) fn add_strand(
        &mut self,
        parent: Option<StepKey>,
        context: Rc<Context>,
        code: Code,
    ) -> Result<StrandKey> {
        let above = parent.and_then(|step| self.strands.get(self.steps.get(step)?.strand));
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
            Some(step) => self.steps.get_mut(step).map(|step| step.state = State::Child(key)),
            None => self.runs.get_mut(run).map(|run| run.root = Some(key)),
        };
        Ok(key)
    }

    /// Its steps stay, until each is closed.
    pub(crate) fn remove_strand(&mut self, key: StrandKey) -> Option<Strand> {
        self.strands.remove(key)
    }

    /// For a step that the scene has just made.
    #[inline]
    pub(crate) fn add_step(
        &mut self,
        strand: StrandKey,
        serial: u64,
        since: Nanos,
        port: Rc<Port>,
        name: StepName,
    ) -> Option<StepKey> {
        port.key.set(Some(self.steps.next_key()));
        self.link_step(strand, serial, since, Some(port), |strand| strand.alias(name))
    }

    pub(crate) fn add_dormant_step(
        &mut self,
        strand: StrandKey,
        saved: Dormant,
    ) -> Option<StepKey> {
        let SavedStep(serial, _, since, _) = *saved.step();
        self.link_step(strand, serial, since, None, |_| Some(Box::new(Alias::Dormant(saved))))
    }

    /// Joins a dormant step to the scene's new one, and gives what was saved of it.
    pub(crate) fn bind(&mut self, key: StepKey, port: Rc<Port>, name: StepName) -> Option<Dormant> {
        let step = self.steps.get_mut(key)?;
        let saved = step.dormant()?.clone();
        port.key.set(Some(key));
        (step.port, step.alias) = (Some(port), self.strands.get(step.strand)?.alias(name));
        Some(saved)
    }

    /// Steps are added in the order of their serials.
    #[inline]
    fn link_step(
        &mut self,
        strand: StrandKey,
        serial: u64,
        since: Nanos,
        port: Option<Rc<Port>>,
        alias: impl FnOnce(&Strand) -> Option<Box<Alias>>,
    ) -> Option<StepKey> {
        let owner = self.strands.get_mut(strand)?;
        let (run, earlier, alias) = (owner.run, owner.latest_open, alias(owner));
        let (state, alarm, later) = (State::New, Alarm::None, None);
        let record =
            StepRecord { serial, run, strand, since, port, alias, state, alarm, earlier, later };
        let key = self.steps.insert(record);
        owner.latest_open = Some(key);
        if let Some(earlier) = earlier.and_then(|earlier| self.steps.get_mut(earlier)) {
            earlier.later = Some(key);
        }
        Some(key)
    }

    #[inline]
    pub(crate) fn remove_step(&mut self, key: StepKey) -> Option<StepRecord> {
        let step = self.steps.remove(key)?;
        if let Some(earlier) = step.earlier.and_then(|earlier| self.steps.get_mut(earlier)) {
            earlier.later = step.later;
        }
        match step.later {
            Some(later) => self.steps.get_mut(later).map(|later| later.earlier = step.earlier),
            None => self.strands.get_mut(step.strand).map(|it| it.latest_open = step.earlier),
        };
        Some(step)
    }

    /// Latest first.
    pub(crate) fn open_steps<'a>(
        &'a self,
        strand: &Strand,
    ) -> impl Iterator<Item = (StepKey, &'a StepRecord)> + use<'a> {
        let find = |key: Option<StepKey>| key.zip(self.steps.get(key?));
        std::iter::successors(find(strand.latest_open), move |(_, step)| find(step.earlier))
    }

    /// Parents first, and otherwise in the order in which they began.
    pub(crate) fn strands_of(&self, run: RunKey, found: &mut Vec<StrandKey>) {
        found.clear();
        found.extend(self.runs.get(run).and_then(|run| run.root));
        let mut next = 0;
        while let Some(strand) = found.get(next).and_then(|key| self.strands.get(*key)) {
            let first_child = found.len();
            found.extend(self.open_steps(strand).filter_map(|(_, step)| match step.state {
                State::Child(child) => Some(child),
                _ => None,
            }));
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
        steps.sort_unstable_by_key(|(_, step)| step.serial);
        steps.into_iter().map(|(key, _)| key).collect()
    }

    pub(crate) fn place_of(&self, key: StepKey) -> Option<Place> {
        let step = self.steps.get(key)?;
        Some(self.strands.get(step.strand)?.place(step))
    }
}
