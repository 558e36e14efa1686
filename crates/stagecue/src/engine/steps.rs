//! The life of an open step: its wait is consulted until it settles, unless it is closed first.

use std::mem;

use super::core::Engine;
use super::order::Order;
use super::parts::bundle::Parts;
use super::parts::clocks::{Alarm, Pace};
use super::parts::queue::{Queue, Ready, Release};
use super::run_record::RunRecord;
use super::tree::{State, StepRecord};
use super::wait::contract::{Reach, Verdict, WAITING, Wait};
use crate::base::arena::{StepKey, StrandKey};
use crate::base::error::{Error, contain, discard};
use crate::base::time::Lag;
use crate::inspect::trace::StepPhase;
use crate::journal::transcript::StepResult;

/// A step's clocks are on for as long as it waits and its run is not paused.
#[derive(Clone, Copy)]
pub(super) enum Clockwork {
    Start = 1,
    Stop = -1,
}

impl Clockwork {
    #[inline]
    pub(super) fn turn(
        self,
        parts: &mut Parts,
        key: StepKey,
        step: &mut StepRecord,
        run: &RunRecord,
    ) {
        let is_off = matches!(step.alarm, Alarm::None | Alarm::LastFrame | Alarm::Rung);
        if !is_off || run.lead.pace() != Pace::Normal {
            self.turn_all(parts, key, step, run);
        }
    }

    fn turn_all(self, parts: &mut Parts, key: StepKey, step: &mut StepRecord, run: &RunRecord) {
        let (State::Waiting(wait), false) = (&step.state, run.cell.paused.get()) else { return };
        let pace = run.lead.pace();
        if pace != Pace::Normal {
            parts.clocks.count(wait.nature(), step.alarm, pace, self as isize);
        }
        match self {
            Self::Start => parts.clocks.start((step.serial, key), &mut step.alarm, pace),
            Self::Stop => parts.clocks.stop((step.serial, key), &mut step.alarm, pace),
        }
    }
}

/// What a wait has said, and how a result is to be queued.
struct Heard {
    verdict: Verdict,
    lag: Lag,
    release: Release,
}

#[inline]
fn hear(
    parts: &mut Parts,
    (key, step, run): (StepKey, &mut StepRecord, &mut RunRecord),
    lag: Lag,
    ask: impl FnOnce(&mut dyn Wait, &mut Reach<'_>) -> Verdict,
) -> Heard {
    let StepRecord { state: State::Waiting(wait), serial, alarm, .. } = step else {
        return Heard { verdict: WAITING, lag, release: Release::Soon };
    };
    run.cell.moved.set(true);
    let release = Release::Soon;
    let mut reach = Reach { parts, run, step: key, serial: *serial, alarm, lag, release };
    let verdict = contain(|| ask(&mut **wait, &mut reach));
    Heard { verdict, lag: reach.lag, release: reach.release }
}

#[inline]
fn settle(
    step: &mut StepRecord,
    key: StepKey,
    result: StepResult,
    (lag, release): (Lag, Release),
    queue: &mut Queue,
) {
    if let State::Waiting(wait) = mem::replace(&mut step.state, State::Settled(result)) {
        discard(wait);
    }
    queue.push(Ready::Step(key), lag, release);
}

impl Engine {
    /// Gives a step its wait, and has that `begin` or `restore`. Gives the result, if it has one.
    #[inline]
    pub(super) fn start_wait(
        &mut self,
        key: StepKey,
        wait: Box<dyn Wait>,
        lag: Lag,
        start: impl FnOnce(&mut dyn Wait, &mut Reach<'_>) -> Verdict,
    ) -> Option<(StepResult, Lag, Release)> {
        let (step, run) = self.tree.step_and_run(key)?;
        step.state = State::Waiting(wait);
        let Heard { verdict, lag, release } = hear(&mut self.parts, (key, step, run), lag, start);
        let Some(result) = verdict.transpose() else {
            Clockwork::Start.turn(&mut self.parts, key, step, run);
            return None;
        };
        discard(mem::replace(&mut step.state, State::New));
        Some((result, lag, release))
    }

    /// Puts something to a step's wait, if it is waiting, and settles the step if that ends it.
    #[inline]
    pub(super) fn consult(
        &mut self,
        key: StepKey,
        lag: Lag,
        ask: impl FnOnce(&mut dyn Wait, &mut Reach<'_>) -> Verdict,
    ) {
        let Some((step, run)) = self.tree.step_and_run(key) else { return };
        let Heard { verdict, lag, release } = hear(&mut self.parts, (key, step, run), lag, ask);
        if let Some(result) = verdict.transpose() {
            Clockwork::Stop.turn(&mut self.parts, key, step, run);
            match result {
                Ok(_) => settle(step, key, result, (lag, release), &mut self.queue),
                Err(_) => self.settle(key, result, lag, release),
            }
        }
    }

    /// Like [`consult`](Self::consult), for what cannot end a wait. Gives the error, if any.
    pub(super) fn inform(
        &mut self,
        key: StepKey,
        tell: impl FnOnce(&mut dyn Wait, &mut Reach<'_>) -> Verdict,
    ) -> Option<Error> {
        let (step, run) = self.tree.step_and_run(key)?;
        hear(&mut self.parts, (key, step, run), Lag::NONE, tell).verdict.err()
    }

    /// Its clocks must be off.
    #[inline]
    pub(super) fn settle(&mut self, key: StepKey, result: StepResult, lag: Lag, release: Release) {
        let result = result.map_err(|error| self.locate(error, key));
        if let Some(step) = self.tree.step_mut(key) {
            settle(step, key, result, (lag, release), &mut self.queue);
        }
    }

    #[cold]
    pub(super) fn locate(&self, error: Error, key: StepKey) -> Error {
        error.at(self.tree.place_of(key))
    }

    /// Withdraws a step that its scene no longer wants.
    pub(super) fn close_step(&mut self, key: StepKey) {
        let Some((step, run)) = self.tree.step_and_run(key) else { return };
        run.cell.moved.set(true);
        Clockwork::Stop.turn(&mut self.parts, key, step, run);
        self.inform(key, |wait, reach| {
            wait.withdraw(reach);
            WAITING
        });
        let Some(step) = self.tree.remove_step(key) else { return };
        self.tracer.ended(step.serial, StepPhase::Withdrawn);
        if let State::Child(child) = step.state {
            self.remove_strand(child);
        }
        discard(step);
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
