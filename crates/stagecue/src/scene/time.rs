//! Waiting on game time and on the calendar.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use pin_project_lite::pin_project;

use super::handle::Scene;
use super::step::{Expiry, Ignored, Step};
use crate::base::error::{Error, Result};
use crate::base::timestamp::Timestamp;
use crate::engine::wait::any::AnyWait;
use crate::engine::wait::calendar::Sleep;
use crate::engine::wait::timer::Timer;
use crate::journal::identity::{Identity, Kind, StepName};

/// # Time
impl<G: 'static> Scene<G> {
    /// Waits for game time to pass. Pause freezes it.
    ///
    /// It counts from the end of this tick. Straight after another wait or a tween, it counts from
    /// that one's deadline, at most a frame earlier, so a scene lasts as long at any frame rate.
    #[track_caller]
    pub fn wait(&self, duration: Duration) -> Step<()> {
        let name = StepName::new(&Kind("wait", None), Identity::lasting(duration));
        self.awaiting::<_, Ignored>(name, AnyWait::Timer(Timer::Wait(duration)))
    }

    /// Gives `future` until `limit` of game time to finish, and then drops it, which runs its
    /// cleanup and withdraws its cues. A reply or frame in the tick of the deadline is in time.
    ///
    /// The output is [`ErrorKind::TimedOut`](crate::ErrorKind) if the limit passed first.
    #[track_caller]
    pub fn timeout<F: Future>(&self, limit: Duration, future: F) -> Timeout<F> {
        let name = StepName::new(&Kind("timeout", None), Identity::lasting(limit));
        Timeout {
            future: Some(future),
            limit: Some(self.awaiting::<_, Expiry>(name, AnyWait::Timer(Timer::Timeout(limit)))),
        }
    }

    /// The calendar time.
    ///
    /// Straight after [`sleep_until`](Self::sleep_until), or at the start of a
    /// [scheduled](crate::Play::at) scene, it is that deadline, however late the tick came. So a
    /// chain of delays catches up at once after an absence.
    #[track_caller]
    pub fn now(&self) -> Step<Timestamp> {
        self.query(StepName::new(&Kind("now", None), Identity::NONE), |access| Ok(access.now))
    }

    /// Waits until the calendar reaches `time`. Skip does not pass it.
    #[track_caller]
    pub fn sleep_until(&self, time: Timestamp) -> Step<()> {
        let name = StepName::new(&Kind("sleep_until", None), Identity::content(&time));
        self.waiting::<_, Ignored>(name, Sleep(time))
    }
}

pin_project! {
    /// The future of [`Scene::timeout`].
    #[must_use = "a timeout drops its future when it is dropped; await it"]
    pub struct Timeout<F> {
        #[pin]
        future: Option<F>,
        limit: Option<Step<Error>>,
    }
}

impl<F> Timeout<F> {
    /// Has saves know it by `id` and not by its limit, as [`Step::id`] does.
    pub fn id(self, id: impl Into<Identity>) -> Self {
        Self { future: self.future, limit: self.limit.map(|limit| limit.id(id)) }
    }
}

impl<F: Future> Future for Timeout<F> {
    type Output = Result<F::Output>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let mut this = self.project();
        let (Some(future), Some(limit)) = (this.future.as_mut().as_pin_mut(), this.limit.as_mut())
        else {
            return Poll::Pending;
        };
        let output = match future.poll(cx) {
            Poll::Ready(output) => Ok(output),
            Poll::Pending => Err(std::task::ready!(Pin::new(limit).poll(cx))),
        };
        this.future.set(None);
        *this.limit = None;
        Poll::Ready(output)
    }
}

impl<F> fmt::Debug for Timeout<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timeout").finish_non_exhaustive()
    }
}
