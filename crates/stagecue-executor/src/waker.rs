//! The `Waker` of a task: the slow path, open to any future on any thread.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering, fence};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures::task::ArcWake;

/// Nothing that is kept under this crate's locks can be left half-changed by a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A slab key, and a generation that tells its successive tenants apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TaskId(NonZeroU64);

impl TaskId {
    /// No task has this id, as no slab grows so large.
    pub(crate) const NOBODY: Self = Self(NonZeroU64::MAX);

    #[inline]
    pub(crate) fn new(index: usize, generation: u32) -> Self {
        Self::from_bits(u64::from(generation) << 32 | (index as u64 + 1))
    }

    #[inline]
    fn from_bits(bits: u64) -> Self {
        NonZeroU64::new(bits).map_or(Self::NOBODY, Self)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        (self.0.get() as u32).wrapping_sub(1) as usize
    }

    #[inline]
    pub(crate) fn generation(self) -> u32 {
        (self.0.get() >> 32) as u32
    }
}

/// The tasks that wakers have woken, in order.
#[derive(Default)]
pub(crate) struct Woken {
    /// Spares an idle tick the lock.
    any: AtomicBool,
    tasks: Mutex<Vec<TaskId>>,
}

impl Woken {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        !self.any.load(Ordering::Acquire)
    }

    pub(crate) fn drain(&self, each: impl FnMut(TaskId)) {
        let mut tasks = lock(&self.tasks);
        self.any.store(false, Ordering::Release);
        tasks.drain(..).for_each(each);
    }
}

/// What a `Waker` points to. One signal serves task after task until a future clones the waker;
/// from then on it belongs to that task, so that the clone cannot wake a stranger.
pub(crate) struct Signal {
    task: AtomicU64,
    /// Whether it is in `woken`, whose lock orders every use that can race.
    raised: AtomicBool,
    woken: Arc<Woken>,
}

impl ArcWake for Signal {
    fn wake_by_ref(signal: &Arc<Self>) {
        let mut tasks = lock(&signal.woken.tasks);
        if !signal.raised.load(Ordering::Relaxed) {
            signal.raised.store(true, Ordering::Relaxed);
            tasks.push(TaskId::from_bits(signal.task.load(Ordering::Relaxed)));
            signal.woken.any.store(true, Ordering::Release);
        }
    }
}

impl Signal {
    pub(crate) fn new(woken: &Arc<Woken>) -> Arc<Self> {
        Arc::new(Self { task: 0.into(), raised: false.into(), woken: woken.clone() })
    }

    #[inline]
    pub(crate) fn assign(&self, task: TaskId) {
        self.task.store(task.0.get(), Ordering::Relaxed);
        // Read first, as the loop that polls is held up by its stores.
        if self.raised.load(Ordering::Relaxed) {
            self.lower();
        }
    }

    /// Lets the next wake through. Call it within [`Woken::drain`], or while there is no clone.
    #[inline]
    pub(crate) fn lower(&self) {
        self.raised.store(false, Ordering::Relaxed);
    }

    #[inline]
    pub(crate) fn is_cloned(self: &Arc<Self>) -> bool {
        let cloned = Arc::strong_count(self) > 1;
        // Whatever the last clone did on another thread comes before the next `assign`.
        fence(Ordering::Acquire);
        cloned
    }
}
