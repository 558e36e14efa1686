//! Bringing loaded strands back to life.
//!
//! A load first makes every strand and open step a dormant record. The scene's code then issues
//! its steps again, and each that is still open *adopts* its record.

use std::collections::VecDeque;
use std::rc::Rc;

use super::pending::{DormantSteps, Revival};
use super::replay::{Replay, restore_snapshot};
use crate::base::arena::{StepKey, StrandKey};
use crate::base::error::{Error, Result, contain, discard};
use crate::codec::Encoded;
use crate::engine::core::Engine;
use crate::engine::coroutine::Coroutine;
use crate::engine::order::{Body, Context, Order, State, StepRecord, Work};
use crate::engine::place::Dormant;
use crate::engine::registry::Registered;
use crate::engine::steps::Clockwork;
use crate::engine::tree::Code;
use crate::engine::wait::any::AnyWait;
use crate::engine::wait::contract::{WAITING, misfit};
use crate::engine::wait::ending::{Ending, Interest};
use crate::journal::transcript::Transcript;
use crate::save::format::{Address, Progress, SavedStep, Version};

/// The bringing back of one run, or of one child of a snapshot scene.
#[derive(Default)]
pub(super) struct Adoption {
    /// Steps that are joined to their records, and have yet to be looked at.
    steps: VecDeque<(StepKey, Dormant, State)>,
    /// Restoring a wait changes the engine's parts, so it is left until every replay has held.
    waits: Vec<(StepKey, Dormant, AnyWait)>,
    /// Whether a replay has gone astray in a way that another try might not.
    pub(super) may_be_chance: bool,
}

impl Engine {
    pub(super) fn revival(&mut self) -> &mut Revival {
        self.revival.get_or_insert_default()
    }

    /// By the name that it has now.
    pub(super) fn saved_scene(&self, name: &str) -> Result<Rc<Registered>> {
        let renamed = || self.registry.find(self.parts.states.scene_now(name)?);
        self.registry.find(name).or_else(renamed).map_or_else(|| self.registry.get(name), Ok)
    }

    /// Wakes a run's root, or a scene that was called from `caller`.
    pub(super) fn wake_scene(
        &mut self,
        key: StrandKey,
        scene: &Registered,
        args: &Encoded,
        context: impl FnOnce(u32) -> Rc<Context>,
        adoption: &mut Adoption,
    ) -> Result {
        let Some(saved) = self.dormant_strand(key) else { return Ok(()) };
        let (Version(version), known) = (saved.strand().version, scene.version);
        if version > known {
            let reason = format!("it is from version {version} of the scene, and this is {known}");
            return Err(Error::mismatch(reason).in_scene(&scene.name));
        }
        let context = context(version);
        let code = Code::Async(Coroutine::new(scene.start(&context, args)?));
        self.wake(key, &saved, code, context, adoption)
    }

    fn dormant_strand(&self, key: StrandKey) -> Option<Dormant> {
        if let Code::Dormant(saved) = &self.tree.strand(key)?.code {
            Some(saved.clone())
        } else {
            None
        }
    }

    fn wake(
        &mut self,
        key: StrandKey,
        saved: &Dormant,
        code: Code,
        context: Rc<Context>,
        adoption: &mut Adoption,
    ) -> Result {
        let Some(strand) = self.tree.strand_mut(key) else { return Ok(()) };
        strand.context = context.clone();
        let (saved, scene) = (saved.strand(), &context.scene);
        match (code, &saved.journal) {
            (Code::Async(lap), Some(_)) if saved.begins.is_some() && lap.laps.is_some() => {
                strand.code = Code::Async(lap);
                Ok(())
            }
            (Code::Async(coroutine), Some(journal)) if saved.begins.is_none() => {
                let replay = Replay::new(coroutine, context.clone(), key);
                self.replay(key, replay, journal, &saved.open, adoption)
            }
            (Code::Snapshot(mut snapshot), None) => {
                let issues = restore_snapshot(&mut *snapshot, &saved.state, &context, key);
                strand.code = Code::Snapshot(snapshot);
                issues.map(|issues| self.pair_by_name(key, issues, adoption))
            }
            _ => Err(Error::corrupt("a journal and a snapshot have changed places")),
        }
        .map_err(|error| error.in_scene(scene))
    }

    /// Even if it fails, the guards that it has made are armed, so that their cleanup can run.
    fn replay(
        &mut self,
        key: StrandKey,
        mut replay: Replay,
        journal: &Transcript,
        open: &[SavedStep],
        adoption: &mut Adoption,
    ) -> Result {
        let fed = self.outbox.apart(|| replay.feed(journal, &mut self.poller, &self.parts.limits));
        let held = fed.and_then(|()| replay.check_open(open));
        adoption.may_be_chance |= (held.is_err() || replay.drift.is_some()) && !replay.has_panicked;
        let Some(strand) = self.tree.strand_mut(key) else { return held };
        strand.code = Code::Async(replay.coroutine);

        for (step, SavedStep(_, address, _, progress)) in
            self.open_in_order(key).into_iter().zip(open)
        {
            let Address::Number(number) = *address else { continue };
            if let Some(issue) = replay.open.remove(&number) {
                if held.is_ok() || (issue.is_defer() && matches!(progress, Progress::Armed)) {
                    self.bind(step, issue, adoption);
                }
            } else if held.is_ok() {
                self.close_step(step);
            } else if let Progress::Armed = progress {
                let released =
                    replay.released.extract_if(.., |(guard, _)| guard.number() == number);
                for (guard, cleanup) in released {
                    guard.key.set(Some(step));
                    self.outbox.push(Order::Cleanup(guard, cleanup));
                }
            }
        }
        discard((replay.open, replay.released));
        held
    }

