//! The life of an open step: its wait is consulted until it settles, unless it is closed first.

use super::core::Engine;
use super::order::{Order, State, StepRecord};
use super::parts::bundle::Parts;
use super::parts::clocks::{Alarm, Pace};
use super::parts::queue::{Queue, Ready, Release};
use super::run_record::RunRecord;
use super::tree::Tree;
use super::wait::contract::{Game, Reach, Verdict, WAITING, Wait};
use crate::base::arena::{StepKey, StrandKey};
use crate::base::error::{Error, contain, discard};
use crate::base::time::Lag;
use crate::codec::Encoded;
use crate::inspect::trace::StepPhase;
use crate::journal::transcript::StepResult;

/// A step's clocks are on for as long as it waits and its run is not paused.
#[derive(Clone, Copy)]
pub(super) enum Clockwork {
    Start = 1,
    Stop = -1,
}

/// A step that is in the tree, with its run.
struct Open<'a> {
    key: StepKey,
    step: &'a StepRecord,
    run: &'a mut RunRecord,
}

/// A result, and how it is to be queued.
struct Heard(StepResult, Lag, Release);

impl Open<'_> {
    #[inline(always)]
    fn turn(&self, clockwork: Clockwork, parts: &mut Parts) {
        let (Self { key, step, run }, pace) = (self, self.run.lead.pace());
        if run.cell.paused.get() {
            return;
        }
        if pace != Pace::Normal
            && let Some(wait) = step.wait()
        {
            parts.clocks.count(wait.nature(), step.alarm.get(), pace, clockwork as isize);
        }
        match clockwork {
            Clockwork::Start => parts.clocks.start((step.serial.get(), *key), &step.alarm, pace),
            Clockwork::Stop => parts.clocks.stop((step.serial.get(), *key), &step.alarm, pace),
        }
    }

    /// Most waits are off the clocks by the time that they end.
    #[inline]
    fn stop(&self, parts: &mut Parts) {
        let is_off = matches!(self.step.alarm.get(), Alarm::None | Alarm::LastFrame | Alarm::Rung);
        if !is_off || self.run.lead.pace() != Pace::Normal {
            self.turn_rarely(Clockwork::Stop, parts);
        }
    }

    #[inline(never)]
    fn turn_rarely(&self, clockwork: Clockwork, parts: &mut Parts) {
        self.turn(clockwork, parts);
    }

    /// Puts something to its wait, if it is waiting.
    #[inline]
    fn hear(
        &mut self,
        parts: &mut Parts,
        lag: Lag,
        ask: impl FnOnce(&mut dyn Wait, &mut Reach<'_>) -> Verdict,
    ) -> Option<Heard> {
        let Self { key, step, ref mut run } = *self;
        let State::Waiting(wait) = &mut *step.state.borrow_mut() else { return None };
        run.cell.moved.set(true);
        let (serial, alarm, release) = (step.serial.get(), &step.alarm, Release::Soon);
        let mut reach = Reach { parts, run, step: key, serial, alarm, lag, release };
        let result = contain(|| ask(&mut **wait, &mut reach)).transpose()?;
        Some(Heard(result, reach.lag, reach.release))
    }

    /// Its clocks must be off.
    #[inline(always)]
    fn settle(&self, Heard(result, lag, release): Heard, queue: &mut Queue) {
        self.step.settle(result.map_err(|error| self.step.locate(error)));
        queue.push(Ready::Step(self.key), lag, release);
    }
}

impl Tree {
    #[inline]
    fn open_step(&mut self, key: StepKey) -> Option<Open<'_>> {
        self.step_and_run(key).map(|(step, run)| Open { key, step, run })
    }
}

impl Engine {
    #[inline]
    pub(super) fn begin_wait(&mut self, key: StepKey, lag: Lag, game: Game<'_>) {
        let Some(mut open) = self.tree.open_step(key) else { return };
        match open.hear(&mut self.parts, lag, |wait, reach| wait.begin(reach, game)) {
            Some(heard) => open.settle(heard, &mut self.queue),
            None => open.turn(Clockwork::Start, &mut self.parts),
        }
    }

    /// Puts something to a step's wait, if it is waiting, and settles the step if that ends it.
    #[inline]
    pub(super) fn consult(
        &mut self,
        key: StepKey,
        lag: Lag,
        ask: impl FnOnce(&mut dyn Wait, &mut Reach<'_>) -> Verdict,
    ) {
        let Some(mut open) = self.tree.open_step(key) else { return };
        if let Some(heard) = open.hear(&mut self.parts, lag, ask) {
            open.stop(&mut self.parts);
            open.settle(heard, &mut self.queue);
        }
    }

    /// Ends a step that only waited for this frame.
    #[inline]
    pub(super) fn end_frame(&mut self, key: StepKey) {
        let Some(open) = self.tree.open_step(key) else { return };
        open.run.cell.moved.set(true);
        open.stop(&mut self.parts);
        open.settle(Heard(Ok(Encoded::Null), Lag::NONE, Release::Soon), &mut self.queue);
    }

    /// Like [`consult`](Self::consult), for what cannot end a wait. Gives the error, if any.
    pub(super) fn inform(
        &mut self,
        key: StepKey,
        tell: impl FnOnce(&mut dyn Wait, &mut Reach<'_>) -> Verdict,
    ) -> Option<Error> {
        self.tree.open_step(key)?.hear(&mut self.parts, Lag::NONE, tell)?.0.err()
    }

    /// For a step that has no wait.
    pub(super) fn settle(&mut self, key: StepKey, result: StepResult, lag: Lag) {
        if let Some(open) = self.tree.open_step(key) {
            open.settle(Heard(result, lag, Release::Soon), &mut self.queue);
        }
    }

    /// Of a step that is waiting.
    pub(super) fn turn_clocks(&mut self, key: StepKey, clockwork: Clockwork) {
        if let Some(open) = self.tree.open_step(key).filter(|open| open.step.wait().is_some()) {
            open.turn_rarely(clockwork, &mut self.parts);
        }
    }

    /// Withdraws a step that its scene no longer wants.
    pub(super) fn close_step(&mut self, key: StepKey) {
        self.turn_clocks(key, Clockwork::Stop);
        self.inform(key, |wait, reach| {
            wait.withdraw(reach);
            WAITING
        });
        let Some(step) = self.tree.remove_step(key) else { return };
        step.run().moved.set(true);
        self.tracer.ended(step.serial.get(), StepPhase::Withdrawn);
        if let Some(child) = step.child() {
            self.remove_strand(child);
        }
        step.clear();
    }

    /// Dropping the code orders its steps closed and its cleanup run, in Rust's drop order.
    pub(super) fn remove_strand(&mut self, key: StrandKey) {
        if let Some(strand) = self.tree.remove_strand(key) {
            let open = Vec::from_iter(self.tree.open_steps(&strand).map(|(key, _)| key));
            discard(strand);
            self.close_later(open);
        }
    }

    /// For steps that were forgotten or smuggled out, and so are never dropped.
    pub(super) fn close_later(&self, steps: Vec<StepKey>) {
        steps.into_iter().for_each(|step| self.outbox.push(Order::Close(step)));
    }
}
