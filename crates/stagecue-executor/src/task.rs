//! The handle of a spawned task.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use crate::job::Spawned;
use crate::scheduler::Scheduler;
use crate::waker::TaskId;

/// Why a task has no output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TaskError {
    /// It was cancelled, or its executor was dropped.
    Cancelled,
    /// It panicked with this message.
    Panicked(String),
}

impl TaskError {
    /// The error for a panic that [`std::panic::catch_unwind`] caught.
    pub fn from_panic(payload: &(dyn Any + Send)) -> Self {
        let text = payload.downcast_ref::<&str>().copied();
        let text = text.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
        Self::Panicked(text.unwrap_or("(no message)").to_owned())
    }
}

impl fmt::Display for TaskError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => f.write_str("cancelled"),
            Self::Panicked(message) => write!(f, "panicked: {message}"),
        }
    }
}

impl std::error::Error for TaskError {}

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
        if !self.is_finished() || std::mem::replace(&mut self.taken, true) {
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
    pub fn is_finished(&self) -> bool {
        self.scheduler.has_ended(self.id)
    }
}

impl<T: 'static> Future for Task<T> {
    type Output = Result<T, TaskError>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        if !self.is_finished() {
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
        f.debug_struct("Task").field("finished", &self.is_finished()).finish_non_exhaustive()
    }
}
