//! The `Waker` of a task: the slow path, open to any future on any thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Wake, Waker};

/// A slab key, and a generation that tells its successive tenants apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TaskId(u64);

impl TaskId {
    pub(crate) fn new(index: usize, generation: u32) -> Self {
        Self(u64::from(generation) << 32 | index as u64)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as u32 as usize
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
    pub(crate) fn is_empty(&self) -> bool {
        !self.any.load(Ordering::Acquire)
    }

    pub(crate) fn drain(&self, each: impl FnMut(TaskId)) {
        if !self.is_empty() {
            let mut tasks = self.tasks.lock().unwrap_or_else(PoisonError::into_inner);
            self.any.store(false, Ordering::Release);
            tasks.drain(..).for_each(each);
        }
    }

    fn push(&self, task: TaskId) {
        let mut tasks = self.tasks.lock().unwrap_or_else(PoisonError::into_inner);
        tasks.push(task);
        self.any.store(true, Ordering::Release);
    }
}

struct Signal {
    task: AtomicU64,
    raised: AtomicBool,
    woken: Arc<Woken>,
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if !self.raised.swap(true, Ordering::AcqRel) {
            self.woken.push(TaskId(self.task.load(Ordering::Relaxed)));
        }
    }
}

pub(crate) struct TaskWaker {
    signal: Arc<Signal>,
    pub(crate) waker: Waker,
}

impl TaskWaker {
    pub(crate) fn new(woken: Arc<Woken>) -> Self {
        let signal =
            Arc::new(Signal { task: AtomicU64::new(0), raised: AtomicBool::new(false), woken });
        Self { waker: Waker::from(signal.clone()), signal }
    }

    pub(crate) fn assign(&self, task: TaskId) {
        self.signal.task.store(task.0, Ordering::Relaxed);
        self.signal.raised.store(false, Ordering::Release);
    }

    /// Lets the next wake through. A swap, so that the poll sees what every earlier waker wrote.
    pub(crate) fn lower(&self) {
        self.signal.raised.swap(false, Ordering::AcqRel);
    }

    /// A waker that someone has cloned must not serve a new task, or they could wake a stranger.
    pub(crate) fn is_reusable(&self) -> bool {
        Arc::strong_count(&self.signal) == 2
    }
}
