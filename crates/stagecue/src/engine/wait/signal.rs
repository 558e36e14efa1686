//! Awaiting a signal from the game.

use super::contract::{Game, Reach, Verdict, WAITING, Wait, misfit};
use crate::base::error::Result;
use crate::base::time::Mark;
use crate::codec::Encoded;
use crate::engine::parts::track::Nature;
use crate::inspect::report::WaitReport;
use crate::save::format::Progress;

pub(crate) struct Listen<F> {
    pub(crate) name: &'static str,
    pub(crate) filter: F,
}

impl<F: Fn(&Encoded) -> Result<bool>> Listen<F> {
    fn catch(&self, index: usize, reach: &mut Reach<'_>) -> Verdict {
        let signals = &mut reach.parts.signals;
        let signal = signals.current().get(index).filter(|(name, _)| **name == *self.name);
        let Some(signal) = signal.map(|(_, signal)| signal.clone()) else { return WAITING };
        if !(self.filter)(&signal)? {
            return WAITING;
        }
        signals.give(index, reach.run.cell.id);
        Ok(Some(signal))
    }
}

impl<F: Fn(&Encoded) -> Result<bool>> Wait for Listen<F> {
    fn nature(&self) -> Nature {
        Nature::Outside
    }

    fn begin(&mut self, reach: &mut Reach<'_>, _: Game<'_>) -> Verdict {
        for index in 0..reach.parts.signals.current().len() {
            if !reach.parts.signals.has_had(index, reach.run.cell.id)
                && let Some(signal) = self.catch(index, reach)?
            {
                return Ok(Some(signal));
            }
        }
        reach.parts.signals.wait(self.name, reach.serial, reach.step);
        WAITING
    }

    fn save(&self, _: Option<Mark>) -> Result<Progress> {
        Ok(Progress::Signal)
    }

    fn restore(&mut self, saved: &Progress, reach: &mut Reach<'_>) -> Result {
        let Progress::Signal = saved else { return Err(misfit()) };
        reach.parts.signals.wait(self.name, reach.serial, reach.step);
        Ok(())
    }

    fn signal(&mut self, index: usize, reach: &mut Reach<'_>) -> Verdict {
        // First, so that a filter that fails or panics leaves nothing behind.
        self.withdraw(reach);
        let caught = self.catch(index, reach)?;
        if caught.is_none() {
            reach.parts.signals.wait(self.name, reach.serial, reach.step);
        }
        Ok(caught)
    }

    fn withdraw(&mut self, reach: &mut Reach<'_>) {
        reach.parts.signals.stop_waiting(self.name, reach.serial);
    }

    fn report(&self, report: &mut WaitReport) {
        report.signal = Some(self.name);
    }
}
