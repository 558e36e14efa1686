//! Game time, the frame count, and the futures that wait on them.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use crate::scheduler::{Scheduler, Wakeup};
use crate::timers::{Serial, Timers};
use crate::waker::TaskId;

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

/// No frame or sleep counts for more, or an endless frame would leave no time for later sleeps.
const LONGEST: Duration = Duration::from_secs(1000 * 365 * 24 * 60 * 60);

#[derive(Default)]
pub(crate) struct Clock {
    pub(crate) scheduler: Rc<Scheduler>,
    now: Cell<Duration>,
    frame: Cell<u64>,
    frame_tasks: RefCell<Vec<TaskId>>,
    frame_wakers: RefCell<Vec<Waker>>,
    timers: RefCell<Timers>,
    next_serial: Cell<Serial>,
    /// That of the first timer made in this frame.
    frame_serial: Cell<Serial>,
}

impl Clock {
    #[inline]
    pub(crate) fn now(&self) -> Duration {
        self.now.get()
    }

    /// Begins a frame, and wakes those who wait for it, then the timers that are due.
    pub(crate) fn advance(&self, dt: Duration) {
        let now = self.now().saturating_add(dt.min(LONGEST));
        self.now.set(now);
        self.frame.set(self.frame.get() + 1);
        self.frame_serial.set(self.next_serial.get());

        if !self.frame_tasks.borrow().is_empty() {
            self.scheduler.queue_all(&mut self.frame_tasks.borrow_mut());
        }
        if !self.frame_wakers.borrow().is_empty() {
            let mut wakers = self.frame_wakers.take();
            wakers.drain(..).for_each(Waker::wake);
            wakers.append(&mut self.frame_wakers.borrow_mut());
            self.frame_wakers.replace(wakers);
        }
        let (already_ready, mut fired) = (self.scheduler.ready_count(), false);
        let next_due = || self.timers.borrow_mut().pop_due(now);
        while let Some(due) = next_due() {
            self.scheduler.wake(due);
            fired = true;
        }
        if fired {
            self.scheduler.warm_up(already_ready);
        }
    }

    #[cold]
    fn wake_next_frame(&self, waker: &Waker) {
        let waker = waker.clone();
        self.frame_wakers.borrow_mut().push(waker);
    }
}

pub(crate) struct NextFrame<'a> {
    clock: &'a Clock,
    made_in: u64,
}

impl<'a> NextFrame<'a> {
    #[inline]
    pub(crate) fn new(clock: &'a Clock) -> Self {
        Self { clock, made_in: clock.frame.get() }
    }
}

impl Future for NextFrame<'_> {
    type Output = ();

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let clock = &self.clock;
        if clock.frame.get() > self.made_in {
            return Poll::Ready(());
        }
        match clock.scheduler.task_of(cx.waker()) {
            Some(task) => clock.frame_tasks.borrow_mut().push(task),
            None => clock.wake_next_frame(cx.waker()),
        }
        Poll::Pending
    }
}

pub(crate) struct Sleep {
    clock: Rc<Clock>,
    deadline: Duration,
    serial: Serial,
    /// Whom its timer wakes, once it has one. Nobody, if that is done through a `Waker`.
    sleeper: Option<TaskId>,
}

impl Sleep {
    pub(crate) fn new(clock: &Rc<Clock>, duration: Duration) -> Self {
        let serial = clock.next_serial.replace(clock.next_serial.get().next());
        let deadline = clock.now().saturating_add(duration.min(LONGEST));
        Self { clock: clock.clone(), deadline, serial, sleeper: None }
    }

    /// Never true in the frame that made it, so a loop of empty sleeps cannot hold the frame.
    fn is_over(&self) -> bool {
        self.serial < self.clock.frame_serial.get() && self.clock.now() >= self.deadline
    }
}

impl Future for Sleep {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        if self.is_over() {
            return Poll::Ready(());
        }
        let task = self.clock.scheduler.task_of(cx.waker());
        let sleeper = task.unwrap_or(TaskId::NOBODY);
        let before = self.sleeper.replace(sleeper);
        if before.is_none() {
            self.clock.timers.borrow_mut().insert(self.deadline, self.serial, sleeper);
        }
        let wakeup = match task {
            Some(task) if before.is_none_or(|before| before == task) => return Poll::Pending,
            Some(task) => Wakeup::Task(task),
            None => Wakeup::Other(cx.waker().clone()),
        };
        let _replaced = self.clock.timers.borrow_mut().redirect(self.serial, wakeup);
        Poll::Pending
    }
}

impl Drop for Sleep {
    fn drop(&mut self) {
        if self.sleeper.is_some() && !self.is_over() {
            let _removed = self.clock.timers.borrow_mut().cancel(self.serial);
        }
    }
}
