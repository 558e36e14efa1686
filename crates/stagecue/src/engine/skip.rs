//! Skipping: answering cues for the player, and running one run's frames ahead of the clock.

use std::sync::Arc;
use std::time::Duration;

use super::Engine;
use super::records::{Spent, Timer, Wait};
use super::steps::Release;
use crate::arbiter::CommandEnd;
use crate::arena::{RunKey, StepKey};
use crate::codec::{Encoded, encode};
use crate::cue::OnSkip;
use crate::cue::erased::AnyTicket;
use crate::cue::switchboard::Audience;
use crate::error::Result;
use crate::ids::Skip;
use crate::scene::frames::Mover;
use crate::scene::order::ForeignKind;

/// Virtual frames are as long as the host's, so a fixed-step game gets the very frames that it
/// would have watched. After a hitch, or with no frame, they are a 60th of a second.
fn virtual_frame(dt: Option<Duration>) -> Duration {
    let normal = Duration::from_millis(1)..=Duration::from_millis(100);
    dt.filter(|dt| normal.contains(dt)).unwrap_or(Duration::from_nanos(16_666_667))
}

/// The whole frames that it takes for `time` to pass; at least one.
fn whole_frames(time: Duration, frame: Duration) -> Duration {
    let over = Duration::from_nanos((time.as_nanos() % frame.as_nanos()) as u64);
    if over.is_zero() { time.max(frame) } else { time.saturating_add(frame - over) }
}

impl<G> Wait<G> {
    /// Whether only the outside can end it. Time must not run ahead meanwhile, or a timeout
    /// around it would expire when, watched, it would not.
    fn holds_up_skip(&self) -> bool {
        match self {
            Self::Cue(_) | Self::Calendar(_) | Self::Frames(_, Mover::Game) => true,
            Self::Foreign(_, kind) => *kind != ForeignKind::Hold,
            _ => false,
        }
    }
}

impl<G: 'static> Engine<G> {
    pub(super) fn set_skip(&mut self, key: RunKey, skip: Option<Skip>) {
        let Some(run) = self.runs.get_mut(key) else { return };
        if run.skip.is_none() && skip.is_none() {
            return;
        }
        run.skip = skip;
        match skip {
            Some(_) => self.skipping.insert(run.cell.id, key),
            None => self.skipping.remove(&run.cell.id),
        };
        let steps = self.steps_of(key);
        for cue in steps.iter().filter_map(|step| self.open_cue(*step)) {
            cue.ticket.status().set_skipping(skip.is_some());
        }
        steps.into_iter().for_each(|step| self.offer_to_skip(step));
    }

    fn stop_skipping(&mut self, key: RunKey) {
        self.runs.get(key).inspect(|run| run.cell.wish(|wishes| wishes.skip = None));
        self.set_skip(key, None);
    }

    /// Asks a cue what skip should do with it, and stops skipping if that is its answer.
    fn skip_answer(&mut self, run: RunKey, ticket: &Arc<dyn AnyTicket>) -> Result<Option<Encoded>> {
        let context = self.cue_context(run)?;
        if context.skip.is_none() {
            return Ok(None);
        }
        match ticket.on_skip(&context)? {
            OnSkip::Answer(reply) => return Ok(Some(reply)),
            OnSkip::Deliver => {}
            OnSkip::Stop => {
                ticket.status().set_skipping(false);
                self.stop_skipping(run);
            }
        }
        Ok(None)
    }

    pub(super) fn tell_unless_skipped(
        &mut self,
        run: RunKey,
        ticket: &Arc<dyn AnyTicket>,
        audience: &Audience,
    ) -> Result {
        match self.skip_answer(run, ticket)? {
            Some(_) => audience.notify(ticket),
            None => audience.tell(ticket),
        }
        Ok(())
    }

    /// If the step's run is being skipped, ends the step where skip is allowed to.
    pub(super) fn offer_to_skip(&mut self, key: StepKey) {
        let Some(step) = self.steps.get(key) else { return };
        if self.runs.get(step.run).is_none_or(|run| run.skip.is_none()) {
            return;
        }
        match &step.wait {
            Wait::Foreign(_, ForeignKind::Command) => {
                self.settle_for(Release::Held, key, encode(&CommandEnd::Completed));
            }
            Wait::Cue(cue) => match self.skip_answer(step.run, &cue.ticket.clone()) {
                Ok(Some(reply)) => self.answer_for_all(key, &reply, Release::Held),
                Ok(None) => {}
                Err(error) => self.settle(key, Err(error)),
            },
            _ => {}
        }
    }

    pub(super) fn skip_ahead(&mut self, dt: Option<Duration>, game: &mut G) {
        let Some(share) = self.limits.skip_per_tick.checked_div(self.skipping.len()) else {
            return;
        };
        let frame = virtual_frame(dt);
        for run in Vec::from_iter(self.skipping.values().copied()) {
            for _ in 0..share.max(1) {
                if !self.can_skip(run) {
                    break;
                }
                self.skip_once(run, frame, game);
                self.release_all(game);
            }
        }
    }

    pub(super) fn can_skip(&self, key: RunKey) -> bool {
        let Some(run) = self.runs.get(key).filter(|run| run.skip.is_some() && !run.paused) else {
            return false;
        };
        if run.held.iter().any(|held| self.run_of(held).is_some()) {
            return true;
        }
        let steps = self.steps_of(key);
        let mut waits = steps.iter().filter_map(|step| Some(&self.steps.get(*step)?.wait));
        !waits.clone().any(Wait::holds_up_skip)
            && waits.any(|wait| matches!(wait, Wait::Timer(..) | Wait::Frames(..)))
    }

    fn skip_once(&mut self, key: RunKey, frame: Duration, game: &mut G) {
        let Some(run) = self.runs.get_mut(key) else { return };
        run.spent = Spent::default();
        // A step that was withdrawn while it was held is not saved, so it must cost no budget.
        while let Some(held) = self.runs.get_mut(key).and_then(|run| run.held.pop_front()) {
            if self.run_of(&held).is_some() {
                return self.ready.push_back(held);
            }
        }
        self.run_virtual_frame(key, frame, game);
    }

    fn run_virtual_frame(&mut self, run: RunKey, frame: Duration, game: &mut G) {
        let (mut timers, mut ended, mut worked) = (Vec::new(), Vec::new(), false);
        for key in self.steps_of(run) {
            let Some(step) = self.steps.get(key) else { continue };
            timers.extend(step.timer.map(|timer| (timer.left(self.time), key)));
            if let Some(work) = self.frames.get_mut(step.serial) {
                worked = true;
                ended.extend(work.run(frame, game));
            }
        }
        ended.into_iter().for_each(|(key, result)| self.settle(key, result));

        // With no work to do, the frames up to the first deadline are all alike.
        timers.sort_by_key(|(left, _)| *left);
        let quiet = timers.first().filter(|_| !worked);
        let passed = quiet.map_or(frame, |(left, _)| whole_frames(*left, frame));
        for (left, key) in timers {
            if left <= passed {
                self.expire(key);
                continue;
            }
            self.stop_clocks(key);
            if let Some(step) = self.steps.get_mut(key) {
                step.timer = Some(Timer::Stopped { left: left - passed });
            }
            self.start_clocks(key);
        }
    }
}
