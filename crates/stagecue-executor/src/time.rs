//! Game time: the frame count, the timers, and the futures that wait on them.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};
use std::time::Duration;

use crate::scheduler::{Scheduler, Wakeup};

/// A duration in seconds, from an integer or a float.
///
/// It never panics: a negative number or NaN is zero, and too large a one is [`Duration::MAX`].
///
/// ```
/// # use {stagecue_executor::secs, std::time::Duration};
/// assert_eq!(secs(2), Duration::from_secs(2));
/// assert_eq!(secs(0.25), Duration::from_millis(250));
/// assert_eq!(secs(-1), Duration::ZERO);
/// assert_eq!(secs(f64::NAN), Duration::ZERO);
/// assert_eq!(secs(f64::INFINITY), Duration::MAX);
/// ```
pub fn secs(seconds: impl Into<f64>) -> Duration {
    Duration::try_from_secs_f64(seconds.into().max(0.0)).unwrap_or(Duration::MAX)
}

/// The time limit of [`Handle::timeout`](crate::Handle::timeout) passed first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimedOut;

impl fmt::Display for TimedOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("timed out")
    }
}

impl std::error::Error for TimedOut {}

/// Equal deadlines fire in the order in which their timers were made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TimerKey {
    deadline: Duration,
    serial: u64,
}

#[derive(Default)]
pub(crate) struct Clock {
    pub(crate) scheduler: Rc<Scheduler>,
    now: Cell<Duration>,
    frame: Cell<u64>,
    frame_waiters: RefCell<Vec<Wakeup>>,
    spare_waiters: Cell<Vec<Wakeup>>,
    timers: RefCell<BTreeMap<TimerKey, Wakeup>>,
    timers_made: Cell<u64>,
}

impl Clock {
    pub(crate) fn now(&self) -> Duration {
        self.now.get()
    }

    /// Begins a frame, and wakes those who wait for it, then the timers that are due.
    pub(crate) fn advance(&self, dt: Duration) {
        self.now.set(self.now().saturating_add(dt));
        self.frame.set(self.frame.get() + 1);

        let mut waiters = self.frame_waiters.replace(self.spare_waiters.take());
        waiters.drain(..).for_each(|waiter| self.scheduler.wake(waiter));
        self.spare_waiters.set(waiters);

        while let Some(due) = self.pop_due() {
            self.scheduler.wake(due);
        }
    }

    fn pop_due(&self) -> Option<Wakeup> {
        let mut timers = self.timers.borrow_mut();
        let first = timers.first_entry()?;
        (first.key().deadline <= self.now()).then(|| first.remove())
    }
}

pub(crate) struct NextFrame {
    clock: Rc<Clock>,
    made_in: u64,
}

impl NextFrame {
    #[inline]
    pub(crate) fn new(clock: &Rc<Clock>) -> Self {
        Self { clock: clock.clone(), made_in: clock.frame.get() }
    }
}

impl Future for NextFrame {
    type Output = ();

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let clock = &self.clock;
        if clock.frame.get() > self.made_in {
            return Poll::Ready(());
        }
        clock.frame_waiters.borrow_mut().push(clock.scheduler.wakeup(cx.waker()));
        Poll::Pending
    }
}

pub(crate) struct Sleep {
    clock: Rc<Clock>,
    key: TimerKey,
    made_in: u64,
}

impl Sleep {
    pub(crate) fn new(clock: &Rc<Clock>, duration: Duration) -> Self {
        let serial = clock.timers_made.replace(clock.timers_made.get() + 1);
        let key = TimerKey { deadline: clock.now().saturating_add(duration), serial };
        Self { clock: clock.clone(), key, made_in: clock.frame.get() }
    }

    /// Never true in the frame that made it, so a loop of empty sleeps cannot hold the frame.
    fn is_over(&self) -> bool {
        self.clock.frame.get() > self.made_in && self.clock.now() >= self.key.deadline
    }
}

impl Future for Sleep {
    type Output = ();

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        if self.is_over() {
            return Poll::Ready(());
        }
        let wakeup = self.clock.scheduler.wakeup(cx.waker());
        let _replaced = self.clock.timers.borrow_mut().insert(self.key, wakeup);
        Poll::Pending
    }
}

impl Drop for Sleep {
    fn drop(&mut self) {
        if !self.is_over() {
            let _removed = self.clock.timers.borrow_mut().remove(&self.key);
        }
    }
}
