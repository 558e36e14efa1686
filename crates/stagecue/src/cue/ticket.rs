//! What a sent cue shares between the engine and its listeners, on any thread.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::Waker;
use std::time::Duration;

use async_channel::{Receiver, Sender};

use crate::base::arena::StepKey;
use crate::base::error::Error;
use crate::base::ids::{RunId, Stage};
use crate::base::time::{Mark, Nanos};
use crate::codec::Encoded;

/// Nothing that is kept under these locks can be left half-changed by a panic.
#[inline]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where one listener's reply belongs.
#[derive(Clone, Copy)]
pub(crate) struct Seat {
    pub(crate) step: StepKey,
    pub(crate) index: u32,
    /// How many listeners have had this seat before, between a load and its first tick.
    pub(crate) turn: u32,
}

pub(crate) enum Answer {
    Reply(Encoded),
    Invalid(Error),
    Dropped,
}

/// Why an inbox has closed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    /// By a load, which sends again whatever still counts.
    Replaced,
    DirectorDropped,
}

/// Replies in their order of arrival. Each load makes a new inbox, so that a responder from
/// before it cannot answer a restored cue.
pub(crate) struct Inbox {
    answers: Mutex<Vec<(Seat, Answer)>>,
    /// Spares a tick without answers the lock.
    any: AtomicBool,
    /// Game time as of the latest tick.
    now: Mutex<Nanos>,
    fate: OnceLock<Fate>,
    /// Nothing is sent on it. Closing it wakes all who wait.
    knell: (Sender<Infallible>, Receiver<Infallible>),
}

impl Inbox {
    pub(crate) fn new(now: Nanos) -> Self {
        let (answers, any, fate) = Default::default();
        Self { answers, any, now: Mutex::new(now), fate, knell: async_channel::bounded(1) }
    }

    #[inline]
    fn push(&self, seat: Seat, answer: Answer) {
        let mut answers = lock(&self.answers);
        answers.push((seat, answer));
        self.any.store(true, Ordering::Release);
    }

    pub(crate) fn swap(&self, empty: &mut Vec<(Seat, Answer)>) {
        let mut answers = lock(&self.answers);
        std::mem::swap(&mut *answers, empty);
        self.any.store(false, Ordering::Release);
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        !self.any.load(Ordering::Acquire)
    }

    pub(crate) fn set_time(&self, now: Nanos) {
        *lock(&self.now) = now;
    }

    /// The first fate given stays.
    pub(crate) fn close(&self, fate: Fate) {
        self.fate.get_or_init(|| fate);
        self.knell.0.close();
    }

    pub(crate) async fn closed(&self) {
        let _closed = self.knell.1.recv().await;
    }
}

/// Who sends a cue, and where its replies go. All the cues of a run share one.
pub(crate) struct Origin {
    pub(crate) run: Option<RunId>,
    pub(crate) stage: Stage,
    pub(crate) inbox: Arc<Inbox>,
}

/// An `AtomicBool` that orders what is around it.
#[derive(Default)]
pub(crate) struct Flag(AtomicBool);

impl Flag {
    #[inline]
    pub(crate) fn get(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }

    #[inline]
    pub(crate) fn set(&self, value: bool) {
        self.0.store(value, Ordering::Release);
    }

    /// Whether this call is the one that raised it.
    pub(crate) fn raise(&self) -> bool {
        !self.0.swap(true, Ordering::AcqRel)
    }
}

/// What becomes of a cue that nobody waits for, if it is unread at a save.
#[derive(Default)]
pub(crate) enum Keeping {
    #[default]
    None,
    /// It is saved, with this serial.
    Told(u64),
    /// The same, and it has come back from a save for one listener. The flag is raised by whoever
    /// takes it: that listener, or the engine, to give it to another.
    Retold(u64, Flag),
    /// The latest in this slot is saved whether it is read or not.
    Slot(String),
}

pub(crate) struct Status {
    pub(crate) origin: Arc<Origin>,
    pub(crate) restored: bool,
    pub(crate) keeping: Keeping,
    pub(crate) skipping: Flag,
    pub(crate) paused: Flag,
    /// From a load until its first tick, a listener may leave and another take its place.
    pub(crate) provisional: Flag,
    /// How many listeners have yet to answer. Zero once the scene no longer waits.
    awaited: AtomicU32,
    /// Seats of earlier turns have been given to another handler.
    turn: AtomicU32,
    /// When it was sent, unless `watch` knows better.
    began: Nanos,
    watch: OnceLock<Box<Mutex<Watch>>>,
}

/// When a cue was sent and when its time is up, not counting pauses.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch {
    pub(crate) began: Mark,
    pub(crate) deadline: Option<Mark>,
}

