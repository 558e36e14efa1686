//! What a run's handles, its stage and the engine all know of it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::task::Waker;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::play::Entrance;
use crate::base::arena::RunKey;
use crate::base::error::{Error, Result};
use crate::base::ids::{Priority, RunId, Skip, Stage};
use crate::base::shared::Name;
use crate::base::timestamp::Timestamp;
use crate::codec::Encoded;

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
    pub(crate) fn is_failure(&self) -> bool {
        matches!(self, Self::Failed(_))
    }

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Phase {
    Scheduled {
        at: Timestamp,
        serial: u64,
        entrance: Entrance,
    },
    Queued {
        place: QueuePlace,
        serial: u64,
    },
    #[default]
    Running,
}

impl Phase {
    /// Its place in the order of arrival, until it runs.
    pub(crate) fn serial(self) -> Option<u64> {
        match self {
            Self::Scheduled { serial, .. } | Self::Queued { serial, .. } => Some(serial),
            Self::Running => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum QueuePlace {
    /// It was promised the stage, and goes before the queue.
    Next,
    ByPriority,
    /// By priority, and it cancels the running scene once the borrowed stage is handed back.
    Interrupting,
}

/// The run that played another, or the nearest one above that which has not ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Parent {
    Loose(RunId),
    Attached(RunId),
}

impl Parent {
    pub(crate) fn id(self) -> RunId {
        let (Self::Loose(id) | Self::Attached(id)) = self;
        id
    }
}

/// The runs that the engine has yet to look at, since something about them has changed.
pub(crate) type Attention = Rc<RefCell<Vec<RunId>>>;

enum End {
    Awaited(Vec<Waker>),
    Reached(Outcome<Encoded>),
}

pub(crate) struct RunCell {
    pub(crate) id: RunId,
    pub(crate) key: RunKey,
    pub(crate) scene: Name,
    pub(crate) stage: Stage,
    pub(crate) priority: Cell<Priority>,
    pub(crate) phase: Cell<Phase>,
    /// In effect: by its handle, with its parent, or because its stage is borrowed.
    pub(crate) paused: Cell<bool>,
    /// Set while its cleanup runs.
    pub(crate) ending: Cell<bool>,
    /// Whether it may have changed since the latest save.
    pub(crate) moved: Cell<bool>,
    wishes: Cell<Wishes>,
    in_attention: Cell<bool>,
    attention: Attention,
    end: RefCell<End>,
}

impl RunCell {
    pub(crate) fn new(
        id: RunId,
        key: RunKey,
        scene: Name,
        stage: Stage,
        attention: Attention,
    ) -> Rc<Self> {
        let (priority, phase, paused, ending, wishes, in_attention) = Default::default();
        let (moved, end) = (Cell::new(true), RefCell::new(End::Awaited(Vec::new())));
        Rc::new(Self {
            id,
            key,
            scene,
            stage,
            priority,
            phase,
            paused,
            ending,
            moved,
            wishes,
            in_attention,
            attention,
            end,
        })
    }

    #[inline]
    pub(crate) fn wishes(&self) -> Wishes {
        self.wishes.get()
    }

    pub(crate) fn wish(&self, change: impl FnOnce(&mut Wishes)) {
        if !self.has_ended() {
            let mut wishes = self.wishes();
            change(&mut wishes);
            self.wishes.set(wishes);
            self.call_attention();
        }
    }

    pub(crate) fn cancel(&self) {
        self.wish(|wishes| wishes.cancel = true);
    }

    /// Whether it is as good as gone, and so holds no stage.
    pub(crate) fn is_leaving(&self) -> bool {
        self.ending.get() || self.wishes().cancel
    }

    pub(crate) fn call_attention(&self) {
        self.moved.set(true);
        if !self.in_attention.replace(true) {
            self.attention.borrow_mut().push(self.id);
        }
    }

    pub(crate) fn attend(&self) -> Wishes {
        self.in_attention.set(false);
        self.moved.set(true);
        self.wishes()
    }

    pub(crate) fn has_ended(&self) -> bool {
        matches!(*self.end.borrow(), End::Reached(_))
    }

    pub(crate) fn outcome(&self) -> Option<Outcome<Encoded>> {
        match &*self.end.borrow() {
            End::Awaited(_) => None,
            End::Reached(outcome) => Some(outcome.clone()),
        }
    }

    pub(crate) fn wake_at_end(&self, waker: &Waker) {
        if let End::Awaited(waiters) = &mut *self.end.borrow_mut()
            && !waiters.iter().any(|known| known.will_wake(waker))
        {
            waiters.push(waker.clone());
        }
    }

    pub(crate) fn end(&self, outcome: Outcome<Encoded>) {
        self.wishes.take();
        if let End::Awaited(waiters) = self.end.replace(End::Reached(outcome)) {
            waiters.into_iter().for_each(Waker::wake);
        }
    }
}
