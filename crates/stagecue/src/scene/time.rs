//! Waiting on game time and on the calendar.

use std::time::Duration;

use futures::FutureExt;
use stagecue_executor::{Winner, race};

use super::Scene;
use super::order::{Expiry, Work};
use super::step::{Step, plain};
use crate::error::{Error, Result};
use crate::identity::{Identity, Kind, StepName};
use crate::timestamp::Timestamp;

/// # Time
impl<G: 'static> Scene<G> {
    /// Waits for game time to pass, counting from the end of this tick. Pause freezes it.
    #[track_caller]
    pub fn wait(&self, duration: Duration) -> Step<()> {
        let name = StepName::new(&Kind("wait", None), Identity::content(&duration));
        self.step(name, Work::Timer(duration, Expiry::Pass), plain)
    }

    /// Gives `future` until `limit` of game time to finish, and then drops it, which runs its
    /// cleanup and withdraws its cues. A reply or frame in the tick of the deadline is in time.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::TimedOut`](crate::ErrorKind) if the limit passed first.
    #[track_caller]
    pub fn timeout<F: Future>(
        &self,
        limit: Duration,
        future: F,
    ) -> impl Future<Output = Result<F::Output>> + use<F, G> {
        let name = StepName::new(&Kind("timeout", None), Identity::content(&limit));
        let expired = self.step(name, Work::Timer(limit, Expiry::TimeOut), |result| {
            result.clone().err().ok_or_else(|| Error::corrupt("a timeout ended without an error"))
        });
        race(future, expired).map(|winner| match winner {
            Winner::First(output) => Ok(output),
            Winner::Second(error) => Err(error),
        })
    }

    /// The calendar time.
    ///
    /// Straight after [`sleep_until`](Self::sleep_until), or at the start of a
    /// [scheduled](crate::Play::at) scene, it is that deadline, however late the tick came. So a
    /// chain of delays catches up at once after an absence.
    #[track_caller]
    pub fn now(&self) -> Step<Timestamp> {
        self.query(StepName::new(&Kind("now", None), Identity::NONE), |turn| Ok(turn.now))
    }

    /// Waits until the calendar reaches `time`. Skip does not pass it.
    #[track_caller]
    pub fn sleep_until(&self, time: Timestamp) -> Step<()> {
        let name = StepName::new(&Kind("sleep_until", None), Identity::content(&time));
        self.step(name, Work::Calendar(time), plain)
    }
}
