//! The host's handle on one run of a scene.

use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::cell::{Outcome, RunCell};
use crate::base::ids::{RunId, Skip, Stage};
use crate::codec::decode_result;

/// One run of a scene that returns `T`. Await it, or poll its [`outcome`](Self::outcome).
///
/// What you ask of it takes effect in the next tick. Dropping the handle leaves the run alone.
pub struct Run<T = Value> {
    cell: Rc<RunCell>,
    output: PhantomData<fn() -> T>,
}

impl<T> Run<T> {
    pub(crate) fn new(cell: &Rc<RunCell>) -> Self {
        Self { cell: cell.clone(), output: PhantomData }
    }

    /// Its id, which a game can keep in its own save. See [`Director::run`](crate::Director::run).
    pub fn id(&self) -> RunId {
        self.cell.id
    }

    /// The name of its scene.
    pub fn scene(&self) -> &str {
        &self.cell.scene
    }

    /// Its stage.
    pub fn stage(&self) -> &Stage {
        &self.cell.stage
    }

    /// Ends it: its cues are withdrawn and its cleanup runs. A queued or scheduled run is dropped.
    ///
    /// The stage counts as free at once, so the next scene can be played in the same frame.
    pub fn cancel(&self) {
        self.cell.cancel();
    }

    /// Freezes it, with its waits, tweens and choice timers. Replies are kept until it resumes.
    pub fn pause(&self) {
        self.cell.wish(|wishes| wishes.pause = true);
    }

    /// Undoes [`pause`](Self::pause).
    pub fn resume(&self) {
        self.cell.wish(|wishes| wishes.pause = false);
    }

    /// Whether [`pause`](Self::pause) is in force.
    pub fn is_paused(&self) -> bool {
        self.cell.wishes().pause
    }

    /// Fast-forwards it, leaving the game as watching would: lines and waits pass, tweens finish,
    /// and effects and cleanup happen. It stops by itself where [`Skip`] says.
    pub fn skip(&self, how: Skip) {
        self.cell.wish(|wishes| wishes.skip = Some(how));
    }

    /// Goes back to normal speed.
    pub fn stop_skipping(&self) {
        self.cell.wish(|wishes| wishes.skip = None);
    }

    /// Whether it is being skipped.
    pub fn is_skipping(&self) -> bool {
        self.cell.wishes().skip.is_some()
    }

    /// Whether it has an outcome.
    pub fn has_ended(&self) -> bool {
        self.cell.has_ended()
    }

    /// A handle on the same run that reads its result as another type, as for a loaded run.
    pub fn returning<U>(&self) -> Run<U> {
        Run::new(&self.cell)
    }
}

impl<T: DeserializeOwned> Run<T> {
    /// How it ended, or `None` until it has. By then its cleanup has run and its stage is free.
    pub fn outcome(&self) -> Option<Outcome<T>> {
        let read = |value: &_| decode_result(value).map_err(|error| error.in_scene(self.scene()));
        Some(self.cell.outcome()?.read(read))
    }
}

impl<T: DeserializeOwned> Future for Run<T> {
    type Output = Outcome<T>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Outcome<T>> {
        if let Some(outcome) = self.outcome() {
            return Poll::Ready(outcome);
        }
        self.cell.wake_at_end(cx.waker());
        Poll::Pending
    }
}

impl<T> Clone for Run<T> {
    fn clone(&self) -> Self {
        Self::new(&self.cell)
    }
}

impl<T> fmt::Debug for Run<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of `{}` on `{}`", self.id(), self.scene(), self.stage())
    }
}
