//! The future that every `Scene` method returns.

use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use serde::de::DeserializeOwned;

use crate::arena::{StepKey, StrandKey};
use crate::codec::{Encoded, decode};
use crate::error::{Result, contain};
use crate::identity::Identity;

/// Makes a step's output from its result. An error here fails the run.
pub(crate) type Finish<T> = fn(&Result<Encoded>) -> Result<T>;

/// For a step whose failure the scene cannot handle.
pub(crate) fn plain<T: DeserializeOwned>(result: &Result<Encoded>) -> Result<T> {
    decode(result.as_ref().map_err(Clone::clone)?)
}

/// For a step whose output is a `Result`.
pub(crate) fn fallible<T: DeserializeOwned>(result: &Result<Encoded>) -> Result<Result<T>> {
    match result {
        Ok(value) => decode(value).map(Ok),
        Err(error) => Ok(Err(error.clone())),
    }
}

/// What a step needs of the engine, without the game's type.
pub(crate) trait Backstage {
    /// The strand that is being polled, if this is its own waker and not a combinator's.
    fn owner_of(&self, waker: &Waker) -> Option<StrandKey>;
    fn close_step(&self, step: StepKey);
}

/// The engine's end of a step.
pub(crate) trait Port {
    fn take_id(&self) -> Option<Identity>;
    /// Whether the step was dropped or has had its result.
    fn is_over(&self) -> bool;
    fn bind(&self, step: StepKey);
    /// Whether `result` could be delivered.
    fn check(&self, result: &Result<Encoded>) -> Result;
    /// The live scene and a replay both get their value by decoding the journal's, so they agree.
    fn deliver(&self, result: &Result<Encoded>) -> Result;
}

struct Shared<T> {
    finish: Finish<T>,
    id: Cell<Option<Identity>>,
    key: Cell<Option<StepKey>>,
    over: Cell<bool>,
    output: Cell<Option<T>>,
    waker: Cell<Option<Waker>>,
}

impl<T> Port for Shared<T> {
    fn take_id(&self) -> Option<Identity> {
        self.id.take()
    }

    fn is_over(&self) -> bool {
        self.over.get()
    }

    fn bind(&self, step: StepKey) {
        self.key.set(Some(step));
    }

    fn check(&self, result: &Result<Encoded>) -> Result {
        contain(|| (self.finish)(result).map(drop))
    }

    fn deliver(&self, result: &Result<Encoded>) -> Result {
        self.output.set(Some(contain(|| (self.finish)(result))?));
        self.over.set(true);
        if let Some(waker) = self.waker.take() {
            waker.wake();
        }
        Ok(())
    }
}

/// One thing that a scene waits for.
///
/// A step begins when it is made, not when it is awaited, so two steps made before either is
/// awaited run side by side. Dropping a step withdraws it.
#[must_use = "a step is withdrawn when it is dropped; await it"]
pub struct Step<T> {
    shared: Rc<Shared<T>>,
    /// The async fn that made it.
    strand: Option<StrandKey>,
    backstage: Rc<dyn Backstage>,
}

impl<T: 'static> Step<T> {
    pub(crate) fn new(
        finish: Finish<T>,
        strand: Option<StrandKey>,
        backstage: Rc<dyn Backstage>,
    ) -> (Self, Rc<dyn Port>) {
        let shared = Rc::new(Shared {
            finish,
            id: Cell::new(None),
            key: Cell::new(None),
            over: Cell::new(false),
            output: Cell::new(None),
            waker: Cell::new(None),
        });
        (Self { shared: shared.clone(), strand, backstage }, shared)
    }
}

impl<T> Step<T> {
    /// Has saves know this step by `id` and not by its content, so that a patch may change it.
    /// Give a string, or any other [`Identity`].
    ///
    /// Call it straight after making the step; once the scene has awaited, it has no effect.
    pub fn id(self, id: impl Into<Identity>) -> Self {
        self.shared.id.set(Some(id.into()));
        self
    }

    /// Takes the output if the step has ended. For a [`Snapshot`](crate::Snapshot), which cannot
    /// await.
    pub fn try_take(&mut self) -> Option<T> {
        self.shared.output.take()
    }
}

impl<T> Future for Step<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        if let Some(output) = self.try_take() {
            return Poll::Ready(output);
        }
        let known = self.shared.waker.take().filter(|waker| waker.will_wake(cx.waker()));
        // The engine polls a step's own strand when it delivers, so that takes no waker.
        if self.strand.is_none() || self.strand != self.backstage.owner_of(cx.waker()) {
            self.shared.waker.set(known.or_else(|| Some(cx.waker().clone())));
        }
        Poll::Pending
    }
}

impl<T> Drop for Step<T> {
    fn drop(&mut self) {
        if let (false, Some(key)) = (self.shared.over.replace(true), self.shared.key.get()) {
            self.backstage.close_step(key);
        }
    }
}

impl<T> fmt::Debug for Step<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Step").field("over", &self.shared.over.get()).finish_non_exhaustive()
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
