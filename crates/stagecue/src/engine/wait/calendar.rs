//! Waiting for a time on the calendar.

use super::contract::{Game, Reach, Verdict, WAITING, Wait, misfit};
use crate::base::error::Result;
use crate::base::time::Mark;
use crate::base::timestamp::Timestamp;
use crate::engine::parts::clocks::Alarm;
use crate::engine::parts::track::Nature;
use crate::inspect::report::WaitReport;
use crate::save::format::Progress;

pub(crate) struct Sleep(pub(crate) Timestamp);

impl Wait for Sleep {
    fn nature(&self) -> Nature {
        Nature::Outside
    }

    fn begin(&mut self, reach: &mut Reach<'_>, _: Game<'_>) -> Verdict {
        reach.alarm.set(Alarm::Calendar(self.0));
        WAITING
    }

    fn save(&self, _: Option<Mark>) -> Result<Progress> {
        Ok(Progress::Calendar(self.0))
    }

    fn restore(&mut self, saved: &Progress, reach: &mut Reach<'_>) -> Result {
        let Progress::Calendar(time) = *saved else { return Err(misfit()) };
        self.0 = time;
        reach.alarm.set(Alarm::Calendar(time));
        Ok(())
    }

    fn content(&self) -> u64 {
        self.0.unix_millis().cast_unsigned()
    }

    fn report(&self, report: &mut WaitReport) {
        report.what = format!("{} {}", report.what, self.0);
    }
}
