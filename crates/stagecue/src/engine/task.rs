//! Polling an async fn, and hearing when something other than a step wakes it.

use std::mem;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::task::{Context, Poll, Wake, Waker};

use super::order::{Exit, Outbox, StrandFuture};
use crate::base::arena::StrandKey;
use crate::base::error::{ErrorKind, Result, contain};
use crate::cue::ticket::{Flag, lock};

/// The strands that have been woken between their polls.
#[derive(Default)]
struct Nudges {
    strands: Mutex<Vec<StrandKey>>,
    any: Flag,
}

// The states of a `Ringer`. A wake moves each on by one, where it stays until the next poll.
const POLLING: u8 = 0;

const PARKED: u8 = 2;

struct Ringer {
    state: AtomicU8,
    strand: OnceLock<StrandKey>,
    has_been_nudged: Flag,
    nudges: Arc<Nudges>,
}

impl Wake for Ringer {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        let woken = |state| matches!(state, POLLING | PARKED).then_some(state + 1);
        if self.state.fetch_update(Ordering::AcqRel, Ordering::Acquire, woken) == Ok(PARKED) {
            self.has_been_nudged.set(true);
            lock(&self.nudges.strands).extend(self.strand.get());
            self.nudges.any.set(true);
        }
    }
}

struct Bell {
    ringer: Arc<Ringer>,
    waker: Waker,
}

impl Bell {
    fn new(nudges: &Arc<Nudges>) -> Box<Self> {
        let (state, strand, has_been_nudged) = Default::default();
        let ringer = Arc::new(Ringer { state, strand, has_been_nudged, nudges: nudges.clone() });
        Box::new(Self { waker: ringer.clone().into(), ringer })
    }

    /// Whether anything holds its waker, beside itself.
    #[inline]
    fn is_held(&self) -> bool {
        Arc::strong_count(&self.ringer) > 2
    }
}

pub(crate) struct Task {
    future: StrandFuture,
    /// Steps need no waker, so most tasks never have one of their own.
    bell: Option<Box<Bell>>,
}

impl Task {
    pub(crate) fn new(future: StrandFuture) -> Self {
        Self { future, bell: None }
    }

    pub(crate) fn has_been_nudged(&self) -> bool {
        self.bell.as_ref().is_some_and(|bell| bell.ringer.has_been_nudged.get())
    }

    /// Whether some future holds its waker: a foreign one, or a combinator.
    pub(crate) fn is_watched(&self) -> bool {
        self.bell.as_ref().is_some_and(|bell| bell.is_held())
    }

    /// Its next poll has a new waker, so only what it still awaits will hold that.
    pub(crate) fn change_waker(&mut self) {
        self.bell = None;
    }
}

pub(crate) struct Poller {
    /// Lent to every task, until one lets a future keep it.
    spare: Box<Bell>,
    nudges: Arc<Nudges>,
}

impl Poller {
    pub(crate) fn new() -> Self {
        let nudges = Arc::default();
        Self { spare: Bell::new(&nudges), nudges }
    }

    /// Calls `wake`, then polls until the task stops waking itself, or has done so `limit` times.
    #[inline]
    pub(crate) fn poll(
        &mut self,
        task: &mut Task,
        strand: StrandKey,
        outbox: &Outbox,
        limit: usize,
        wake: impl FnOnce(),
    ) -> Option<Result<Exit>> {
        outbox.driven.set(Some(strand));
        let polled = contain(|| {
            task.bell.iter().for_each(|bell| bell.ringer.state.store(POLLING, Ordering::Release));
            wake();
            for _ in 0..=limit {
                let Bell { ringer, waker } = &**task.bell.as_ref().unwrap_or(&self.spare);
                ringer.state.store(POLLING, Ordering::Release);
                outbox.driven_waker.set(waker.data().addr());
                if let Poll::Ready(exit) =
                    task.future.as_mut().poll(&mut Context::from_waker(waker))
                {
                    return exit.map(Some);
                }
                if self.park(task, strand) {
                    return Ok(None);
                }
            }
            Err(ErrorKind::Runaway { limit }.into())
        });
        outbox.driven.set(None);
        let exit = polled.transpose()?;
        self.keep_spare_to_itself(task, strand);
        Some(exit)
    }

    /// Gives `false` if it has woken itself meanwhile.
    #[inline]
    fn park(&mut self, task: &mut Task, strand: StrandKey) -> bool {
        self.keep_spare_to_itself(task, strand);
        let (success, failure) = (Ordering::AcqRel, Ordering::Acquire);
        match &task.bell {
            Some(own) => {
                own.ringer.state.compare_exchange(POLLING, PARKED, success, failure).is_ok()
            }
            None => self.spare.ringer.state.load(Ordering::Acquire) == POLLING,
        }
    }

    #[inline]
    fn keep_spare_to_itself(&mut self, task: &mut Task, strand: StrandKey) {
        if self.spare.is_held() {
            self.give_spare(task, strand);
        }
    }

    #[cold]
    fn give_spare(&mut self, task: &mut Task, strand: StrandKey) {
        let kept = mem::replace(&mut self.spare, Bell::new(&self.nudges));
        kept.ringer.strand.get_or_init(|| strand);
        task.bell = Some(kept);
    }

    #[inline]
    pub(crate) fn has_nudges(&self) -> bool {
        self.nudges.any.get()
    }

    pub(crate) fn take_nudges(&self) -> Vec<StrandKey> {
        self.nudges.any.set(false);
        mem::take(&mut lock(&self.nudges.strands))
    }
}
