//! Awaiting the end of another run.

use std::rc::Rc;

use super::contract::{DONE, Game, Reach, Verdict, WAITING, Wait, misfit};
use crate::base::error::{ErrorKind, Result};
use crate::base::ids::RunId;
use crate::base::time::Mark;
use crate::engine::parts::track::Nature;
use crate::inspect::report::WaitReport;
use crate::run::cell::{Outcome, RunCell};
use crate::save::format::Progress;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interest {
    /// Only that it has ended.
    End,
    /// It was called: its result is the step's, and it is cancelled if the step is withdrawn.
    Result,
}

pub(crate) struct Ending {
    run: RunId,
    interest: Interest,
    kin: bool,
    /// After a load, from the first tick, as the run may be loaded later than this step.
    cell: Option<Rc<RunCell>>,
}

impl Ending {
    pub(crate) fn new(run: RunId, interest: Interest) -> Self {
        Self { run, interest, kin: false, cell: None }
    }
}

impl Wait for Ending {
    fn nature(&self) -> Nature {
        if self.kin { Nature::Kin } else { Nature::Outside }
    }

    fn begin(&mut self, reach: &mut Reach<'_>, game: Game<'_>) -> Verdict {
        self.kin = reach.parts.roll.descends_from(self.run, reach.run.cell.id);
        self.revive(reach, game)
    }

    fn save(&self, _: Option<Mark>) -> Result<Progress> {
        Ok(Progress::Run { id: self.run, kin: self.kin })
    }

    fn restore(&mut self, saved: &Progress, _: &mut Reach<'_>) -> Result {
        let Progress::Run { id, kin } = *saved else { return Err(misfit()) };
        (self.run, self.kin) = (id, kin);
        Ok(())
    }

    fn revive(&mut self, reach: &mut Reach<'_>, _: Game<'_>) -> Verdict {
        self.cell = reach.parts.roll.get(self.run).cloned();
        if self.cell.is_none() {
            return self.ring(reach);
        }
        reach.parts.roll.await_end(self.run, reach.serial, reach.step);
        WAITING
    }

    fn ring(&mut self, _: &mut Reach<'_>) -> Verdict {
        match self.cell.as_ref().and_then(|cell| cell.outcome()) {
            _ if self.interest == Interest::End => DONE,
            Some(Outcome::Finished(result)) => Ok(Some(result)),
            Some(Outcome::Failed(error)) => Err(error),
            Some(Outcome::Cancelled) | None => Err(ErrorKind::Cancelled { run: self.run }.into()),
        }
    }

    fn withdraw(&mut self, reach: &mut Reach<'_>) {
        reach.parts.roll.stop_awaiting(self.run, reach.serial);
        let called = reach.parts.roll.get(self.run).filter(|_| self.interest == Interest::Result);
        called.inspect(|cell| cell.cancel());
    }

    fn report(&self, report: &mut WaitReport) {
        report.what = format!("{} ({})", report.what, self.run);
    }
}
