//! The timers, by the second of game time in which they are due.
//!
//! One second's timers stay in the cache, and unlike a wheel they need no work until one is due.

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

/// One second's timers. They are only piled up until the first is due, and are then sorted at once,
/// which is quicker than a heap.
#[derive(Default)]
struct Second {
    /// Once it is sorted, the earliest is last.
    pile: Vec<Timer>,
    is_sorted: bool,
    /// Those that came after the sorting.
    latecomers: BinaryHeap<Reverse<Timer>>,
}

impl Second {
    #[inline]
    fn push(&mut self, timer: Timer) {
        if self.is_sorted { self.latecomers.push(Reverse(timer)) } else { self.pile.push(timer) }
    }

    fn first(&mut self) -> Option<&Timer> {
        if !std::mem::replace(&mut self.is_sorted, true) {
            // As one number, so that comparing takes no branch.
            let key = |timer: &Timer| u128::from(timer.nanos) << 64 | u128::from(timer.serial.0);
            self.pile.sort_unstable_by_key(|timer| Reverse(key(timer)));
        }
        self.pile.last().into_iter().chain(self.latecomers.peek().map(|it| &it.0)).min()
    }

    /// Takes what [`first`](Self::first) gave.
    fn pop(&mut self) -> Option<Timer> {
        let late = self.latecomers.peek();
        let piled = self.pile.pop_if(|piled| late.is_none_or(|late| *piled < late.0));
        piled.or_else(|| self.latecomers.pop().map(|it| it.0))
    }

    fn retain(&mut self, keep: impl Fn(&Timer) -> bool) {
        self.pile.retain(&keep);
        self.pile.shrink_to(2 * self.pile.len());
        self.latecomers.retain(|it| keep(&it.0));
        self.latecomers.shrink_to(2 * self.latecomers.len());
    }

    fn is_empty(&self) -> bool {
        self.pile.is_empty() && self.latecomers.is_empty()
    }
}

#[derive(Default)]
pub(crate) struct Timers {
    by_second: BTreeMap<u64, Second>,
    /// No timer is due before this.
    earliest: Duration,
    /// Those that wake someone other than their `task`, or nobody. A timer cannot be found to edit it.
    changed: BTreeMap<Serial, Option<Wakeup>>,
    held: usize,
    cancelled: usize,
}

impl Timers {
    pub(crate) fn insert(&mut self, deadline: Duration, serial: Serial, task: TaskId) {
        let timer = Timer { nanos: deadline.subsec_nanos(), serial, task };
        self.by_second.entry(deadline.as_secs()).or_default().push(timer);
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
        self.by_second.retain(|_, second| {
            second.retain(|timer| !matches!(self.changed.get(&timer.serial), Some(None)));
            !second.is_empty()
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
        self.earliest = Duration::new(*second.key(), second.get_mut().first()?.nanos);
        if self.earliest > now {
            return None;
        }
        let timer = second.get_mut().pop()?;
        if second.get().is_empty() {
            second.remove();
        }
        self.held -= 1;
        Some(timer)
    }
}
