//! The life of a step: opened, settled, then delivered or closed.

use std::cell::RefCell;
use std::mem;
use std::panic::AssertUnwindSafe;
use std::rc::Rc;
use std::time::Duration;

use futures::FutureExt;

use super::Engine;
use super::jobs::Opening;
use super::records::{Code, Foreign, Owned, Ready, StepRecord, Strand, Timer, Wait, discard};
use crate::arena::{RunKey, StepKey, StrandKey};
use crate::codec::{Encoded, encode};
use crate::error::{Error, Place, Result, contain};
use crate::identity::Label;
use crate::save::format::Address;
use crate::scene::order::{Claimant, Issue, Query, StepResult, Work};
use crate::scene::snapshot::Turn;
use crate::scene::step::Port;

pub(super) type ForeignResults = Rc<RefCell<Vec<(StepKey, StepResult)>>>;

/// Which queue a settled step joins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Release {
    Soon,
    /// In its run's own queue: as skip's budget allows, or once the run resumes.
    Held,
    /// After the replies that come before the next tick, whether or not a save collects it first.
    AfterReplies,
}

impl<G: 'static> Engine<G> {
    /// It waits for nothing yet.
    #[inline]
    pub(super) fn add_step(
        &mut self,
        strand_key: StrandKey,
        serial: u64,
        address: Address,
        since: Duration,
    ) -> Option<StepKey> {
        let strand = self.strands.get_mut(strand_key)?;
        let key = self.steps.insert(StepRecord {
            serial,
            run: strand.run,
            strand: strand_key,
            position: strand.open.len(),
            address,
            since,
            port: None,
            site: None,
            wait: Wait::Child,
            timer: None,
            child: None,
        });
        strand.open.push(key);
        Some(key)
    }

    /// Joins the scene's end of a step to the engine's.
    #[inline]
    pub(super) fn bind(&mut self, key: StepKey, issue: &Issue<G>) -> Option<RunKey> {
        let step = self.steps.get_mut(key)?;
        (step.port, step.site) = (issue.port.clone(), Some(issue.site));
        step.port.as_ref()?.bind(key);
        Some(step.run)
    }

    pub(super) fn open_step(&mut self, opening: Opening<G>, game: &mut G) {
        let Opening { strand, address, issue } = opening;
        let Some(waking) =
            self.strands.get(strand).map(|it| it.waking).filter(|_| issue.is_awaited())
        else {
            return discard(issue);
        };
        if waking
            && let Address::Label(Label::Issued(name)) = &address
            && let Some(dormant) = self.find_dormant(strand, name)
        {
            return self.adopt_in_tick(dormant, issue);
        }
        let serial = self.next_serial();
        let Some(key) = self.add_step(strand, serial, address, self.time) else { return };
        let Some(run) = self.bind(key, &issue) else { return };
        if let Some(result) = self.begin(key, run, issue.work, game).transpose() {
            self.settle(key, result);
        }
    }

    /// Starts a step's work, and gives its result if that is known at once.
    fn begin(
        &mut self,
        key: StepKey,
        run: RunKey,
        work: Work<G>,
        game: &mut G,
    ) -> Result<Option<Encoded>> {
        match work {
            Work::Query(query) => return self.query(run, query, game).map(Some),
            Work::Play(request) => {
                let limit = self.limits.steps_per_tick;
                let runaway = crate::ErrorKind::Runaway { limit };
                self.plays_left = self.plays_left.checked_sub(1).ok_or(runaway)?;
                return encode(&self.play(*request?)?.id).map(Some);
            }
            Work::CheckLoan(stage) => {
                return self.check_loan(run, &stage).map(|()| Some(Encoded::Null));
            }
            Work::Loan(stage) => {
                let granted = self.lend(stage, key, run);
                self.set_wait(key, Wait::Loan(granted), None);
            }
            Work::Timer(length, expiry) => {
                self.set_wait(key, Wait::Timer(length, expiry), Some(length))
            }
            Work::Calendar(time) => self.set_wait(key, Wait::Calendar(time), None),
            Work::Frames(work) => {
                let mover = work.mover();
                self.set_wait(key, Wait::Frames(Some(work), mover), None);
            }
            Work::Ask(cue, quorum) => self.ask(key, run, cue, quorum)?,
            Work::Foreign(start, kind) => {
                self.set_wait(key, Wait::Foreign(Foreign::Unstarted(Some(start)), kind), None);
                self.offer_to_skip(key);
                self.start_foreign(key, game);
            }
            Work::Strand(body) => {
                let child = self.add_strand(run, Some(key))?;
                self.install(child, body);
                self.resume(child, game);
            }
            Work::Call(request) => {
                let request = request?;
                let scene = self.registry.get(&request.scene)?;
                let body = scene.body(&request.args)?;
                let child = self.add_strand(run, Some(key))?;
                self.rename_strand(child, &scene.name, scene.version);
                self.install(child, body);
                self.resume(child, game);
            }
            // These are never awaited, so they do not come this way.
            Work::Nothing | Work::Apply(_) | Work::Cleanup(_) | Work::Tell(_) | Work::Cancel(_) => {
            }
        }
        Ok(None)
    }

    fn query(&mut self, run: RunKey, query: Query<G>, game: &mut G) -> StepResult {
        let now = self.calendar_now();
        let Some(run) = self.runs.get_mut(run) else { return Ok(Encoded::Null) };
        let dice = run.dice.rigged(&self.rig);
        contain(|| query(&mut Turn { game, states: &mut self.states, dice, now }))
    }

    #[inline(always)]
    pub(super) fn set_wait(&mut self, key: StepKey, wait: Wait<G>, time_left: Option<Duration>) {
        match self.steps.get_mut(key) {
            Some(step) if !(step.has_clock() || time_left.is_some() || wait.has_clock()) => {
                discard(mem::replace(&mut step.wait, wait));
            }
            _ => self.set_clocked_wait(key, wait, time_left),
        }
    }

    #[inline(never)]
    fn set_clocked_wait(&mut self, key: StepKey, wait: Wait<G>, time_left: Option<Duration>) {
        self.stop_clocks(key);
        if let Some(step) = self.steps.get_mut(key) {
            step.timer = time_left.map(|left| Timer::Stopped { left });
            discard(mem::replace(&mut step.wait, wait));
            self.start_clocks(key);
        }
    }

    pub(super) fn start_foreign(&mut self, key: StepKey, game: &mut G) {
        let Some(step) = self.steps.get_mut(key) else { return };
        let Wait::Foreign(foreign, _) = &mut step.wait else { return };
        let Foreign::Unstarted(start) = foreign else { return };
        let (Some(start), Some(strand)) = (start.take(), self.strands.get(step.strand)) else {
            return;
        };
        let claimant = Claimant { scene: strand.scene.clone(), serial: step.serial };
        match contain(|| Ok(start(game, claimant))) {
            Ok(future) => {
                let results = self.foreign_results.clone();
                let task = self.foreign_executor.spawn(async move {
                    let ended = AssertUnwindSafe(future).catch_unwind().await;
                    let result = ended.unwrap_or_else(|payload| Err(Error::from_panic(payload)));
                    results.borrow_mut().push((key, result));
                });
                *foreign = Foreign::Started { _task: Owned(task) };
            }
            Err(error) => self.settle(key, Err(error)),
        }
    }

    pub(super) fn collect_foreign(&mut self) {
        if self.foreign_executor.is_settled() {
            return;
        }
        self.foreign_executor.settle();
        for (key, result) in self.foreign_results.take() {
            self.settle_for(Release::AfterReplies, key, result);
        }
    }

    pub(super) fn settle(&mut self, key: StepKey, result: StepResult) {
        self.settle_for(Release::Soon, key, result);
    }

    pub(super) fn settle_for(&mut self, release: Release, key: StepKey, result: StepResult) {
        let result = result.map_err(|error| self.locate(error, key));
        self.set_wait(key, Wait::Settled(result), None);
        self.queue(release, key);
    }

    #[inline]
    pub(super) fn queue(&mut self, release: Release, key: StepKey) {
        let Some(step) = self.steps.get(key) else { return };
        match release {
            Release::Soon => self.ready.push_back(Ready::Step(key)),
            Release::Held => {
                let run = self.runs.get_mut(step.run);
                run.into_iter().for_each(|run| run.held.push_back(Ready::Step(key)));
            }
            Release::AfterReplies => drop(self.after_replies.insert(step.serial, key)),
        }
    }

    /// Gives a settled step's result to its strand. This is the moment at which it is journalled.
    pub(super) fn deliver(&mut self, key: StepKey, game: &mut G) {
        let Some(step) = self.steps.get_mut(key) else { return };
        let (Wait::Settled(result), run, strand) = (&mut step.wait, step.run, step.strand) else {
            return;
        };
        let Some(record) = self.runs.get_mut(run) else { return };
        let spent = record.spent.one_more(self.ticks, &self.limits);
        if let Err(error) = spent.and_then(|()| hand_over(result, step.port.as_deref())) {
            return self.fail_run(run, error, self.place_of(key));
        }
        if let Address::Number(number) = step.address
            && let Some(Strand { code: Code::Async(_, journal), .. }) = self.strands.get_mut(strand)
        {
            journal.results.push((number, mem::replace(result, Ok(Encoded::Null))));
        }
        self.unlist(key);
        self.steps.delete(key);
        self.resume(strand, game);
    }

    /// Withdraws a step that its scene no longer wants.
    pub(super) fn close_step(&mut self, key: StepKey) {
        self.stop_clocks(key);
        self.unlist(key);
        let Some(step) = self.steps.remove(key) else { return };
        if let Some(stage) = step.loan() {
            self.hand_back(stage, key);
        }
        if let Some(child) = step.child {
            self.remove_strand(child);
        }
        discard(step);
    }

    /// Takes a step out of its strand's `open`.
    #[inline]
    fn unlist(&mut self, key: StepKey) {
        let Some(&StepRecord { strand, position, .. }) = self.steps.get(key) else { return };
        if let Some(strand) = self.strands.get_mut(strand) {
            strand.open.swap_remove(position);
            let moved = strand.open.get(position).and_then(|key| self.steps.get_mut(*key));
            moved.into_iter().for_each(|moved| moved.position = position);
        }
    }

    pub(super) fn place_of(&self, key: StepKey) -> Option<Place> {
        let step = self.steps.get(key)?;
        Some(self.strands.get(step.strand)?.place(&step.address, step.site))
    }

    #[cold]
    pub(super) fn locate(&self, error: Error, key: StepKey) -> Error {
        error.at(self.place_of(key))
    }
}

#[inline]
fn hand_over(result: &StepResult, port: Option<&dyn Port>) -> Result {
    match result {
        Err(error) if error.is_fatal() => Err(error.clone()),
        _ => port.map_or(Ok(()), |port| port.deliver(result)),
    }
}
