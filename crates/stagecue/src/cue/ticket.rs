//! What a sent cue shares between the engine and its listeners, on any thread.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::Waker;
use std::time::Duration;

use serde_json::Value;

use crate::arena::StepKey;
use crate::error::Error;
use crate::ids::{RunId, Stage};

/// Nothing that is kept under these locks can be left half-changed by a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where one listener's reply belongs.
#[derive(Clone, Copy)]
pub(crate) struct Seat {
    pub(crate) step: StepKey,
    pub(crate) index: usize,
}

pub(crate) enum Answer {
    Reply(Value),
    Invalid(Error),
    Dropped,
}

/// Replies in their order of arrival. Each load makes a new inbox, so that a responder from
/// before it cannot answer a restored cue.
#[derive(Default)]
pub(crate) struct Inbox {
    answers: Mutex<Vec<(Seat, Answer)>>,
    closed: AtomicBool,
}

impl Inbox {
    pub(crate) fn swap(&self, empty: &mut Vec<(Seat, Answer)>) {
        std::mem::swap(&mut *lock(&self.answers), empty);
    }

    pub(crate) fn is_empty(&self) -> bool {
        lock(&self.answers).is_empty()
    }

    pub(crate) fn close(&self) {
        self.closed.store(true, Ordering::Release);
    }
}

/// Who sent a cue.
pub(crate) struct Origin {
    pub(crate) run: Option<RunId>,
    pub(crate) stage: Stage,
    pub(crate) restored: bool,
    pub(crate) lasting: bool,
}

impl Origin {
    #[inline]
    pub(crate) fn new(run: Option<RunId>, stage: Stage) -> Self {
        Self { run, stage, restored: false, lasting: false }
    }
}

pub(crate) struct Status {
    pub(crate) origin: Origin,
    inbox: Arc<Inbox>,
    /// How many listeners have yet to answer. Zero once the scene no longer waits.
    awaited: AtomicUsize,
    skipping: AtomicBool,
    watch: OnceLock<Box<Mutex<Watch>>>,
}

/// What few cues need, and the rest do not pay for.
#[derive(Default)]
struct Watch {
    time_left: Option<Duration>,
    wakers: Vec<Waker>,
}

impl Status {
    #[inline]
    pub(crate) fn new(origin: Origin, inbox: &Arc<Inbox>, awaited: usize) -> Self {
        Self {
            origin,
            inbox: inbox.clone(),
            awaited: AtomicUsize::new(awaited),
            skipping: AtomicBool::new(false),
            watch: OnceLock::new(),
        }
    }

    #[inline]
    pub(crate) fn is_open(&self) -> bool {
        self.awaited.load(Ordering::Acquire) > 0
    }

    /// Whether a load, a reset or the director's drop has come since it was sent.
    #[inline]
    pub(crate) fn is_outdated(&self) -> bool {
        self.inbox.closed.load(Ordering::Acquire)
    }

    pub(crate) fn is_skipping(&self) -> bool {
        self.skipping.load(Ordering::Acquire)
    }

    #[inline]
    pub(crate) fn set_skipping(&self, skipping: bool) {
        self.skipping.store(skipping, Ordering::Release);
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        lock(self.watch.get()?).time_left
    }

    pub(crate) fn set_time_left(&self, left: Duration) {
        self.watched().time_left = Some(left);
    }

    pub(crate) fn answer(&self, seat: Seat, answer: Answer) {
        let one_fewer = |awaited: usize| awaited.checked_sub(1);
        if self.awaited.fetch_update(Ordering::AcqRel, Ordering::Acquire, one_fewer).is_ok() {
            lock(&self.inbox.answers).push((seat, answer));
        }
    }

    fn watched(&self) -> MutexGuard<'_, Watch> {
        lock(self.watch.get_or_init(Box::default))
    }

    pub(crate) fn watch(&self, waker: &Waker) {
        let watchers = &mut self.watched().wakers;
        if !watchers.iter().any(|known| known.will_wake(waker)) {
            watchers.push(waker.clone());
        }
    }

    pub(crate) fn close(&self) {
        self.awaited.store(0, Ordering::Release);
        let watchers = std::mem::take(&mut self.watched().wakers);
        watchers.into_iter().for_each(Waker::wake);
    }
}

pub(crate) struct Ticket<C> {
    pub(crate) cue: C,
    pub(crate) status: Status,
}
