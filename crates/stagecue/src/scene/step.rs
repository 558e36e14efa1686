//! The future that every `Scene` method returns.

use std::any::Any;
use std::fmt;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use serde::de::DeserializeOwned;

use crate::base::error::{Error, Result};
use crate::codec::{decode, decode_result};
use crate::engine::order::{Failure, Order, Reading, Standing, StepRecord};
use crate::journal::identity::Identity;
use crate::journal::transcript::StepResult;

/// How a step makes its output from its result. The live scene and a replay both get theirs by
/// decoding the journal's value, so they agree.
pub(super) trait Reader<T> {
    const FAILURE: Failure;

    /// An error here fails the run.
    fn read(result: StepResult) -> Result<T>;
}

/// For a step whose failure the scene cannot handle.
pub(super) struct Plain;

impl<T: DeserializeOwned> Reader<T> for Plain {
    const FAILURE: Failure = Failure::FailsRun;

    #[inline]
    fn read(result: StepResult) -> Result<T> {
        decode(&result?)
    }
}

/// The same, where the result does not matter.
pub(super) struct Ignored;

impl Reader<()> for Ignored {
    const FAILURE: Failure = Failure::FailsRun;

    #[inline]
    fn read(result: StepResult) -> Result {
        result.map(drop)
    }
}

/// For a step whose output is a `Result`.
pub(super) struct Fallible;

impl<T: DeserializeOwned> Reader<Result<T>> for Fallible {
    const FAILURE: Failure = Failure::Given;

    #[inline]
    fn read(result: StepResult) -> Result<Result<T>> {
        result.map_or_else(|error| Ok(Err(error)), |value| decode(&value).map(Ok))
    }
}

/// For what a scene of its own returns.
pub(super) struct Returned;

impl<T: DeserializeOwned> Reader<Result<T>> for Returned {
    const FAILURE: Failure = Failure::MustBeSeen;

    fn read(result: StepResult) -> Result<Result<T>> {
        result.map_or_else(|error| Ok(Err(error)), |value| decode_result(&value).map(Ok))
    }
}

/// For what runs in the background.
pub(super) struct Spawned;

impl<T: DeserializeOwned> Reader<T> for Spawned {
    const FAILURE: Failure = Failure::FailsStrand;

    fn read(result: StepResult) -> Result<T> {
        Plain::read(result)
    }
}

/// For a timeout, whose result is its error.
pub(super) struct Expiry;

impl Reader<Error> for Expiry {
    const FAILURE: Failure = Failure::Given;

    fn read(result: StepResult) -> Result<Error> {
        result.err().ok_or_else(|| Error::corrupt("a timeout ended without an error"))
    }
}

#[inline]
pub(super) fn reading<T, R: Reader<T>>() -> &'static Reading {
    fn check<T, R: Reader<T>>(result: StepResult) -> Result {
        R::read(result).map(drop)
    }
    const { &Reading { failure: R::FAILURE, check: check::<T, R> } }
}

/// One thing that a scene waits for.
///
/// A step begins when it is made, not when it is awaited, so two steps made before either is
/// awaited run side by side. Dropping a step withdraws it.
#[must_use = "a step is withdrawn when it is dropped; await it"]
pub struct Step<T> {
    end: StepEnd,
    read: fn(StepResult) -> Result<T>,
}

/// What does not depend on the step's type.
struct StepEnd(Rc<StepRecord>);

impl<T> Step<T> {
    #[inline]
    pub(super) fn new<R: Reader<T>>(step: Rc<StepRecord>) -> Self {
        Self { end: StepEnd(step), read: R::read }
    }

    /// Has saves know this step by `id` and not by its content, so that a patch may change it.
    /// Give a string, or any other [`Identity`].
    ///
    /// Call it straight after making the step; once the scene has awaited, it has no effect.
    pub fn id(self, id: impl Into<Identity>) -> Self {
        self.end.identify(id.into());
        self
    }

    /// Takes the output if the step has ended. For a [`Snapshot`](crate::Snapshot), which cannot
    /// await.
    #[inline]
    pub fn try_take(&mut self) -> Option<T> {
        (self.read)(self.end.0.take()?).map_err(|error| self.end.misread(error)).ok()
    }
}

impl StepEnd {
    #[cold]
    fn misread(&self, error: Error) {
        self.0.outbox().push(Order::Misread(self.0.clone(), error));
    }

    fn identify(&self, id: Identity) {
        if self.0.standing.get() == Standing::Made {
            self.0.name.borrow_mut().identity = id;
        }
    }

    #[inline]
    fn wake_later(&self, cx: &Context<'_>) {
        let (step, outbox) = (&self.0, self.0.outbox());
        let is_own_strand = step.source.strand.is_some()
            && step.source.strand == outbox.driven.get()
            && outbox.driven_waker.get() == cx.waker().data().addr();
        // The engine polls a step's own strand when it delivers, so that takes no waker.
        match (step.waker.take(), is_own_strand) {
            (None, true) => {}
            (known, _) => self.keep_waker(known, Some(cx.waker()).filter(|_| !is_own_strand)),
        }
    }

    #[inline(never)]
    fn keep_waker(&self, known: Option<Box<Waker>>, waker: Option<&Waker>) {
        self.0.waker.set(waker.map(|waker| {
            known.filter(|known| known.will_wake(waker)).unwrap_or_else(|| waker.clone().into())
        }));
    }

    fn let_go(&self, standing: Standing) {
        let step = &self.0;
        match standing {
            Standing::Open => step.outbox().push(Order::Withdraw(step.clone())),
            Standing::Fresh | Standing::Late if step.reading.failure == Failure::MustBeSeen => {
                if let Some(Err(error)) = step.take_result() {
                    step.outbox().push(Order::Unread(step.clone(), error));
                }
            }
            _ => {}
        }
        drop(step.waker.take());
    }
}

impl Drop for StepEnd {
    #[inline]
    fn drop(&mut self) {
        match self.0.standing.replace(Standing::Over) {
            Standing::Over => {}
            standing => self.let_go(standing),
        }
    }
}

impl<T> Future for Step<T> {
    type Output = T;

    #[inline]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        self.try_take().map(Poll::Ready).unwrap_or_else(|| {
            self.end.wake_later(cx);
            Poll::Pending
        })
    }
}

impl<T> fmt::Debug for Step<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let over = !matches!(self.end.0.standing.get(), Standing::Made | Standing::Open);
        f.debug_struct("Step").field("over", &over).finish_non_exhaustive()
    }
}

/// Undoes something when it is dropped, however the scene ends. Keep it in a named variable such
/// as `_lock`: `let _ = …` drops it at once.
#[must_use = "a guard acts when it is dropped; keep it in a variable such as `_guard`"]
pub struct Guard {
    _held: Box<dyn Any>,
}

impl Guard {
    pub(crate) fn new(held: impl Any) -> Self {
        Self { _held: Box::new(held) }
    }
}

impl fmt::Debug for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guard").finish_non_exhaustive()
    }
}
