//! Borrowing another stage.

use super::contract::{DONE, Game, Reach, Verdict, WAITING, Wait, misfit};
use crate::base::error::Result;
use crate::base::ids::Stage;
use crate::base::time::Mark;
use crate::engine::parts::track::Nature;
use crate::save::format::Progress;

/// A step ends when it gives its result, so one step holds a loan and another reports it.
pub(crate) enum Loan {
    /// The stage, unless the loan was refused.
    Hold(Option<Stage>),
    Report(Stage),
}

impl Loan {
    fn take(&mut self, stage: Option<Stage>, reach: &mut Reach<'_>) {
        if let Some(stage) = &stage {
            reach.parts.stages.lend(stage, reach.step, &reach.run.cell);
        }
        *self = Self::Hold(stage);
    }
}

impl Wait for Loan {
    fn nature(&self) -> Nature {
        Nature::Guard
    }

    fn begin(&mut self, reach: &mut Reach<'_>, _: Game<'_>) -> Verdict {
        let check = |stage: &Stage| reach.parts.stages.check_loan(stage, &reach.run.cell);
        match self {
            Self::Report(stage) => check(stage).and(DONE),
            Self::Hold(stage) => {
                let granted = stage.take().filter(|stage| check(stage).is_ok());
                self.take(granted, reach);
                WAITING
            }
        }
    }

    fn save(&self, _: Option<Mark>) -> Result<Progress> {
        let Self::Hold(stage) = self else { return Err(misfit()) };
        Ok(Progress::Loan(stage.clone()))
    }

    fn restore(&mut self, saved: &Progress, reach: &mut Reach<'_>) -> Result {
        let (Self::Hold(_), Progress::Loan(stage)) = (&self, saved) else { return Err(misfit()) };
        self.take(stage.clone(), reach);
        Ok(())
    }

    fn withdraw(&mut self, reach: &mut Reach<'_>) {
        if let Self::Hold(Some(stage)) = self {
            reach.parts.stages.hand_back(stage, reach.step);
        }
    }
}