/// What few cues need, and the rest do not pay for.
struct Watch {
    stopwatch: Stopwatch,
    wakers: Vec<Waker>,
}

impl Status {
    #[inline]
    pub(crate) fn new(origin: Arc<Origin>) -> Self {
        let (restored, keeping, skipping, paused, provisional, awaited, turn) = Default::default();
        let (began, watch) = (Nanos::NEVER, OnceLock::new());
        Self {
            origin,
            restored,
            keeping,
            skipping,
            paused,
            provisional,
            awaited,
            turn,
            began,
            watch,
        }
    }

    #[inline]
    pub(crate) fn open(&mut self, replies: usize, now: Nanos) {
        (*self.awaited.get_mut(), self.began) = (replies as u32, now);
    }

    pub(crate) fn time_by(&mut self, stopwatch: Stopwatch) {
        match stopwatch {
            Stopwatch { began: Mark::At(began), deadline: None } => self.began = began,
            rare => self.set_stopwatch(rare),
        }
    }

    #[inline]
    pub(crate) fn slot(&self) -> Option<&str> {
        if let Keeping::Slot(slot) = &self.keeping { Some(slot) } else { None }
    }

    #[inline]
    pub(crate) fn is_open(&self) -> bool {
        self.awaited.load(Ordering::Acquire) > 0
    }

    #[inline]
    pub(crate) fn awaits(&self, seat: Seat) -> bool {
        self.is_open() && !self.has_given_away(seat)
    }

    #[inline]
    pub(crate) fn has_given_away(&self, seat: Seat) -> bool {
        seat.turn < self.turn.load(Ordering::Acquire)
    }

    /// What has ended its director's game since it was sent, if anything has.
    #[inline]
    pub(crate) fn fate(&self) -> Option<Fate> {
        self.origin.inbox.fate.get().copied()
    }

    pub(crate) fn stopwatch(&self) -> Stopwatch {
        let plain = Stopwatch { began: Mark::At(self.began), deadline: None };
        self.watch.get().map_or(plain, |watch| lock(watch).stopwatch)
    }

    fn watched(&self) -> MutexGuard<'_, Watch> {
        let stopwatch = Stopwatch { began: Mark::At(self.began), deadline: None };
        lock(
            self.watch
                .get_or_init(|| Box::new(Mutex::new(Watch { stopwatch, wakers: Vec::new() }))),
        )
    }

    pub(crate) fn set_stopwatch(&self, stopwatch: Stopwatch) {
        self.watched().stopwatch = stopwatch;
    }

    fn now(&self) -> Nanos {
        *lock(&self.origin.inbox.now)
    }

    pub(crate) fn elapsed(&self) -> Duration {
        (Nanos::ZERO - self.stopwatch().began.ahead_of(self.now())).duration()
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        Some(self.stopwatch().deadline?.ahead_of(self.now()).duration())
    }

    #[inline]
    pub(crate) fn answer(&self, seat: Seat, answer: Answer) {
        let one_fewer = |awaited: u32| awaited.checked_sub(1);
        let counts = match answer {
            _ if self.has_given_away(seat) => false,
            Answer::Dropped if self.provisional.get() => true,
            _ => self.awaited.fetch_update(Ordering::AcqRel, Ordering::Acquire, one_fewer).is_ok(),
        };
        if counts {
            self.origin.inbox.push(seat, answer);
        }
    }

    /// Look again afterwards at what is awaited: the lock orders this with any change to that.
    pub(crate) fn watch(&self, waker: &Waker) {
        let watchers = &mut self.watched().wakers;
        if !watchers.iter().any(|known| known.will_wake(waker)) {
            watchers.push(waker.clone());
        }
    }

    /// Withdraws it from the handlers that had it before `turn`.
    pub(crate) fn give_away(&self, turn: u32) {
        self.turn.store(turn, Ordering::Release);
        self.wake_watchers();
    }

    pub(crate) fn close(&self) {
        self.awaited.store(0, Ordering::Release);
        let (now, Stopwatch { began, deadline }) = (self.now(), self.stopwatch());
        let deadline = deadline.map(|deadline| deadline.frozen(now));
        self.set_stopwatch(Stopwatch { began: began.frozen(now), deadline });
        self.wake_watchers();
    }

    fn wake_watchers(&self) {
        let watchers = std::mem::take(&mut self.watched().wakers);
        watchers.into_iter().for_each(Waker::wake);
    }
}

/// A cue, from the moment that a scene makes it.
pub(crate) struct Ticket<C> {
    pub(crate) cue: C,
    pub(crate) status: Status,
}
