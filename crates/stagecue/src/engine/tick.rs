//! The phases of a tick.

use std::mem;
use std::time::Duration;

use super::Engine;
use super::records::Ready;
use crate::arena::RunKey;

impl<G: 'static> Engine<G> {
    /// With no `dt` there is no frame: only what needs no time happens.
    pub(crate) fn tick(&mut self, dt: Option<Duration>, game: &mut G) {
        self.ticks += 1;
        self.switchboard.tick = self.ticks;
        self.starts_left = self.run_keys.len().saturating_add(self.limits.steps_per_tick);
        self.plays_left = self.starts_left;

        if !self.revivals.is_empty() {
            self.revive(game);
        }
        self.collect();
        if !self.after_replies.is_empty() {
            self.ready.extend(mem::take(&mut self.after_replies).into_values().map(Ready::Step));
        }
        self.grant_wishes(game);
        if let Some(dt) = dt {
            self.advance(dt, game);
        }
        self.release_all(game);
        if !self.calendar.is_empty() {
            self.catch_up_calendar(game);
        }
        if !self.skipping.is_empty() {
            self.skip_ahead(dt, game);
        }
        if !self.countdowns.is_empty() {
            self.show_countdowns();
        }
    }

    /// Takes in what has come from outside. It gives nothing to any scene, so a save can do it too.
    pub(super) fn collect(&mut self) {
        self.collect_answers();
        self.collect_foreign();
        self.collect_nudges();
    }

    /// Releases one result, lets everything that follows from it happen, and only then takes the
    /// next. Replay does the same, which is why it takes the same path.
    pub(super) fn release_all(&mut self, game: &mut G) {
        loop {
            self.grant_wishes(game);
            self.collect_nudges();
            if let Some(ready) = self.ready.pop_front() {
                self.release(ready, game);
            } else if self.startable.is_empty() {
                return;
            } else if let Some((_, run)) = self.startable.pop_first() {
                self.start_run(run, game);
            }
        }
    }

    /// `None` if it has been withdrawn since it was queued.
    pub(super) fn run_of(&self, ready: &Ready) -> Option<RunKey> {
        match ready {
            Ready::Step(step) => self.steps.get(*step).map(|step| step.run),
            Ready::Nudge(strand) => self.strands.get(*strand).map(|strand| strand.run),
        }
    }

    fn release(&mut self, ready: Ready, game: &mut G) {
        let Some(run) = self.run_of(&ready).and_then(|run| self.runs.get_mut(run)) else { return };
        match ready {
            _ if run.paused => run.held.push_back(ready),
            Ready::Step(step) => self.deliver(step, game),
            Ready::Nudge(strand) => self.nudge(strand, game),
        }
    }
}
