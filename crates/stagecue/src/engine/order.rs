//! What a scene and the engine share: the outbox of orders, and the record of each step.
//!
//! A scene never touches the engine. It only pushes orders to the outbox, which the engine empties
//! after each poll, and throws away during replay. So user code cannot re-enter the engine, and
//! no effect can slip past the journal.

use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::collections::VecDeque;
use std::panic::Location;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Poll, Waker};

use super::parts::clocks::Alarm;
use super::place::{Dormant, Site, numbered_place};
use super::wait::any::AnyWait;
use super::wait::ask::Sent;
use super::wait::contract::{Access, Game, Wait};
use crate::base::arena::{RunKey, StepKey, StrandKey};
use crate::base::error::{Error, Place, Result, discard};
use crate::base::ids::RunId;
use crate::base::shared::Name;
use crate::base::time::Nanos;
use crate::codec::{Encoded, digest};
use crate::cue::erased::AnyTicket;
use crate::cue::ticket::{Inbox, Origin};
use crate::journal::identity::{Identity, Kind, StepName, readable};
use crate::journal::transcript::{Number, StepResult};
use crate::run::cell::RunCell;
use crate::run::play::PlayRequest;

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

/// What only the engine can do for a step.
pub(crate) enum Work {
    Child(Body),
    Call(Box<PlayRequest>),
    Play(Box<PlayRequest>),
    /// It was made with something that cannot be encoded.
    Refused(Error),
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

pub(crate) const DEFER: Kind = Kind("defer", None);

pub(crate) enum Order {
    Issue(Rc<StepRecord>),
    Effect(Source, StepName, Effect),
    /// A guard has been dropped.
    Cleanup(Rc<StepRecord>, Apply),
    /// An open step has been dropped.
    Withdraw(Rc<StepRecord>),
    /// A result has been taken later than in the poll that it was delivered for.
    Take(Rc<StepRecord>),
    /// A result cannot be read as what its step gives.
    Misread(Rc<StepRecord>, Error),
    /// A step that has failed has been dropped, and nobody has seen its error.
    Unread(Rc<StepRecord>, Error),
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

/// A step as its scene sees it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Standing {
    #[default]
    Made,
    Open,
    /// It has its result, and its strand is being polled for that.
    Fresh,
    /// It has had its result for longer.
    Late,
    Over,
}

/// A step as the engine sees it.
#[derive(Default)]
pub(crate) enum State {
    Ordered(Work),
    /// It begins when the engine comes to the step.
    Waiting(AnyWait),
    Child(StrandKey),
    /// Its cue is freed just before its scene makes the next, which the allocator does fastest.
    Settled(StepResult, Option<Sent>),
    #[default]
    Empty,
}

/// The one record of a step. The scene makes it, and it is in the engine's tree while it is open.
pub(crate) struct StepRecord {
    pub(crate) source: Source,
    pub(crate) reading: &'static Reading,
    pub(crate) name: RefCell<StepName>,
    pub(crate) standing: Cell<Standing>,
    pub(crate) state: RefCell<State>,
    /// A combinator's. The engine polls a step's own strand without being asked.
    pub(crate) waker: Cell<Option<Box<Waker>>>,
    /// Set if it only keeps the place of a step from a save.
    pub(crate) dormant: Option<Box<Dormant>>,
    /// In its strand's journal, if that has one.
    pub(crate) number: Cell<Option<Number>>,

