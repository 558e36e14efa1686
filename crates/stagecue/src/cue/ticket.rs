//! What a sent cue shares between the engine and its listeners, on any thread.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering, fence};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::Waker;
use std::time::Duration;

use crate::arena::StepKey;
use crate::codec::Encoded;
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
    Reply(Encoded),
    Invalid(Error),
    Dropped,
}

/// Replies in their order of arrival. Each load makes a new inbox, so that a responder from
/// before it cannot answer a restored cue.
#[derive(Default)]
pub(crate) struct Inbox {
    answers: Mutex<Vec<(Seat, Answer)>>,
    /// Spares a tick without answers the lock.
    any: AtomicBool,
    closed: AtomicBool,
}

impl Inbox {
    #[inline]
    fn push(&self, seat: Seat, answer: Answer) {
        let mut answers = lock(&self.answers);
        answers.push((seat, answer));
        self.any.store(true, Ordering::Release);
    }

    #[inline]
    pub(crate) fn swap(&self, empty: &mut Vec<(Seat, Answer)>) {
        let mut answers = lock(&self.answers);
        std::mem::swap(&mut *answers, empty);
        self.any.store(false, Ordering::Release);
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        !self.any.load(Ordering::Acquire)
    }

    pub(crate) fn close(&self) {
        self.closed.store(true, Ordering::Release);
    }
}

/// Who sends a cue, and where its replies go. All the cues of a run share one.
pub(crate) struct Origin {
    pub(crate) run: Option<RunId>,
    pub(crate) stage: Stage,
    pub(crate) inbox: Arc<Inbox>,
}

pub(crate) struct Status {
    pub(crate) origin: Arc<Origin>,
    pub(crate) restored: bool,
    pub(crate) lasting: bool,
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
    pub(crate) fn new(origin: Arc<Origin>) -> Self {
        let (restored, lasting, awaited, skipping, watch) = Default::default();
        Self { origin, restored, lasting, awaited, skipping, watch }
    }

    /// For a lasting cue that is brought back.
    pub(crate) fn revived(origin: Arc<Origin>) -> Self {
        Self { restored: true, lasting: true, ..Self::new(origin) }
    }

    #[inline]
    pub(crate) fn expect(&mut self, replies: usize) {
        *self.awaited.get_mut() = replies;
    }

    #[inline]
    pub(crate) fn is_open(&self) -> bool {
        self.awaited.load(Ordering::Acquire) > 0
    }

    /// Whether a load, a reset or the director's drop has come since it was sent.
    #[inline]
    pub(crate) fn is_outdated(&self) -> bool {
        self.origin.inbox.closed.load(Ordering::Acquire)
    }

    #[inline]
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

    #[inline]
    pub(crate) fn answer(&self, seat: Seat, answer: Answer) {
        let one_fewer = |awaited: usize| awaited.checked_sub(1);
        if self.awaited.fetch_update(Ordering::AcqRel, Ordering::Acquire, one_fewer).is_ok() {
            self.origin.inbox.push(seat, answer);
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
        fence(Ordering::SeqCst);
    }

    pub(crate) fn close(&self) {
        self.awaited.store(0, Ordering::Release);
        // With the fence in `watch`: either this sees the watcher, or that sees it closed.
        fence(Ordering::SeqCst);
        let watchers = self.watch.get().map(|watch| std::mem::take(&mut lock(watch).wakers));
        watchers.into_iter().flatten().for_each(Waker::wake);
    }
}

/// A cue, from the moment that a scene makes it.
pub(crate) struct Ticket<C> {
    pub(crate) cue: C,
    pub(crate) status: Status,
}
