//! What a scene hands to the engine.
//!
//! A scene never touches the engine. It only pushes orders to the outbox, which the engine empties
//! after each poll, and throws away during replay. So user code cannot re-enter the engine, and
//! no effect can slip past the journal.

use std::cell::{Cell, RefCell};
use std::panic::Location;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Waker;
use std::time::Duration;

use super::Scene;
use super::frames::FrameWork;
use super::snapshot::{AnySnapshot, Turn};
use super::step::{Backstage, Port};
use crate::arena::{StepKey, StrandKey};
use crate::codec::Encoded;
use crate::cue::erased::AnyTicket;
use crate::cue::roster::Quorum;
use crate::error::Result;
use crate::identity::StepName;
use crate::ids::{RunId, Stage};
use crate::play::PlayRequest;
use crate::timestamp::Timestamp;

/// How a step ended, as the journal holds it.
pub(crate) type StepResult = Result<Encoded>;
pub(crate) type StepFuture = Pin<Box<dyn Future<Output = StepResult>>>;
pub(crate) type Effect<G> = Box<dyn FnOnce(&mut G)>;
pub(crate) type Query<G> = Box<dyn FnOnce(&mut Turn<'_, G>) -> StepResult>;
pub(crate) type StartForeign<G> = Box<dyn FnOnce(&mut G, Claimant) -> StepFuture>;

/// The code of a strand: a scene, a part, a lap or a snapshot scene.
pub(crate) enum Body<G> {
    Async(Box<dyn FnOnce(Scene<G>) -> StepFuture>),
    Snapshot(Box<dyn AnySnapshot<G>>),
}

/// Names a scene's claim in an arbiter, the same way before and after a load.
pub(crate) struct Claimant {
    pub(crate) scene: Arc<str>,
    pub(crate) serial: u64,
}

#[derive(Clone, Copy)]
pub(crate) enum Expiry {
    Pass,
    TimeOut,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ForeignKind {
    /// Skip must wait for it.
    Future,
    /// Never ends, and does not count as something that the scene waits for.
    Hold,
    /// Skip completes it.
    Command,
}

/// What a step does.
#[repr(u64)]
pub(crate) enum Work<G> {
    /// Only takes its place in the journal.
    Nothing,
    Apply(Effect<G>),
    /// From a guard, whose step was journalled when it was made.
    Cleanup(Effect<G>),
    Tell(Arc<dyn AnyTicket>),
    Cancel(RunId),
    Query(Query<G>),
    Play(Result<Box<PlayRequest>>),
    CheckLoan(Stage),
    Timer(Duration, Expiry),
    Calendar(Timestamp),
    Frames(Box<dyn FrameWork<G>>),
    Ask(Arc<dyn AnyTicket>, Quorum),
    Foreign(StartForeign<G>, ForeignKind),
    Strand(Body<G>),
    Call(Result<Box<PlayRequest>>),
    Loan(Stage),
}

pub(crate) struct Issue<G> {
    pub(crate) run: RunId,
    pub(crate) name: StepName,
    pub(crate) site: &'static Location<'static>,
    /// `None` for a step that nobody awaits.
    pub(crate) port: Option<Rc<dyn Port>>,
    pub(crate) work: Work<G>,
}

impl<G: 'static> Issue<G> {
    /// Takes over the id from [`Step::id`](super::Step::id), which comes after the call. Without
    /// one, a cue goes by its own identity.
    #[inline]
    pub(crate) fn identify(&mut self) {
        let id = self.port.as_ref().and_then(|port| port.take_id());
        match (id, &self.work) {
            (Some(identity), _) => self.name.identity = identity,
            (None, Work::Ask(cue, _)) => match cue.identity() {
                Ok(identity) => self.name.identity = identity,
                Err(panicked) => self.work = Work::Query(Box::new(|_| Err(panicked))),
            },
            _ => {}
        }
    }

    pub(crate) fn is_step(&self) -> bool {
        !matches!(self.work, Work::Cleanup(_))
    }

    pub(crate) fn is_awaited(&self) -> bool {
        self.port.as_ref().is_some_and(|port| !port.is_over())
    }
}

pub(crate) enum Order<G> {
    Issue(Issue<G>),
    Close(StepKey),
}

pub(crate) struct Outbox<G> {
    pub(crate) orders: RefCell<Vec<Order<G>>>,
    /// The strand that the engine is polling.
    pub(crate) driven: Cell<Option<StrandKey>>,
    /// The address of that strand's waker, once the poll has begun.
    pub(crate) driven_waker: Cell<usize>,
    /// Strands that something other than a step has woken.
    pub(crate) nudges: RefCell<Vec<StrandKey>>,
    closed: Cell<bool>,
}

impl<G> Outbox<G> {
    pub(crate) fn new() -> Self {
        Self {
            orders: RefCell::default(),
            driven: Cell::new(None),
            driven_waker: Cell::new(0),
            nudges: RefCell::default(),
            closed: Cell::new(false),
        }
    }

    pub(crate) fn push(&self, order: Order<G>) {
        if !self.closed.get() {
            self.orders.borrow_mut().push(order);
        }
    }

    /// The only order, if it is a step that begins no strand.
    #[inline]
    pub(crate) fn take_lone_step(&self) -> Option<Issue<G>> {
        let mut orders = self.orders.borrow_mut();
        let [Order::Issue(lone)] = &orders[..] else { return None };
        if matches!(lone.work, Work::Strand(_) | Work::Call(_)) {
            return None;
        }
        if let Order::Issue(lone) = orders.pop()? { Some(lone) } else { None }
    }

    /// Dropping an order may drop a guard, which gives another.
    pub(crate) fn discard(&self) {
        while !self.orders.borrow().is_empty() {
            drop(self.orders.take());
        }
    }

    /// From now on every order is dropped, so the cleanup of old runs cannot reach a loaded world.
    pub(crate) fn close(&self) {
        self.closed.set(true);
        self.discard();
    }
}

impl<G> Backstage for Outbox<G> {
    fn owner_of(&self, waker: &Waker) -> Option<StrandKey> {
        self.driven.get().filter(|_| self.driven_waker.get() == waker.data().addr())
    }

    fn close_step(&self, step: StepKey) {
        self.push(Order::Close(step));
    }
}
