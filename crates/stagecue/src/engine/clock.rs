//! Game time, per-frame work and the calendar.

use std::time::Duration;

use super::Engine;
use super::frames::Frame;
use super::records::{Spent, Timer, Wait};
use super::steps::Release;
use crate::arena::{RunKey, StepKey};
use crate::codec::Encoded;
use crate::error::ErrorKind;
use crate::scene::order::Expiry;
use crate::timestamp::Timestamp;

pub(super) struct Due {
    what: Sleeper,
    /// Whether it lay in the future when it was set. Only then does waiting for it count as a wait.
    ahead: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Sleeper {
    Step(StepKey),
    Run(RunKey),
}

impl<G: 'static> Engine<G> {
    pub(crate) fn time(&self) -> Duration {
        self.time
    }

    pub(super) fn calendar_now(&self) -> Timestamp {
        self.calendar_cursor.or(self.host_calendar).unwrap_or(self.saved_calendar)
    }

    pub(super) fn set_alarm(&mut self, at: Timestamp, serial: u64, what: Sleeper) {
        self.calendar.insert((at, serial), Due { what, ahead: at > self.calendar_now() });
    }

    /// Lets time reach a step, unless its run is paused.
    pub(super) fn start_clocks(&mut self, key: StepKey) {
        let Some(step) = self.steps.get_mut(key).filter(|step| step.has_clock()) else { return };
        step.show_time_left(self.time);
        if self.runs.get(step.run).is_none_or(|run| run.paused) {
            return;
        }
        let serial = step.serial;
        if let Some(Timer::Stopped { left }) = step.timer {
            let deadline = self.time.saturating_add(left);
            step.timer = Some(Timer::Running { deadline });
            self.timers.insert((deadline, serial), key);
        }
        match &mut step.wait {
            Wait::Cue(_) if step.timer.is_some() => drop(self.countdowns.insert(serial, key)),
            Wait::Frames(work, _) => {
                if let Some(work) = work.take() {
                    self.frames.insert(serial, Frame { step: key, work });
                }
            }
            &mut Wait::Calendar(at) => self.set_alarm(at, serial, Sleeper::Step(key)),
            _ => {}
        }
    }

    pub(super) fn stop_clocks(&mut self, key: StepKey) {
        let Some(step) = self.steps.get_mut(key).filter(|step| step.has_clock()) else { return };
        step.show_time_left(self.time);
        if let Some(timer @ Timer::Running { deadline }) = step.timer {
            step.timer = Some(Timer::Stopped { left: timer.left(self.time) });
            self.timers.remove(&(deadline, step.serial));
        }
        match &mut step.wait {
            Wait::Cue(_) => drop(self.countdowns.remove(&step.serial)),
            Wait::Frames(work @ None, _) => {
                *work = self.frames.remove(step.serial).map(|frame| frame.work);
            }
            Wait::Calendar(at) => drop(self.calendar.remove(&(*at, step.serial))),
            _ => {}
        }
    }

    /// One frame. Work settles before timers, so work that ends on its deadline is in time.
    pub(super) fn advance(&mut self, dt: Duration, game: &mut G) {
        self.time = self.time.saturating_add(dt);
        for (key, result) in self.frames.run(dt, game) {
            self.settle(key, result);
        }
        while let Some(first) = self.timers.first_entry()
            && first.key().0 <= self.time
        {
            let key = first.remove();
            self.expire(key);
        }
    }

    pub(super) fn expire(&mut self, key: StepKey) {
        match self.steps.get(key).map(|step| &step.wait) {
            Some(Wait::Timer(_, Expiry::Pass)) => self.settle(key, Ok(Encoded::Null)),
            Some(&Wait::Timer(after, Expiry::TimeOut)) => {
                self.settle(key, Err(ErrorKind::TimedOut { after }.into()));
            }
            Some(Wait::Cue(cue)) => {
                let default = cue.extras.as_ref().map(|it| it.default.clone()).unwrap_or_default();
                self.answer_for_all(key, &default, Release::Soon);
            }
            _ => {}
        }
    }

    pub(super) fn show_countdowns(&self) {
        for step in self.countdowns.values().filter_map(|key| self.steps.get(*key)) {
            step.show_time_left(self.time);
        }
    }

    /// Fires what is overdue in timestamp order, with the calendar reading each deadline in turn.
    pub(super) fn catch_up_calendar(&mut self, game: &mut G) {
        let now = self.calendar_now();
        // Enough for a loop that makes no headway to fail; a long backlog goes on in the next tick.
        let budget = self.limits.steps_per_tick.saturating_mul(2);
        for _ in 0..=budget.saturating_add(self.calendar.len() + self.run_keys.len()) {
            let Some(first) = self.calendar.first_entry().filter(|first| first.key().0 <= now)
            else {
                break;
            };
            let ((at, _), Due { what, ahead }) = first.remove_entry();
            self.calendar_cursor = Some(at);
            match what {
                Sleeper::Step(key) => {
                    let run = self.steps.get(key).and_then(|step| self.runs.get_mut(step.run));
                    run.filter(|_| ahead).into_iter().for_each(|run| run.spent = Spent::default());
                    self.settle(key, Ok(Encoded::Null));
                }
                Sleeper::Run(run) => {
                    self.starts_left = self.starts_left.saturating_add(usize::from(ahead));
                    self.plays_left = self.plays_left.saturating_add(usize::from(ahead));
                    self.arrive(run);
                }
            }
            self.release_all(game);
        }
        self.calendar_cursor = None;
    }
}
