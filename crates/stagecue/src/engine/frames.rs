//! Letting time pass: a real frame for everyone, or a virtual one for a run that is skipped.

use std::time::Duration;

use super::core::Engine;
use super::order::State;
use super::parts::clocks::Alarm;
use super::wait::contract::Game;
use crate::base::arena::StepKey;
use crate::base::error::contain;
use crate::base::ids::RunId;
use crate::base::time::{Lag, Nanos};

impl Engine {
    /// Work settles before timers, so work that ends on its deadline is in time.
    pub(super) fn advance(&mut self, dt: Duration, game: Game<'_>) {
        self.parts.clocks.frame = dt.into();
        self.run_work(None, dt, game);
        self.pass(None, dt.into());
        self.parts.post.inbox().set_time(self.parts.clocks.now());
        if self.parts.clocks.is_skipping() {
            for leader in self.parts.clocks.leaders() {
                self.run_work(Some(leader), dt, game);
                self.pass(Some(leader), dt.into());
            }
        }
    }

    pub(super) fn run_virtual_frame(&mut self, leader: RunId, dt: Duration, game: Game<'_>) {
        self.budget.frame = self.budget.frame.wrapping_add(1);
        self.parts.clocks.frame = dt.into();
        self.virtual_frame.iter_mut().for_each(|systems| systems(game, dt));
        let is_still = self.parts.clocks.fast_track(leader).working == 0;
        // If nothing changes the game, the frames up to the first deadline are all alike.
        let is_quiet =
            self.run_work(Some(leader), dt, game) == 0 && is_still && self.virtual_frame.is_none();
        let track = self.parts.clocks.track(Some(leader));
        let until_first =
            track.timers.first_deadline().filter(|_| is_quiet).map(|at| at - track.now);
        self.pass(Some(leader), until_first.unwrap_or(Nanos::ZERO).in_whole_frames(dt.into()));
    }

    /// After virtual frames, so that a listener sees the time that is really left.
    pub(super) fn show_deadlines(&self, leader: RunId) {
        let clocks = &self.parts.clocks;
        let timed = clocks.fast(leader).into_iter().flat_map(|fast| fast.track.timers.steps());
        for step in timed.filter_map(|step| self.tree.step(step)) {
            let pace = self.tree.run(step.run().key).map(|run| run.lead.pace());
            let deadline = pace.and_then(|pace| clocks.deadline(step.alarm.get(), pace));
            if let Some((wait, deadline)) = step.wait().zip(deadline) {
                wait.retime(deadline);
            }
        }
    }

    /// Gives the number of steps that have ended.
    fn run_work(&mut self, leader: Option<RunId>, dt: Duration, game: Game<'_>) -> usize {
        let frames = &mut self.parts.clocks.track(leader).frames;
        if frames.is_empty() {
            return 0;
        }
        let mut steps = frames.take();
        let before = steps.len();
        steps.retain(|&(_, key)| self.run_frame(key, dt, game));
        let ended = before - steps.len();
        self.parts.clocks.track(leader).frames.put_back(steps);
        ended
    }

    /// Whether the step goes on.
    #[inline]
    fn run_frame(&mut self, key: StepKey, dt: Duration, game: Game<'_>) -> bool {
        let Some(step) = self.tree.step(key) else { return false };
        if matches!(step.alarm.get(), Alarm::NextFrame) {
            step.alarm.set(Alarm::LastFrame);
            self.end_frame(key);
            return false;
        }
        let ended = match &mut *step.state.borrow_mut() {
            State::Waiting(wait) => contain(|| wait.frame(game, dt)),
            _ => return false,
        };
        if matches!(ended, Ok(false)) {
            return true;
        }
        step.alarm.set(Alarm::LastFrame);
        self.consult(key, Lag::NONE, |wait, reach| ended.and_then(|_| wait.ring(reach)));
        false
    }

    fn pass(&mut self, leader: Option<RunId>, time: Nanos) {
        let (frame, track) = (self.parts.clocks.frame, self.parts.clocks.track(leader));
        let now = track.now + time;
        track.now = now;
        while let Some((deadline, key)) = self.parts.clocks.track(leader).timers.pop_due(now) {
            self.consult(key, Lag::new(now - deadline, frame), |wait, reach| {
                reach.alarm.set(Alarm::Rung);
                wait.ring(reach)
            });
        }
    }
}
