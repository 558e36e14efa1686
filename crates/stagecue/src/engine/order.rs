//! What a scene hands to the engine, and the port through which it gets a result.
//!
//! A scene never touches the engine. It only pushes orders to the outbox, which the engine empties
//! after each poll, and throws away during replay. So user code cannot re-enter the engine, and
//! no effect can slip past the journal.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::panic::Location;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Poll, Waker};

use super::wait::contract::{Access, Game, Wait};
use crate::base::arena::{RunKey, StepKey, StrandKey};
use crate::base::error::{Error, Result, discard};
use crate::base::ids::RunId;
use crate::base::shared::Name;
use crate::codec::{Encoded, digest};
use crate::cue::erased::AnyTicket;
use crate::cue::ticket::{Inbox, Origin};
use crate::journal::identity::{Identity, Kind, StepName};
use crate::journal::log::Bookmark;
use crate::journal::transcript::{Number, StepResult};
use crate::run::cell::RunCell;
use crate::run::play::PlayRequest;

pub(crate) type Site = &'static Location<'static>;

/// How a strand's code ends.
pub(crate) enum Exit {
    Done(Encoded),
    /// A lap has ended, and another begins from this state.
    Again(Encoded),
}

pub(crate) type StrandFuture = Pin<Box<dyn Future<Output = Result<Exit>>>>;

/// What a `Scene` is, without the game's type.
pub(crate) struct Context {
    pub(crate) outbox: Rc<Outbox>,
    pub(crate) run: Rc<RunCell>,
    /// The run's scene, or the one that was called.
    pub(crate) scene: Name,
    pub(crate) version: u32,
    pub(crate) scope: Option<Name>,
    origin: OnceCell<Arc<Origin>>,
}

impl Context {
    pub(crate) fn new(outbox: Rc<Outbox>, run: Rc<RunCell>, scene: Name, version: u32) -> Self {
        Self { outbox, run, scene, version, scope: None, origin: OnceCell::new() }
    }

    fn like(&self, outbox: &Rc<Outbox>) -> Self {
        let like = Self::new(outbox.clone(), self.run.clone(), self.scene.clone(), self.version);
        Self { scope: self.scope.clone(), ..like }
    }

    pub(crate) fn within(&self, scope: &str) -> Rc<Self> {
        let path = self.scope.as_ref().map(|outer| format!("{outer}/{scope}"));
        let scope = Some(path.as_deref().unwrap_or(scope).into());
        Rc::new(Self { scope, ..self.like(&self.outbox) })
    }

    pub(crate) fn calling(&self, scene: Name, version: u32) -> Rc<Self> {
        Rc::new(Self { scene, version, origin: self.origin.clone(), ..self.like(&self.outbox) })
    }

    /// For a replay that must not reach the engine.
    pub(crate) fn shadow(&self, outbox: &Rc<Outbox>) -> Rc<Self> {
        Rc::new(self.like(outbox))
    }

    #[inline]
    pub(crate) fn origin(&self) -> Arc<Origin> {
        let origin = || {
            let (run, stage) = (Some(self.run.id), self.run.stage.clone());
            Arc::new(Origin { run, stage, inbox: self.outbox.inbox.clone() })
        };
        self.origin.get_or_init(origin).clone()
    }
}