    // Set once the engine has come to it.
    pub(crate) key: Cell<Option<StepKey>>,
    pub(crate) serial: Cell<u64>,
    pub(crate) since: Cell<Nanos>,
    pub(crate) alarm: Cell<Alarm>,
    /// Its neighbours among its strand's open steps.
    pub(super) earlier: Cell<Option<StepKey>>,
    pub(super) later: Cell<Option<StepKey>>,
}

impl StepRecord {
    pub(crate) fn blank(
        context: Rc<Context>,
        strand: Option<StrandKey>,
        dormant: Option<Box<Dormant>>,
    ) -> Rc<Self> {
        let (standing, state, waker, number, key, serial, since, alarm, earlier, later) =
            Default::default();
        Rc::new(Self {
            source: Source { context, strand, site: Location::caller() },
            reading: &Reading { failure: Failure::Given, check: |_| Ok(()) },
            name: StepName::new(&Kind("step", None), Identity::NONE).into(),
            standing,
            state,
            waker,
            dormant,
            number,
            key,
            serial,
            since,
            alarm,
            earlier,
            later,
        })
    }

    /// Makes a step, in the record of one that has ended if there is one, and orders it.
    pub(crate) fn issue(
        context: &Rc<Context>,
        site: Site,
        reading: &'static Reading,
        name: StepName,
        state: State,
    ) -> Rc<Self> {
        let outbox = &*context.outbox;
        let spare = outbox.spare.borrow_mut().pop();
        let mut step = spare.unwrap_or_else(|| Self::blank(context.clone(), None, None));
        if let Some(step) = Rc::get_mut(&mut step) {
            step.source = Source { context: context.clone(), strand: outbox.driven.get(), site };
            (step.standing, step.number, step.key) = Default::default();
            step.reading = reading;
            *step.name.get_mut() = name;
            *step.state.get_mut() = state;
        }
        if !outbox.closed.get() {
            outbox.orders.borrow_mut().extend(std::iter::once_with(|| Order::Issue(step.clone())));
        }
        step
    }

    #[inline]
    pub(crate) fn outbox(&self) -> &Outbox {
        &self.source.context.outbox
    }

    #[inline]
    pub(crate) fn run(&self) -> &RunCell {
        &self.source.context.run
    }

    #[inline]
    pub(crate) fn number(&self) -> Number {
        self.number.get().unwrap_or_default()
    }

    pub(crate) fn is_defer(&self) -> bool {
        *self.name.borrow().kind == DEFER
    }

    #[inline]
    pub(crate) fn wait(&self) -> Option<Ref<'_, dyn Wait>> {
        let wait = Ref::filter_map(self.state.borrow(), |state| match state {
            State::Waiting(wait) => Some(&**wait),
            _ => None,
        });
        wait.ok()
    }

