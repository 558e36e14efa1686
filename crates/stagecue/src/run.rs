//! The host's handle on one run of a scene.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::codec::{Encoded, decode};
use crate::error::{Error, Result};
use crate::ids::{RunId, Skip, Stage};

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome<T = Value> {
    /// The scene returned this.
    Finished(T),
    /// The scene returned an error, panicked, or broke a limit.
    Failed(Error),
    /// It was cancelled, replaced or interrupted, or a load put other runs in its place.
    Cancelled,
}

impl Outcome<Encoded> {
    /// Makes the scene's value into another, or the outcome into a failure.
    pub(crate) fn read<T>(&self, read: impl FnOnce(&Encoded) -> Result<T>) -> Outcome<T> {
        match self {
            Self::Finished(value) => read(value).map_or_else(Outcome::Failed, Outcome::Finished),
            Self::Failed(error) => Outcome::Failed(error.clone()),
            Self::Cancelled => Outcome::Cancelled,
        }
    }
}

/// What the host wants of a run. The engine acts on it inside a tick, and a save holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Wishes {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) cancel: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) pause: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) skip: Option<Skip>,
}

/// The runs whose wishes the engine has yet to look at.
pub(crate) type Attention = Rc<RefCell<Vec<RunId>>>;

pub(crate) struct RunCell {
    pub(crate) id: RunId,
    pub(crate) scene: Arc<str>,
    pub(crate) stage: Stage,
    wishes: Cell<Wishes>,
    in_attention: Cell<bool>,
    attention: Attention,
    outcome: OnceCell<Outcome<Encoded>>,
    waiters: RefCell<Vec<Waker>>,
}

impl RunCell {
    pub(crate) fn new(id: RunId, scene: Arc<str>, stage: Stage, attention: &Attention) -> Rc<Self> {
        Rc::new(Self {
            id,
            scene,
            stage,
            wishes: Cell::default(),
            in_attention: Cell::new(false),
            attention: attention.clone(),
            outcome: OnceCell::new(),
            waiters: RefCell::default(),
        })
    }

    pub(crate) fn wishes(&self) -> Wishes {
        self.wishes.get()
    }

    pub(crate) fn wish(&self, change: impl FnOnce(&mut Wishes)) {
        if self.outcome.get().is_none() {
            let mut wishes = self.wishes();
            change(&mut wishes);
            self.wishes.set(wishes);
            self.call_attention();
        }
    }

    pub(crate) fn call_attention(&self) {
        if !self.in_attention.replace(true) {
            self.attention.borrow_mut().push(self.id);
        }
    }

    pub(crate) fn attend(&self) -> Wishes {
        self.in_attention.set(false);
        self.wishes()
    }

    pub(crate) fn end(&self, outcome: Outcome<Encoded>) {
        self.outcome.get_or_init(|| outcome);
        self.wishes.take();
        self.waiters.take().into_iter().for_each(Waker::wake);
    }
}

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
        self.cell.wish(|wishes| wishes.cancel = true);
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
        self.cell.outcome.get().is_some()
    }

    /// A handle on the same run that reads its result as another type, as for a loaded run.
    pub fn returning<U>(&self) -> Run<U> {
        Run::new(&self.cell)
    }
}

impl<T: DeserializeOwned> Run<T> {
    /// How it ended, or `None` until it has. By then its cleanup has run and its stage is free.
    pub fn outcome(&self) -> Option<Outcome<T>> {
        let outcome = self.cell.outcome.get()?;
        Some(outcome.read(|value| decode(value).map_err(|error| error.in_scene(self.scene()))))
    }
}

impl<T: DeserializeOwned> Future for Run<T> {
    type Output = Outcome<T>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Outcome<T>> {
        if let Some(outcome) = self.outcome() {
            return Poll::Ready(outcome);
        }
        let mut waiters = self.cell.waiters.borrow_mut();
        if !waiters.iter().any(|known| known.will_wake(cx.waker())) {
            waiters.push(cx.waker().clone());
        }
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
