//! The handle of a spawned task.

use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use crate::error::TaskError;
use crate::job::Spawned;
use crate::scheduler::Scheduler;
use crate::waker::TaskId;

/// A spawned task. Await it or poll it for the output, or cancel it.
///
/// Dropping the handle leaves the task running.
pub struct Task<T> {
    id: TaskId,
    scheduler: Rc<Scheduler>,
    taken: bool,
    output: PhantomData<fn() -> T>,
}

impl<T: 'static> Task<T> {
    #[inline]
    pub(crate) fn spawn(
        scheduler: &Rc<Scheduler>,
        future: impl Future<Output = T> + 'static,
    ) -> Self {
        let id = scheduler.spawn(Box::pin(Spawned::Running { future }));
        Self { id, scheduler: scheduler.clone(), taken: false, output: PhantomData }
    }

    /// Takes the output. `None` while the task runs, and once the output has been taken.
    #[inline]
    pub fn try_take(&mut self) -> Option<Result<T, TaskError>> {
        if !self.has_ended() || std::mem::replace(&mut self.taken, true) {
            return None;
        }
        let mut output = None;
        let job = self.scheduler.take_ended(self.id);
        let taken = job.map_or(Ok(()), |mut job| job.as_mut().take_output(&mut output));
        Some(taken.and(output.ok_or(TaskError::Cancelled)))
    }
}

impl<T> Task<T> {
    /// Drops the task's future now, or at its next await if the task is cancelling itself.
    /// A finished task keeps its output.
    pub fn cancel(&self) {
        self.scheduler.cancel(self.id);
    }

    /// Has the task polled in the next round. It costs much less than its `Waker` does.
    #[inline]
    pub fn wake(&self) {
        self.scheduler.queue(self.id);
    }

    /// Whether the task has returned, panicked or been cancelled.
    #[inline]
    pub fn has_ended(&self) -> bool {
        self.scheduler.has_ended(self.id)
    }
}

impl<T: 'static> Future for Task<T> {
    type Output = Result<T, TaskError>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        if !self.has_ended() {
            self.scheduler.notify_at_end(self.id, cx.waker());
        }
        self.try_take().map_or(Poll::Pending, Poll::Ready)
    }
}

impl<T> Drop for Task<T> {
    #[inline]
    fn drop(&mut self) {
        self.scheduler.detach(self.id);
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task").field("ended", &self.has_ended()).finish_non_exhaustive()
    }
}
