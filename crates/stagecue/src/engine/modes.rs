//! Cancelling, pausing and skipping a run, as its handle, its parent and its stage say.

use std::rc::Rc;

use super::core::Engine;
use super::parts::clocks::Pace;
use super::run_record::Lead;
use super::steps::Clockwork;
use super::wait::contract::{Change, Game, WAITING};
use crate::base::arena::StepKey;
use crate::base::time::Lag;
use crate::cue::event::Event;
use crate::run::cell::{Outcome, Parent, Phase, RunCell};

impl Engine {
    pub(super) fn attend(&mut self, run: &Rc<RunCell>, game: Game<'_>) {
        let wishes = run.attend();
        if wishes.cancel {
            return self.end_run(run.key, Outcome::Cancelled);
        }
        let paused =
            wishes.pause || self.is_paused_with_parent(run) || self.parts.stages.is_lent_out(run);
        let lead =
            if wishes.skip.is_some() { self.lead_by(run) } else { self.lead_from_parent(run) };
        let (steps, pace) = (self.tree.steps_of(run.key), lead.pace());
        let Some(before) = self.tree.run(run.key).map(|record| record.lead.pace()) else { return };
        let change = match (run.paused.get(), paused) {
            (false, true) => Some(Change::Paused),
            (true, false) => Some(Change::Resumed),
            _ => (before != pace).then_some(Change::Pace),
        };
        if let Some(change) = change {
            steps.iter().for_each(|step| self.turn_clocks(*step, Clockwork::Stop));
            run.paused.set(paused);
            self.tree.run_mut(run.key).into_iter().for_each(|record| record.lead = lead.clone());
            self.adapt(run, &steps, change, game);
        }
        let is_skipped = matches!(pace, Pace::Skipped(_));
        if change.is_some() || is_skipped {
            self.parts.roll.children(run.id).for_each(|child| child.call_attention());
        }
        if is_skipped {
            for step in steps {
                self.consult(step, Lag::NONE, |wait, reach| wait.skip(reach));
            }
        }
        if !paused && wishes.skip.is_none() {
            self.queue.let_go(run.id);
        }
    }

    pub(super) fn is_paused_with_parent(&self, run: &RunCell) -> bool {
        let Some(Parent::Attached(parent)) = self.parts.roll.parent(run.id) else { return false };
        self.parts.roll.get(parent).is_some_and(|parent| parent.paused.get())
    }

    /// For a run that is skipped through its own handle.
    pub(super) fn lead_by(&mut self, run: &Rc<RunCell>) -> Lead {
        self.parts.clocks.fast_track(run.id);
        Lead::Skipped(run.clone())
    }

    /// Its parent has been seen to already.
    pub(super) fn lead_from_parent(&self, run: &RunCell) -> Lead {
        let parent = self.parts.roll.parent(run.id);
        let above = parent.and_then(|it| self.tree.run(self.parts.roll.get(it.id())?.key));
        match (parent, above.map(|above| above.lead.clone()).unwrap_or_default()) {
            (Some(Parent::Loose(_)), Lead::Skipped(leader)) => Lead::Following(leader),
            (_, lead) => lead,
        }
    }

    /// Tells everyone whom the change concerns, and starts the clocks again.
    fn adapt(&mut self, run: &RunCell, steps: &[StepKey], change: Change, game: Game<'_>) {
        let mut failed = None;
        for &step in steps {
            let error =
                self.inform(step, |wait, reach| wait.adapt(change, reach, game).and(WAITING));
            failed = failed.or(error.map(|error| (step, error)));
        }
        steps.iter().for_each(|step| self.turn_clocks(*step, Clockwork::Start));
        match (run.phase.get(), change) {
            (_, Change::Pace) => {}
            (Phase::Running, Change::Paused) => {
                self.announce(run, |run, scene| Event::Paused { run, scene });
            }
            (Phase::Running, Change::Resumed) => {
                self.announce(run, |run, scene| Event::Resumed { run, scene });
            }
            _ => self.parts.stages.review(&run.stage),
        }
        if let Some((step, error)) = failed {
            self.fail_at(step, error);
        }
    }
}
