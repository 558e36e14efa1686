//! Starting, polling and ending strands.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::Poll;

use super::Engine;
use super::jobs::Job;
use super::records::{Code, Owned, Ready, Strand, discard};
use crate::arena::{RunKey, StepKey, StrandKey};
use crate::error::{Error, ErrorKind, Result, contain};
use crate::run::{Outcome, RunCell};
use crate::save::format::{Journal, Memory};
use crate::scene::Scene;
use crate::scene::order::{Body, StepResult};
use crate::scene::snapshot::Turn;

/// Stops endless recursion, which would otherwise take all memory within one tick.
const MAX_DEPTH: usize = 256;

/// What the executor does in one call to `settle`, if a strand keeps waking itself.
const POLLS_PER_SETTLE: usize = 256;

impl<G: 'static> Engine<G> {
    /// Adds a strand with no code yet. It has its parent's scene and version, or else its run's.
    pub(super) fn add_strand(&mut self, run: RunKey, parent: Option<StepKey>) -> Result<StrandKey> {
        let record = self.runs.get(run).ok_or_else(|| Error::corrupt("a strand has no run"))?;
        let above = parent.and_then(|step| self.strands.get(self.steps.get(step)?.strand));
        let (scene, version, depth) = match above {
            Some(above) => (&above.scene, above.cx.version, above.depth + 1),
            None => (&record.scene.name, record.scene.version, 0),
        };
        if depth > MAX_DEPTH {
            return Err(ErrorKind::TooDeep { limit: MAX_DEPTH }.into());
        }
        let (outbox, RunCell { id, stage, .. }) = (self.outbox.clone(), &*record.cell);
        let origin = above.map_or_else(|| self.origin(Some(*id), stage), |it| it.cx.origin.clone());
        let strand = Strand {
            run,
            parent,
            depth,
            scene: scene.clone(),
            cx: Scene { outbox, run: *id, origin, version },
            code: Code::Dormant(Memory::Journal(Journal::default())),
            open: Vec::new(),
            last_site: None,
            woken_by_foreigner: false,
            waking: false,
        };
        let key = self.strands.insert(strand);
        let link = match parent {
            Some(step) => self.steps.get_mut(step).map(|step| &mut step.child),
            None => self.runs.get_mut(run).map(|run| &mut run.root),
        };
        link.into_iter().for_each(|link| *link = Some(key));
        Ok(key)
    }

    pub(super) fn rename_strand(&mut self, key: StrandKey, scene: &Arc<str>, version: u32) {
        if let Some(strand) = self.strands.get_mut(key) {
            (strand.scene, strand.cx.version) = (scene.clone(), version);
        }
    }

    /// For a loaded part, whose parent may have turned out to be a call to another scene.
    pub(super) fn inherit_scene(&mut self, key: StrandKey) {
        let step = self.strands.get(key).and_then(|strand| self.steps.get(strand.parent?));
        if let Some(above) = step.and_then(|step| self.strands.get(step.strand)) {
            self.rename_strand(key, &above.scene.clone(), above.cx.version);
        }
    }

    /// Gives a strand its code, without running any of it.
    pub(super) fn install(&mut self, key: StrandKey, body: Body<G>) {
        let Some(strand) = self.strands.get_mut(key) else { return };
        strand.code = match body {
            Body::Snapshot(snapshot) => Code::Snapshot(snapshot),
            Body::Async(make) => {
                let (outbox, mut future) = (self.outbox.clone(), make(strand.cx.clone()));
                // A wake that the engine did not cause waits its turn like any result.
                let task = self.strand_executor.spawn(poll_fn(move |cx| {
                    if outbox.driven.get() == Some(key) {
                        outbox.driven_waker.set(cx.waker().data().addr());
                        return future.as_mut().poll(cx);
                    }
                    outbox.nudges.borrow_mut().push(key);
                    Poll::Pending
                }));
                Code::Async(Owned(task), Journal::default())
            }
        };
    }

    /// Lets a strand go as far as it can, and sees to what it ordered.
    pub(super) fn resume(&mut self, key: StrandKey, game: &mut G) {
        let ended = match self.strands.get(key).map(|strand| &strand.code) {
            Some(Code::Async(..)) => self.poll_async(key),
            Some(Code::Snapshot(_)) => self.poll_snapshot(key, game),
            Some(Code::Dormant(_)) | None => None,
        };
        let Some(result) = ended else { return self.follow_up(key, game) };
        self.jobs.push(Job::Finish(key, result));
        self.gather(Some(key));
    }

    pub(super) fn poll_async(&mut self, key: StrandKey) -> Option<StepResult> {
        let limit = self.limits.steps_per_tick;
        let Code::Async(Owned(task), _) = &mut self.strands.get_mut(key)?.code else { return None };
        task.wake();
        self.outbox.driven.set(Some(key));
        let settled = (0..=limit / POLLS_PER_SETTLE).any(|_| self.strand_executor.settle());
        self.outbox.driven.set(None);
        match task.try_take() {
            Some(ended) => Some(ended.unwrap_or_else(|error| Err(Error::from_task(error)))),
            None => (!settled).then(|| Err(ErrorKind::Runaway { limit }.into())),
        }
    }

    fn poll_snapshot(&mut self, key: StrandKey, game: &mut G) -> Option<StepResult> {
        let now = self.calendar_now();
        let Strand { code: Code::Snapshot(snapshot), cx, run, .. } = self.strands.get_mut(key)?
        else {
            return None;
        };
        let dice = self.runs.get_mut(*run)?.dice.rigged(&self.rig);
        let mut turn = Turn { game, states: &mut self.states, dice, now };
        match contain(|| snapshot.resume(cx, &mut turn)) {
            Ok(Poll::Pending) => None,
            Ok(Poll::Ready(output)) => Some(Ok(output)),
            Err(error) => Some(Err(error)),
        }
    }

    #[inline]
    pub(super) fn collect_nudges(&mut self) {
        if !self.strand_executor.is_settled() || !self.outbox.nudges.borrow().is_empty() {
            self.queue_nudges();
        }
    }

    #[cold]
    fn queue_nudges(&mut self) {
        self.strand_executor.settle();
        for key in self.outbox.nudges.take() {
            if let Some(strand) = self.strands.get_mut(key) {
                strand.woken_by_foreigner = true;
                self.ready.push_back(Ready::Nudge(key));
            }
        }
    }

    pub(super) fn nudge(&mut self, key: StrandKey, game: &mut G) {
        let Some(run) = self.strands.get(key).map(|strand| strand.run) else { return };
        let Some(record) = self.runs.get_mut(run) else { return };
        match record.spent.one_more(self.ticks, &self.limits) {
            Ok(()) => self.resume(key, game),
            Err(error) => {
                self.fail_run(run, error, self.strands.get(key).map(Strand::latest_place))
            }
        }
    }

    pub(super) fn finish_strand(&mut self, key: StrandKey, result: StepResult) {
        let Some(strand) = self.strands.get(key) else { return };
        let result = result.map_err(|error| error.at(strand.latest_place()));
        match (strand.parent, strand.run) {
            (Some(step), _) if !result.as_ref().is_err_and(Error::is_fatal) => {
                self.remove_strand(key);
                self.settle(step, result);
            }
            (_, run) => self.end_run(run, result.map_or_else(Outcome::Failed, Outcome::Finished)),
        }
    }

    /// Dropping the code orders its steps closed and its cleanup run, in Rust's drop order.
    pub(super) fn remove_strand(&mut self, key: StrandKey) {
        if let Some(strand) = self.strands.remove(key) {
            // For steps that were forgotten or smuggled out, and so are never dropped.
            self.jobs.extend(strand.open.into_iter().map(Job::Close));
            discard(strand.code);
        }
    }

    /// A run's strands, parents first.
    pub(super) fn strands_of(&self, run: RunKey) -> Vec<&Strand<G>> {
        let root = self.runs.get(run).and_then(|run| self.strands.get(run.root?));
        let mut found = Vec::from_iter(root);
        let mut next = 0;
        while let Some(strand) = found.get(next).copied() {
            let open = self.in_order(&strand.open);
            found.extend(
                open.iter().filter_map(|key| self.strands.get(self.steps.get(*key)?.child?)),
            );
            next += 1;
        }
        found
    }

    /// A run's open steps, in the order of issue.
    pub(super) fn steps_of(&self, run: RunKey) -> Vec<StepKey> {
        self.in_order(self.strands_of(run).into_iter().flat_map(|strand| &strand.open))
    }

    pub(super) fn in_order<'a>(
        &self,
        steps: impl IntoIterator<Item = &'a StepKey>,
    ) -> Vec<StepKey> {
        let mut steps: Vec<_> = steps.into_iter().copied().collect();
        steps.sort_unstable_by_key(|key| self.steps.get(*key).map(|step| step.serial));
        steps
    }
}
