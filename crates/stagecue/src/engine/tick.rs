//! The phases of a tick.

use std::cmp::Reverse;
use std::time::Duration;

use super::core::Engine;
use super::order::Order;
use super::parts::clocks::{Due, Sleeper, USUAL_FRAMES};
use super::parts::queue::{Ready, Release};
use super::parts::track::FastTrack;
use super::run_record::Spent;
use super::wait::contract::Game;
use crate::base::ids::RunId;
use crate::base::time::Lag;

/// Virtual frames are as long as the host's, so a fixed-step game gets the very frames that it
/// would have watched. After a hitch, or with no frame, they are a 60th of a second.
fn virtual_frame(dt: Option<Duration>) -> Duration {
    dt.filter(|dt| USUAL_FRAMES.contains(dt)).unwrap_or(Duration::from_nanos(16_666_667))
}

impl Engine {
    /// With no `dt` there is no frame: only what needs no time happens.
    pub(crate) fn tick(&mut self, dt: Option<Duration>, game: Game<'_>) {
        let budget = &mut self.budget;
        (budget.tick, budget.frame) = (budget.tick + 1, budget.frame.wrapping_add(1));
        budget.starts_left = self.parts.roll.len().saturating_add(self.parts.limits.steps_per_tick);
        budget.plays_left = budget.starts_left;
        self.parts.post.begin_tick();

        if self.revival.is_some() {
            self.outbox.clone().apart(|| self.revive(game));
        }
        self.collect();
        if !self.outbox.is_empty() {
            self.order_cleanups();
        }
        self.queue.replies_are_in();
        let has_signals = !self.parts.signals.current().is_empty();
        if has_signals {
            self.pass_on_signals();
        }
        self.do_jobs(game);
        if let Some(dt) = dt {
            self.advance(dt, game);
        }
        self.release_all(game);
        if self.parts.clocks.calendar.len() > 0 {
            self.catch_up_calendar(game);
        }
        if self.parts.clocks.is_skipping() {
            self.skip_ahead(virtual_frame(dt), game);
        }
        if has_signals {
            self.parts.signals.end_tick();
        }
    }

    /// Guards that foreign futures or the game have dropped since the last tick clean up latest
    /// first, as the order in which they were dropped is not saved.
    fn order_cleanups(&self) {
        self.outbox.sort_by_key(|order| {
            let Order::Cleanup(guard, _) = order else { return None };
            Some(Reverse(self.tree.step(guard.key.get()?)?.serial.get()))
        });
    }

    /// Releases one result, lets everything that follows from it happen, and only then takes the
    /// next. Replay does the same, which is why it takes the same path.
    fn release_all(&mut self, game: Game<'_>) {
        loop {
            self.do_jobs(game);
            self.collect_nudges();
            if let Some((ready, lag)) = self.queue.pop() {
                self.release(ready, lag, game);
            } else if let Some(run) = self.parts.stages.pop_startable() {
                self.start_run(run, game);
            } else {
                return;
            }
        }
    }

    /// Fires what is overdue in timestamp order, with the calendar reading each deadline in turn.
    fn catch_up_calendar(&mut self, game: Game<'_>) {
        // Enough for a loop that makes no headway to fail; a long backlog goes on in the next tick.
        let budget = self.parts.limits.steps_per_tick.saturating_mul(2);
        for _ in 0..=budget.saturating_add(self.parts.clocks.calendar.len() + self.parts.roll.len())
        {
            let Some(Due { sleeper, was_ahead }) = self.parts.clocks.calendar.pop_due() else {
                break;
            };
            match sleeper {
                Sleeper::Step(step) => self.consult(step, Lag::NONE, |wait, reach| {
                    if was_ahead {
                        reach.run.spent = Spent::default();
                    }
                    wait.ring(reach)
                }),
                Sleeper::Run(run) => {
                    let budget = &mut self.budget;
                    budget.starts_left = budget.starts_left.saturating_add(was_ahead.into());
                    budget.plays_left = budget.plays_left.saturating_add(was_ahead.into());
                    self.arrive(run);
                }
            }
            self.release_all(game);
        }
        self.parts.clocks.calendar.catch_up();
    }

    fn skip_ahead(&mut self, frame: Duration, game: Game<'_>) {
        let (roll, clocks) = (&self.parts.roll, &mut self.parts.clocks);
        clocks
            .keep_tracks(|leader| roll.get(leader).is_some_and(|run| run.wishes().skip.is_some()));
        let leaders = clocks.leaders();
        let share = self.parts.limits.skip_per_tick / leaders.len().max(1);
        for leader in leaders {
            for _ in 0..share.max(1) {
                if !self.can_skip(leader) {
                    break;
                }
                // Each is a tick of its own to the runs in it, which may well go on for hours.
                self.budget.tick += 1;
                self.skip_once(leader, frame, game);
                self.release_all(game);
            }
            self.show_deadlines(leader);
        }
    }

    fn skip_once(&mut self, leader: RunId, frame: Duration, game: Game<'_>) {
        self.skip_step.iter_mut().for_each(|refresh| refresh(game));
        // A step that was withdrawn while it was held is not saved, so it must cost no budget.
        while let Some(held) = self.queue.pop_held(leader) {
            if self.is_there(held) {
                return self.queue.push(held, Lag::NONE, Release::Soon);
            }
        }
        self.run_virtual_frame(leader, frame, game);
    }

    pub(super) fn can_skip(&self, leader: RunId) -> bool {
        let run = self.parts.roll.get(leader);
        run.is_some_and(|run| run.wishes().skip.is_some() && !run.paused.get())
            && (self.queue.held_by(leader).any(|held| self.is_there(held))
                || self.parts.clocks.fast(leader).is_some_and(FastTrack::can_run_ahead))
    }

    /// It is not if it has been withdrawn since it was queued.
    pub(super) fn is_there(&self, ready: Ready) -> bool {
        match ready {
            Ready::Step(step) => self.tree.step(step).is_some(),
            Ready::Strand(strand) => self.tree.strand(strand).is_some(),
        }
    }
}
