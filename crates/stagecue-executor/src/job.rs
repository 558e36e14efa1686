//! A spawned future with its type erased. Its output takes its place, so a task is one allocation.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use pin_project_lite::pin_project;

use crate::error::TaskError;

pub(crate) type Job = Pin<Box<dyn Work>>;

pub(crate) trait Work {
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()>;

    /// Moves the output into `output`, which is an `Option` of its type.
    fn take_output(self: Pin<&mut Self>, output: &mut dyn Any) -> Result<(), TaskError>;

    fn is_running(&self) -> bool {
        false
    }
}

/// The task's outcome is already fixed, and the panic hook reports a panic in its `Drop`.
#[inline(always)]
pub(crate) fn discard(job: impl Into<Option<Job>>) {
    let job = job.into();
    let _ = catch_unwind(AssertUnwindSafe(|| drop(job)));
}

pin_project! {
    #[project = Projected]
    pub(crate) enum Spawned<F: Future> {
        Running { #[pin] future: F },
        Returned { value: Option<F::Output> },
    }
}

impl<F: Future<Output: 'static>> Work for Spawned<F> {
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        if let Projected::Running { future } = self.as_mut().project() {
            let value = Some(ready!(future.poll(cx)));
            self.set(Self::Returned { value });
        }
        Poll::Ready(())
    }

    fn take_output(self: Pin<&mut Self>, output: &mut dyn Any) -> Result<(), TaskError> {
        if let (Projected::Returned { value }, Some(output)) =
            (self.project(), output.downcast_mut())
        {
            std::mem::swap(value, output);
        }
        Ok(())
    }

    fn is_running(&self) -> bool {
        matches!(self, Self::Running { .. })
    }
}

/// Stands in for a job that panicked.
pub(crate) struct Panicked(TaskError);

impl Panicked {
    pub(crate) fn job(payload: &(dyn Any + Send)) -> Job {
        Box::pin(Self(TaskError::from_panic(payload)))
    }
}

impl Work for Panicked {
    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        Poll::Ready(())
    }

    fn take_output(self: Pin<&mut Self>, _: &mut dyn Any) -> Result<(), TaskError> {
        Err(self.0.clone())
    }
}