pub(crate) trait AnySnapshot {
    fn resume(&mut self, context: &Rc<Context>, access: Access<'_>) -> Result<Poll<Encoded>>;
    fn save(&self) -> Result<Encoded>;
    fn restore(&mut self, state: &Encoded, context: &Rc<Context>) -> Result;
}

pub(crate) struct Laps<F: ?Sized = dyn Fn(Rc<Context>, Encoded) -> StrandFuture> {
    /// As it was when the current lap began.
    pub(crate) state: Encoded,
    pub(crate) lap: F,
}

/// The code of a strand. None of the scene's own runs until it is polled.
pub(crate) enum Body {
    Async(Box<dyn FnOnce(Rc<Context>) -> StrandFuture>),
    Laps(Box<Laps>),
    Snapshot(Box<dyn AnySnapshot>),
}

/// What an awaited step does.
pub(crate) enum Work {
    Wait(Box<dyn Wait>),
    Child(Body),
    Call(Box<PlayRequest>),
    Play(Box<PlayRequest>),
    /// It was made with something that cannot be encoded.
    Refused(Error),
}

impl Work {
    pub(crate) fn content(&self) -> u64 {
        match self {
            Self::Wait(wait) => wait.content(),
            Self::Call(request) | Self::Play(request) => {
                let PlayRequest { scene, args, stage, priority, entrance, at, .. } = &**request;
                digest(&(scene, args.to_plain(), stage, priority, entrance, at))
            }
            Self::Child(_) | Self::Refused(_) => 0,
        }
    }
}

pub(crate) type Apply = Box<dyn FnOnce(Game<'_>)>;

/// What a step does that nobody awaits.
pub(crate) enum Effect {
    Apply(Apply),
    Tell(Arc<dyn AnyTicket>),
    Cancel(RunId),
    /// By the names of the cue and of the slot.
    ClearSlot(Box<(&'static str, String)>),
}

impl Effect {
    pub(crate) fn content(&self) -> u64 {
        if let Self::Tell(cue) = self { cue.digest() } else { 0 }
    }
}

/// Where a step was made.
pub(crate) struct Source {
    pub(crate) context: Rc<Context>,
    /// The strand that was being polled. There is none in a closure, a `Drop` or the game.
    pub(crate) strand: Option<StrandKey>,
    pub(crate) site: Site,
}

impl Source {
    /// Whether it is one of this strand's own steps.
    #[inline]
    pub(crate) fn is_of(&self, strand: StrandKey, run: RunKey) -> bool {
        self.strand == Some(strand) && self.context.run.key == run
    }
}

pub(crate) struct Issue {
    pub(crate) port: Rc<Port>,
    pub(crate) name: StepName,
    pub(crate) work: Work,
}

pub(crate) const DEFER: Kind = Kind("defer", None);

impl Issue {
    pub(crate) fn is_defer(&self) -> bool {
        *self.name.kind == DEFER
    }
}

pub(crate) enum Order {
    Issue(Issue),
    Effect(Source, StepName, Effect),
    /// A guard has been dropped.
    Cleanup(Rc<Port>, Apply),
    /// An open step has been dropped.
    Withdraw(Rc<Port>),
    /// A result has been taken later than in the poll that it was delivered for.
    Take(Rc<Port>),
    /// A result cannot be read as what its step gives.
    Misread(Rc<Port>, Error),
    /// A step that has failed has been dropped, and nobody has seen its error.
    Unread(Rc<Port>, Error),
    // The engine's own.
    Close(StepKey),
    Finish(StrandKey, Result<Exit>),
}

/// What happens when a step's result is an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Failure {
    /// The scene gets it.
    Given,
    /// The same, and the run fails if the scene drops the step without looking.
    MustBeSeen,
    FailsStrand,
    FailsRun,
}

/// What the engine needs to know of the type that a step gives.
pub(crate) struct Reading {
    pub(crate) failure: Failure,
    pub(crate) check: fn(StepResult) -> Result,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PortState {
    Made,
    Open,
    /// It has its result, and its strand is being polled for that.
    Fresh,
    /// It has had its result for longer.
    Late,
    Over,
}

/// What a step's two ends share.
pub(crate) struct Port {
    pub(crate) source: Source,
    pub(crate) reading: &'static Reading,
    pub(crate) state: Cell<PortState>,
    pub(crate) bookmark: Cell<Bookmark>,
    /// Set once the engine has a record of the step.
    pub(crate) key: Cell<Option<StepKey>>,
    pub(crate) result: Cell<Option<StepResult>>,
    /// A combinator's. The engine polls a step's own strand without being asked.
    pub(crate) waker: Cell<Option<Box<Waker>>>,
}

impl Port {
    #[inline]
    pub(crate) fn new(source: Source, reading: &'static Reading) -> Rc<Self> {
        let (bookmark, key, result, waker) = Default::default();
        let state = Cell::new(PortState::Made);
        Rc::new(Self { source, reading, state, bookmark, key, result, waker })
    }

    #[inline]
    pub(crate) fn outbox(&self) -> &Outbox {
        &self.source.context.outbox
    }

    pub(crate) fn number(&self) -> Number {
        self.bookmark.get().number
    }

    /// Whether the step is still wanted, now that the engine has come to it.
    #[inline]
    pub(crate) fn open(&self) -> bool {
        let is_wanted = self.state.get() != PortState::Over;
        if is_wanted {
            self.state.set(PortState::Open);
        }
        is_wanted
    }

    /// Follow it with a poll of the strand, then [`age`](Self::age).
    #[inline]
    pub(crate) fn deliver(&self, result: StepResult) {
        self.result.set(Some(result));
        self.state.set(PortState::Fresh);
    }

    #[inline]
    pub(crate) fn wake(&self) {
        if let Some(waker) = self.waker.take() {
            waker.wake();
        }
    }

    #[inline]
    pub(crate) fn age(&self) {
        if self.state.get() == PortState::Fresh {
            self.state.set(PortState::Late);
        }
    }

    #[inline]
    pub(crate) fn take(self: &Rc<Self>) -> Option<StepResult> {
        match self.state.get() {
            PortState::Fresh => {}
            PortState::Late if self.outbox().allows_late_take(self) => {}
            _ => return None,
        }
        self.state.set(PortState::Over);
        self.result.take()
    }
}

/// In a replay, the results that were taken late in this poll, in order. No other may be, which
/// makes a `select!` over steps that are ready go the way that it went.
#[derive(Default)]
pub(crate) struct Script {
    pub(crate) takes: VecDeque<Number>,
    pub(crate) held_back: Vec<Rc<Port>>,
}

/// The orders are a stack: what one causes is done before the next. So a child's cleanup comes
/// before its parent's, as with nested Rust scopes, and nothing recurses.
pub(crate) struct Outbox {
    orders: RefCell<Vec<Order>>,
    /// How many have been turned so that the first is on top. Later ones lie as they came.
    stacked: Cell<usize>,
    /// The strand that is being polled.
    pub(crate) driven: Cell<Option<StrandKey>>,
    /// The address of that strand's waker.
    pub(crate) driven_waker: Cell<usize>,
    pub(crate) script: RefCell<Option<Script>>,
    closed: Cell<bool>,
    inbox: Arc<Inbox>,
}

impl Outbox {
    pub(crate) fn new(inbox: Arc<Inbox>) -> Rc<Self> {
        let (orders, stacked, driven, driven_waker, script, closed) = Default::default();
        Rc::new(Self { orders, stacked, driven, driven_waker, script, closed, inbox })
    }

    #[inline]
    pub(crate) fn push(&self, order: Order) {
        if !self.closed.get() {
            self.orders.borrow_mut().push(order);
        }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.orders.borrow().is_empty()
    }

    #[inline]
    pub(crate) fn pop(&self) -> Option<Order> {
        let mut orders = self.orders.borrow_mut();
        let top = orders.len().checked_sub(1)?;
        let stacked = self.stacked.replace(top);
        if stacked < top {
            orders[stacked..].reverse();
        }
        orders.pop()
    }

    /// Runs a snapshot scene's code, whose steps then count as its strand's. It must not panic.
    #[inline]
    pub(crate) fn driving<T>(&self, strand: StrandKey, code: impl FnOnce() -> T) -> T {
        self.driven.set(Some(strand));
        self.driven_waker.set(0);
        let done = code();
        self.driven.set(None);
        done
    }

    /// Runs `work` with an empty stack. What it leaves there comes before what was waiting.
    pub(crate) fn apart<T>(&self, work: impl FnOnce() -> T) -> T {
        let (mut waiting, stacked) = (self.orders.take(), self.stacked.take());
        let done = work();
        let left: Vec<_> = std::iter::from_fn(|| self.pop()).collect();
        waiting.extend(left);
        self.orders.replace(waiting);
        self.stacked.set(stacked);
        done
    }

    /// Between ticks, when none is stacked.
    pub(crate) fn sort_by_key<K: Ord>(&self, key: impl FnMut(&Order) -> K) {
        self.orders.borrow_mut().sort_by_key(key);
    }

    /// Renames a step that the engine has yet to come to.
    pub(crate) fn identify(&self, port: &Rc<Port>, id: Identity) {
        let mut orders = self.orders.borrow_mut();
        let issue = orders.iter_mut().rev().find_map(|order| match order {
            Order::Issue(issue) if Rc::ptr_eq(&issue.port, port) => Some(issue),
            _ => None,
        });
        if let Some(issue) = issue {
            issue.name.identity = id;
        }
    }

    fn allows_late_take(&self, port: &Rc<Port>) -> bool {
        if port.source.strand != self.driven.get() {
            return true;
        }
        if let Some(script) = &mut *self.script.borrow_mut() {
            if script.takes.front() != Some(&port.number()) {
                script.held_back.push(port.clone());
                return false;
            }
            script.takes.pop_front();
        }
        self.push(Order::Take(port.clone()));
        true
    }

    /// Dropping an order may drop a guard, which gives another.
    pub(crate) fn discard_all(&self) {
        while let Some(order) = self.pop() {
            discard(order);
        }
    }

    /// From now on every order is dropped, so the cleanup of old runs cannot reach a loaded world.
    pub(crate) fn close(&self) {
        self.closed.set(true);
        self.discard_all();
    }
}