    #[inline]
    pub(crate) fn result(&self) -> Option<Ref<'_, StepResult>> {
        let result = Ref::filter_map(self.state.borrow(), |state| match state {
            State::Settled(result, _) => Some(result),
            _ => None,
        });
        result.ok()
    }

    #[inline]
    pub(crate) fn child(&self) -> Option<StrandKey> {
        if let State::Child(child) = *self.state.borrow() { Some(child) } else { None }
    }

    /// A digest of what it was made with, which an id hides from the journal.
    pub(crate) fn content(&self) -> u64 {
        match &*self.state.borrow() {
            State::Waiting(wait) => wait.content(),
            State::Ordered(Work::Call(request) | Work::Play(request)) => {
                let PlayRequest { scene, args, stage, priority, entrance, at, .. } = &**request;
                digest(&(scene, args.to_plain(), stage, priority, entrance, at))
            }
            _ => 0,
        }
    }

    /// As the journal or a save has it.
    pub(crate) fn label(&self) -> String {
        let saved = self.dormant.as_ref().and_then(|dormant| dormant.label());
        saved.map_or_else(|| self.name.borrow().label(), str::to_owned)
    }

    #[cold]
    pub(crate) fn locate(&self, error: Error) -> Error {
        error.at(self.place())
    }

    pub(crate) fn place(&self) -> Place {
        let (scene, label) = (&self.source.context.scene, self.label());
        match self.number.get() {
            Some(number) => numbered_place(scene, number, readable(&label), Some(self.source.site)),
            // A snapshot scene's site would be the interpreter's, which tells an author nothing.
            None => Place { detail: Some(readable(&label).to_owned()), ..Place::in_scene(scene) },
        }
    }

    /// Whether the step is still wanted, now that the engine has come to it.
    #[inline]
    pub(crate) fn open(&self) -> bool {
        let is_wanted = self.standing.get() != Standing::Over;
        if is_wanted {
            self.standing.set(Standing::Open);
        }
        is_wanted
    }

    /// Drops what it holds of the scene's, which may well keep the step itself for longer.
    pub(crate) fn clear(&self) {
        discard(self.state.take());
    }

    #[inline(always)]
    pub(crate) fn settle(&self, result: StepResult) {
        let state = &mut *self.state.borrow_mut();
        match (std::mem::replace(state, State::Settled(result, None)), state) {
            (State::Waiting(wait), State::Settled(_, cue)) => *cue = wait.end(),
            (other, _) => discard(other),
        }
    }

    #[inline]
    pub(crate) fn wake(&self) {
        if let Some(waker) = self.waker.take() {
            waker.wake();
        }
    }

    /// After the poll for which it was [fresh](Standing::Fresh).
    #[inline]
    pub(crate) fn age(&self) {
        if self.standing.get() == Standing::Fresh {
            self.standing.set(Standing::Late);
        }
    }

    #[inline]
    pub(crate) fn take(self: &Rc<Self>) -> Option<StepResult> {
        match self.standing.get() {
            Standing::Fresh => {}
            Standing::Late if self.outbox().allows_late_take(self) => {}
            _ => return None,
        }
        self.standing.set(Standing::Over);
        self.take_result()
    }

    #[inline]
    pub(crate) fn take_result(&self) -> Option<StepResult> {
        let State::Settled(result, _) = &mut *self.state.borrow_mut() else { return None };
        Some(std::mem::replace(result, Ok(Encoded::Null)))
    }
}

/// In a replay, the results that were taken late in this poll, in order. No other may be, which
/// makes a `select!` over steps that are ready go the way that it went.
#[derive(Default)]
pub(crate) struct Script {
    pub(crate) takes: VecDeque<Number>,
    pub(crate) held_back: Vec<Rc<StepRecord>>,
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
    /// Records that nothing else holds.
    spare: RefCell<Vec<Rc<StepRecord>>>,
    closed: Cell<bool>,
    inbox: Arc<Inbox>,
}

impl Outbox {
    pub(crate) fn new(inbox: Arc<Inbox>) -> Rc<Self> {
        let (orders, stacked, driven, driven_waker, script, spare, closed) = Default::default();
        Rc::new(Self { orders, stacked, driven, driven_waker, script, spare, closed, inbox })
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

    /// The only order, if that is a step. Most polls leave just that, and other orders are large.
    #[inline]
    pub(crate) fn pop_lone_step(&self) -> Option<Rc<StepRecord>> {
        let mut orders = self.orders.borrow_mut();
        let [Order::Issue(_)] = orders[..] else { return None };
        self.stacked.set(0);
        if let Some(Order::Issue(step)) = orders.pop() { Some(step) } else { None }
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

    /// Keeps the record of a step that has been delivered, if its scene is done with it.
    #[inline]
    pub(crate) fn recycle(&self, step: Rc<StepRecord>) {
        if Rc::strong_count(&step) == 1 {
            self.spare.borrow_mut().push(step);
        }
    }

    #[cold]
    fn allows_late_take(&self, step: &Rc<StepRecord>) -> bool {
        if step.source.strand != self.driven.get() {
            return true;
        }
        if let Some(script) = &mut *self.script.borrow_mut() {
            if script.takes.front() != Some(&step.number()) {
                script.held_back.push(step.clone());
                return false;
            }
            script.takes.pop_front();
        }
        self.push(Order::Take(step.clone()));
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
        self.spare.take();
        self.discard_all();
    }
}