    fn open_in_order(&self, strand: StrandKey) -> VecDeque<StepKey> {
        let mut steps = VecDeque::new();
        let open = self.tree.strand(strand).into_iter().flat_map(|it| self.tree.open_steps(it));
        open.for_each(|(step, _)| steps.push_front(step));
        steps
    }

    fn pair_by_name(
        &mut self,
        strand: StrandKey,
        issues: Vec<Rc<StepRecord>>,
        adoption: &mut Adoption,
    ) {
        let (mut dormant, mut new) = (DormantSteps::new(self.open_in_order(strand)), Vec::new());
        for issue in issues {
            let found = dormant.find(&self.tree, &issue.name.borrow());
            match found {
                Some(step) => self.bind(step, issue, adoption),
                None => new.push(issue),
            }
        }
        self.revival().dormant.insert(strand, dormant);
        self.revival().snapshots.push_back((strand, new));
    }

    fn bind(&mut self, step: StepKey, new: Rc<StepRecord>, adoption: &mut Adoption) {
        adoption.steps.extend(self.tree.bind(step, new).map(|(saved, work)| (step, saved, work)));
    }

    /// Adopting a step that awaits a child wakes that child, which gives more steps to adopt.
    pub(super) fn adopt_steps(&mut self, adoption: &mut Adoption) -> Result {
        while let Some((key, saved, work)) = adoption.steps.pop_front() {
            let taken = self.take_up(key, saved, work, adoption);
            taken.map_err(|error| error.at(self.tree.place_of(key)))?;
        }
        Ok(())
    }

    fn take_up(
        &mut self,
        key: StepKey,
        saved: Dormant,
        work: State,
        adoption: &mut Adoption,
    ) -> Result {
        let Some(step) = self.tree.step(key) else { return Ok(()) };
        let (context, progress) = (step.source.context.clone(), &saved.step().3);
        let is_accepted = match (progress, &work) {
            (Progress::Settled(Ok(result), _), State::Waiting(wait)) => wait.accepts(result)?,
            _ => true,
        };
        match (progress, work, step.child()) {
            (Progress::Settled(result, _), work, _) if is_accepted => {
                discard(work);
                if result.is_ok() {
                    contain(|| (step.reading.check)(result.clone()))?;
                }
                step.settle(result.clone());
            }
            (_, State::Ordered(Work::Child(mut body)), Some(child)) => {
                let Some(saved) = self.dormant_strand(child) else { return Ok(()) };
                if let Body::Laps(laps) = &mut body {
                    laps.state = saved.strand().state.clone();
                }
                self.wake(child, &saved, Code::new(body, &context), context, adoption)?;
            }
            (_, State::Ordered(Work::Call(request)), Some(child)) => {
                let scene = self.saved_scene(&request.scene)?;
                let called = |version| context.calling(scene.name.clone(), version);
                self.wake_scene(child, &scene, &request.args, called, adoption)?;
            }
            (&Progress::Run { id, .. }, State::Ordered(Work::Call(_)), _) => {
                let wait = AnyWait::Boxed(Box::new(Ending::new(id, Interest::Result)));
                adoption.waits.push((key, saved, wait));
            }
            (_, State::Waiting(wait), None) => adoption.waits.push((key, saved, wait)),
            (_, State::Ordered(Work::Refused(error)), _) => return Err(error),
            _ => return Err(misfit()),
        }
        Ok(())
    }

    pub(super) fn restore_waits(&mut self, adoption: &mut Adoption) -> Result {
        for (key, saved, wait) in adoption.waits.drain(..) {
            self.tree.step(key).map(|step| step.state.replace(State::Waiting(wait)));
            let progress = &saved.step().3;
            let failed = self.inform(key, |wait, reach| wait.restore(progress, reach).and(WAITING));
            if let Some((error, step)) = failed.zip(self.tree.step(key)) {
                step.clear();
                return Err(error.at(step.place()));
            }
            self.turn_clocks(key, Clockwork::Start);
            self.revival().restored.push(key);
        }
        Ok(())
    }

    /// The dormant step of a snapshot scene that this new one takes up.
    pub(crate) fn find_dormant(&mut self, strand: StrandKey, new: &StepRecord) -> Option<StepKey> {
        self.revival.as_mut()?.dormant.get_mut(&strand)?.find(&self.tree, &new.name.borrow())
    }

    pub(crate) fn adopt_in_tick(&mut self, key: StepKey, issue: Rc<StepRecord>) {
        let (mut adoption, run) = (Adoption::default(), issue.run().key);
        self.bind(key, issue, &mut adoption);
        let adopted =
            self.adopt_steps(&mut adoption).and_then(|()| self.restore_waits(&mut adoption));
        if let Err(error) = adopted {
            self.fail_run(run, error.into_mismatch(), None);
        }
        discard(adoption);
    }
}
