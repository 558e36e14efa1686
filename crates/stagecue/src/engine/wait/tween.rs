//! Moving something evenly over a length of time.

use std::time::Duration;

use super::contract::{DONE, Game, Reach, Verdict, WAITING, Wait, misfit};
use crate::base::error::Result;
use crate::base::time::{Lag, Mark, Nanos};
use crate::codec::{Encoded, digest};
use crate::engine::parts::clocks::Alarm;
use crate::engine::parts::track::Nature;
use crate::inspect::report::WaitReport;
use crate::save::format::Progress;

/// What a tween moves. It may have a value to start from, which is saved.
pub(crate) trait Motion {
    fn show(&mut self, game: Game<'_>, fraction: f32) -> Result;

    fn start(&mut self, _: Game<'_>) -> Result {
        Ok(())
    }

    fn save(&self) -> Result<Encoded> {
        Ok(Encoded::Null)
    }

    fn restore(&mut self, _: &Encoded) -> Result {
        Ok(())
    }
}

impl<F: Fn(Game<'_>, f32)> Motion for F {
    fn show(&mut self, game: Game<'_>, fraction: f32) -> Result {
        self(game, fraction);
        Ok(())
    }
}

pub(crate) struct Tween<M> {
    length: Nanos,
    elapsed: Nanos,
    motion: M,
}

impl<M> Tween<M> {
    pub(crate) fn new(length: Duration, motion: M) -> Self {
        Self { length: length.into(), elapsed: Nanos::ZERO, motion }
    }
}

impl<M: Motion> Wait for Tween<M> {
    fn nature(&self) -> Nature {
        Nature::Time
    }

    fn begin(&mut self, reach: &mut Reach<'_>, game: Game<'_>) -> Verdict {
        self.motion.start(game)?;
        self.elapsed = reach.lag.nanos();
        reach.alarm.set(Alarm::EveryFrame);
        WAITING
    }

    fn save(&self, _: Option<Mark>) -> Result<Progress> {
        Ok(Progress::Tween(self.elapsed, self.motion.save()?))
    }

    fn restore(&mut self, saved: &Progress, reach: &mut Reach<'_>) -> Result {
        let Progress::Tween(elapsed, from) = saved else { return Err(misfit()) };
        self.elapsed = *elapsed;
        reach.alarm.set(Alarm::EveryFrame);
        self.motion.restore(from)
    }

    fn frame(&mut self, game: Game<'_>, dt: Duration) -> Result<bool> {
        self.elapsed = self.elapsed + dt.into();
        self.motion.show(game, self.elapsed.share_of(self.length))?;
        Ok(self.elapsed >= self.length)
    }

    fn ring(&mut self, reach: &mut Reach<'_>) -> Verdict {
        reach.lag = Lag::new(self.elapsed - self.length, reach.parts.clocks.frame);
        DONE
    }

    fn content(&self) -> u64 {
        digest(&self.length)
    }

    fn report(&self, report: &mut WaitReport) {
        report.progress = Some(self.elapsed.share_of(self.length));
    }
}
