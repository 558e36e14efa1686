//! Waiting for game time to pass.

use std::time::Duration;

use super::contract::{DONE, Game, Reach, Verdict, WAITING, Wait, misfit};
use crate::base::error::{ErrorKind, Result};
use crate::base::time::{Lag, Mark, Nanos};
use crate::codec::digest;
use crate::engine::parts::clocks::{Alarm, USUAL_FRAMES};
use crate::engine::parts::track::Nature;
use crate::inspect::report::WaitReport;
use crate::save::format::Progress;

pub(crate) enum Timer {
    Wait(Duration),
    /// What it limits gets all of its time, so it does not count from an earlier deadline.
    Timeout(Duration),
}

impl Timer {
    fn length(&self) -> Duration {
        let (Self::Wait(length) | Self::Timeout(length)) = *self;
        length
    }
}

impl Wait for Timer {
    fn nature(&self) -> Nature {
        Nature::Time
    }

    fn begin(&mut self, reach: &mut Reach<'_>, _: Game<'_>) -> Verdict {
        let lag = if matches!(self, Self::Wait(_)) { reach.lag } else { Lag::NONE };
        let (left, frame) = (Nanos::from(self.length()) - lag.nanos(), reach.parts.clocks.frame);
        // Several short waits may pass in one frame. But after a hitch each takes a frame, and so
        // does one of next to no length, or a loop of them would hardly end.
        if left <= Nanos::ZERO
            && self.length() >= *USUAL_FRAMES.start()
            && frame <= (*USUAL_FRAMES.end()).into()
        {
            reach.lag = Lag::new(Nanos::ZERO - left, frame);
            return DONE;
        }
        reach.alarm.set(Alarm::Timer(Mark::Frozen(left)));
        WAITING
    }

    fn save(&self, deadline: Option<Mark>) -> Result<Progress> {
        deadline.map(Progress::Timer).ok_or_else(misfit)
    }

    fn restore(&mut self, saved: &Progress, reach: &mut Reach<'_>) -> Result {
        let Progress::Timer(deadline) = saved else { return Err(misfit()) };
        reach.alarm.set(Alarm::Timer(deadline.frozen(reach.parts.clocks.now())));
        Ok(())
    }

    fn ring(&mut self, _: &mut Reach<'_>) -> Verdict {
        match *self {
            Self::Wait(_) => DONE,
            Self::Timeout(after) => Err(ErrorKind::TimedOut { after }.into()),
        }
    }

    fn content(&self) -> u64 {
        digest(&self.length())
    }

    fn report(&self, report: &mut WaitReport) {
        if let (Self::Wait(length), Some(left)) = (self, report.time_left) {
            report.progress =
                Some(Nanos::from(length.saturating_sub(left)).share_of((*length).into()));
        }
    }
}
