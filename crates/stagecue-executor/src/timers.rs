//! The timers, in a heap for each second of game time.
//!
//! Small heaps stay in the cache, and unlike a wheel they need no work until a timer is due.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::time::Duration;

use crate::scheduler::Wakeup;
use crate::waker::TaskId;

/// Equal deadlines fire in the order in which their timers were made.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Serial(u64);

impl Serial {
    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Timer {
    nanos: u32,
    serial: Serial,
    task: TaskId,
}

#[derive(Default)]
pub(crate) struct Timers {
    by_second: BTreeMap<u64, BinaryHeap<Reverse<Timer>>>,
    /// No timer is due before this.
    earliest: Duration,
    /// Those that wake someone other than their `task`, or nobody. A heap cannot be edited.
    changed: BTreeMap<Serial, Option<Wakeup>>,
    held: usize,
    cancelled: usize,
}

impl Timers {
    pub(crate) fn insert(&mut self, deadline: Duration, serial: Serial, task: TaskId) {
        let timer = Timer { nanos: deadline.subsec_nanos(), serial, task };
        self.by_second.entry(deadline.as_secs()).or_default().push(Reverse(timer));
        self.earliest = self.earliest.min(deadline);
        self.held += 1;
    }

    /// Gives what it replaces, for the caller to drop once nothing is borrowed.
    pub(crate) fn redirect(&mut self, serial: Serial, wakeup: Wakeup) -> Option<Wakeup> {
        self.changed.insert(serial, Some(wakeup)).flatten()
    }

    /// Gives what it removes, as [`redirect`](Self::redirect) does.
    pub(crate) fn cancel(&mut self, serial: Serial) -> Option<Wakeup> {
        let removed = self.changed.insert(serial, None).flatten();
        self.cancelled += 1;
        if self.cancelled * 2 > self.held {
            self.sweep();
        }
        removed
    }

    fn sweep(&mut self) {
        self.by_second.retain(|_, heap| {
            heap.retain(|Reverse(timer)| !matches!(self.changed.get(&timer.serial), Some(None)));
            heap.shrink_to(2 * heap.len());
            !heap.is_empty()
        });
        self.changed.retain(|_, wakeup| wakeup.is_some());
        self.held -= std::mem::take(&mut self.cancelled);
    }

    #[inline]
    pub(crate) fn pop_due(&mut self, now: Duration) -> Option<Wakeup> {
        while now >= self.earliest {
            let timer = self.pop_first_by(now)?;
            match self.changed.remove(&timer.serial) {
                None => return Some(Wakeup::Task(timer.task)),
                Some(None) => self.cancelled -= 1,
                Some(redirected) => return redirected,
            }
        }
        None
    }

    fn pop_first_by(&mut self, now: Duration) -> Option<Timer> {
        self.earliest = Duration::MAX;
        let mut second = self.by_second.first_entry()?;
        self.earliest = Duration::new(*second.key(), second.get().peek()?.0.nanos);
        if self.earliest > now {
            return None;
        }
        let Reverse(timer) = second.get_mut().pop()?;
        if second.get().is_empty() {
            second.remove();
        }
        self.held -= 1;
        Some(timer)
    }
}
