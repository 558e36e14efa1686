//! Awaiting a future that is not a step. A load starts it again.
//!
//! A claim on an arbiter is such a future, which owns its `Claim`. Tearing down a run drops it, so
//! no claim is doubled or left behind, whether or not the game was restored too.

use super::contract::{Game, Reach, Verdict, WAITING, Wait, misfit};
use crate::arbiter::claim::{CommandEnd, Playing};
use crate::base::error::Result;
use crate::base::time::Mark;
use crate::codec::encode;
use crate::engine::parts::foreign::{ForeignFuture, Running};
use crate::engine::parts::track::Nature;
use crate::save::format::Progress;

/// It is given the step's serial, which names a claim the same way before and after a load.
pub(crate) type Start = Box<dyn FnOnce(Game<'_>, u64) -> ForeignFuture>;

pub(crate) enum Purpose {
    /// Skip must wait for it.
    Future,
    /// Its scene does not wait for it. It ends only if the arbiter lets go of the claim.
    Hold,
    /// Skip completes it.
    Command(Playing),
}

pub(crate) struct Foreign {
    purpose: Purpose,
    start: Option<Start>,
    running: Option<Running>,
}

impl Foreign {
    pub(crate) fn new(purpose: Purpose, start: Start) -> Self {
        Self { purpose, start: Some(start), running: None }
    }
}

impl Wait for Foreign {
    fn nature(&self) -> Nature {
        if matches!(self.purpose, Purpose::Hold) { Nature::Guard } else { Nature::Outside }
    }

    fn begin(&mut self, reach: &mut Reach<'_>, game: Game<'_>) -> Verdict {
        self.skip(reach)?.map_or_else(|| self.revive(reach, game), |end| Ok(Some(end)))
    }

    fn save(&self, _: Option<Mark>) -> Result<Progress> {
        Ok(match &self.purpose {
            Purpose::Command(playing) => Progress::Command { playing: playing.get() },
            Purpose::Future | Purpose::Hold => Progress::Foreign,
        })
    }

    fn restore(&mut self, saved: &Progress, _: &mut Reach<'_>) -> Result {
        match (&self.purpose, saved) {
            (Purpose::Command(playing), Progress::Command { playing: true }) => playing.set(),
            (Purpose::Command(_), Progress::Command { playing: false })
            | (Purpose::Future | Purpose::Hold, Progress::Foreign) => {}
            _ => return Err(misfit()),
        }
        Ok(())
    }

    fn revive(&mut self, reach: &mut Reach<'_>, game: Game<'_>) -> Verdict {
        if let Some(start) = self.start.take() {
            self.running = Some(reach.parts.foreign.spawn(reach.step, start(game, reach.serial)));
        }
        WAITING
    }

    fn skip(&mut self, reach: &mut Reach<'_>) -> Verdict {
        if !matches!(self.purpose, Purpose::Command(_)) || reach.run.skip().is_none() {
            return WAITING;
        }
        reach.release = reach.run.hold();
        encode(&CommandEnd::Completed).map(Some)
    }
}
