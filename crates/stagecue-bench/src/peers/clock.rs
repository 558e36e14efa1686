//! What a game adds to a general executor: a list of frame waiters, and a heap of timers.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::future::poll_fn;
use std::task::{Poll, Waker};
use std::time::Duration;

use crate::work::FRAME;

struct Timer {
    nanos: u64,
    waker: Waker,
}

/// Reversed, so that the earliest is on top.
impl Ord for Timer {
    fn cmp(&self, other: &Self) -> Ordering {
        other.nanos.cmp(&self.nanos)
    }
}

impl PartialOrd for Timer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Timer {
    fn eq(&self, other: &Self) -> bool {
        self.nanos == other.nanos
    }
}

impl Eq for Timer {}

#[derive(Default)]
pub(super) struct Clock {
    nanos: Cell<u64>,
    waiters: RefCell<Vec<Waker>>,
    timers: RefCell<BinaryHeap<Timer>>,
}

impl Clock {
    pub(super) fn next_frame(&self) -> impl Future<Output = ()> {
        let made = self.nanos.get();
        poll_fn(move |cx| {
            if self.nanos.get() > made {
                return Poll::Ready(());
            }
            self.waiters.borrow_mut().push(cx.waker().clone());
            Poll::Pending
        })
    }

    pub(super) fn sleep(&self, length: Duration) -> impl Future<Output = ()> {
        let nanos = self.nanos.get() + length.as_nanos() as u64;
        poll_fn(move |cx| {
            if self.nanos.get() >= nanos {
                return Poll::Ready(());
            }
            self.timers.borrow_mut().push(Timer { nanos, waker: cx.waker().clone() });
            Poll::Pending
        })
    }

    /// How many tasks wait for a frame or a timer.
    pub(super) fn waiting(&self) -> usize {
        self.waiters.borrow().len() + self.timers.borrow().len()
    }

    pub(super) fn next(&self) {
        self.advance(FRAME);
    }

    pub(super) fn advance(&self, dt: Duration) {
        let now = self.nanos.get() + dt.as_nanos() as u64;
        self.nanos.set(now);
        self.waiters.borrow_mut().drain(..).for_each(Waker::wake);
        let mut timers = self.timers.borrow_mut();
        while let Some(due) = timers.peek_mut().filter(|timer| timer.nanos <= now) {
            PeekMut::pop(due).waker.wake();
        }
    }

    /// Some executors drop a task only when its last waker goes, and the task holds the clock.
    pub(super) fn clear(&self) {
        drop((self.waiters.take(), self.timers.take()));
    }
}
