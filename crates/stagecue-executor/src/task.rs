//! The handle of a spawned task, and how its output gets there.

use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use pin_project_lite::pin_project;

use crate::scheduler::{Job, Scheduler};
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

struct Output<T> {
    finished: Cell<bool>,
    result: Cell<Option<Result<T, TaskError>>>,
    waiter: Cell<Option<Waker>>,
}

impl<T> Output<T> {
    fn finish(&self, result: Result<T, TaskError>) {
        if !self.finished.replace(true) {
            self.result.set(Some(result));
            if let Some(waiter) = self.waiter.take() {
                waiter.wake();
            }
        }
    }
}

struct CancelOnDrop<T>(Rc<Output<T>>);

impl<T> Drop for CancelOnDrop<T> {
    fn drop(&mut self) {
        self.0.finish(Err(TaskError::Cancelled));
    }
}

pin_project! {
    struct Spawned<F: Future> {
        #[pin]
        future: F,
        output: CancelOnDrop<F::Output>,
    }
}

impl<F: Future> Job for Spawned<F> {
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let this = self.project();
        this.future.poll(cx).map(|value| this.output.0.finish(Ok(value)))
    }

    fn panicked(&self, payload: &(dyn Any + Send)) {
        self.output.0.finish(Err(TaskError::from_panic(payload)));
    }
}

/// A spawned task. Await it or poll it for the output, or cancel it.
///
/// Dropping the handle leaves the task running.
pub struct Task<T> {
    id: Option<TaskId>,
    scheduler: Rc<Scheduler>,
    output: Rc<Output<T>>,
}

impl<T: 'static> Task<T> {
    pub(crate) fn spawn(
        scheduler: &Rc<Scheduler>,
        future: impl Future<Output = T> + 'static,
    ) -> Self {
        let output = Rc::new(Output {
            finished: Cell::new(false),
            result: Cell::new(None),
            waiter: Cell::new(None),
        });
        let id =
            scheduler.spawn(Box::pin(Spawned { future, output: CancelOnDrop(output.clone()) }));
        Self { id, scheduler: scheduler.clone(), output }
    }
}

impl<T> Task<T> {
    /// Drops the task's future now, or at its next await if the task is cancelling itself.
    /// A finished task keeps its output.
    pub fn cancel(&self) {
        if let Some(id) = self.id {
            self.scheduler.remove(id);
        }
    }

    /// Whether the task has returned, panicked or been cancelled.
    pub fn is_finished(&self) -> bool {
        self.output.finished.get()
    }

    /// Takes the output. `None` while the task runs, and once the output has been taken.
    pub fn try_take(&mut self) -> Option<Result<T, TaskError>> {
        self.output.result.take()
    }
}

impl<T> Future for Task<T> {
    type Output = Result<T, TaskError>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        if let Some(result) = self.try_take() {
            return Poll::Ready(result);
        }
        self.output.waiter.set(Some(cx.waker().clone()));
        Poll::Pending
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task").field("finished", &self.is_finished()).finish_non_exhaustive()
    }
}
