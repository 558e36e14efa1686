//! The task slab and the order in which tasks are polled.
//!
//! No `RefCell` here is borrowed while a future is polled or dropped, since either may spawn,
//! cancel or wake.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use futures::task::waker_ref;
use slab::Slab;

use crate::job::{Job, Panicked, discard};
use crate::waker::{Signal, TaskId, Woken};

/// Whom to wake. Our own futures queue the task's id, which is much cheaper than a `Waker`.
pub(crate) enum Wakeup {
    Task(TaskId),
    Other(Waker),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Parked,
    Queued,
    /// The slot stays for as long as the handle does. Its job, if it has one, holds the output.
    Ended,
}

struct Slot {
    /// Out of the slot while it is being polled.
    job: Option<Job>,
    /// Only while a clone of the task's waker is about.
    signal: Option<Arc<Signal>>,
    generation: u32,
    state: State,
    has_handle: bool,
}

#[derive(Default)]
struct Tasks {
    slots: Slab<Slot>,
    ready: Vec<TaskId>,
    /// Those who await a handle, by its task.
    waiters: BTreeMap<TaskId, Waker>,
    running: usize,
    generation: u32,
}

impl Tasks {
    #[inline]
    fn slot(&mut self, id: TaskId) -> Option<&mut Slot> {
        self.slots.get_mut(id.index()).filter(|slot| slot.generation == id.generation())
    }

    #[inline]
    fn live_slot(&mut self, id: TaskId) -> Option<&mut Slot> {
        self.slot(id).filter(|slot| slot.state != State::Ended)
    }

    #[inline]
    fn queue(&mut self, id: TaskId) {
        if let Some(slot) = self.slot(id).filter(|slot| slot.state == State::Parked) {
            slot.state = State::Queued;
            self.ready.push(id);
        }
    }

    #[inline]
    fn take_waiter(&mut self, id: TaskId) -> Option<Waker> {
        if self.waiters.is_empty() { None } else { self.waiters.remove(&id) }
    }
}

pub(crate) struct Scheduler {
    tasks: RefCell<Tasks>,
    woken: Arc<Woken>,
    /// The task being polled, and the address of its waker.
    current: Cell<(TaskId, usize)>,
    closed: Cell<bool>,
}

/// What only the one who runs the rounds needs.
#[derive(Default)]
pub(crate) struct Scratch {
    round: Vec<TaskId>,
    signal: Option<Arc<Signal>>,
}

impl Default for Scheduler {
    fn default() -> Self {
        let (tasks, woken, closed) = Default::default();
        Self { tasks, woken, current: Cell::new((TaskId::NOBODY, 0)), closed }
    }
}

/// What a handle does.
impl Scheduler {
    /// If the executor is gone, the task is cancelled at once.
    #[inline]
    pub(crate) fn spawn(&self, job: Job) -> TaskId {
        let id = {
            let tasks = &mut *self.tasks.borrow_mut();
            tasks.generation = tasks.generation.wrapping_add(1);
            let (generation, state) = (tasks.generation, State::Queued);
            let slot = Slot { job: Some(job), signal: None, generation, state, has_handle: true };
            let id = TaskId::new(tasks.slots.insert(slot), generation);
            tasks.running += 1;
            tasks.ready.push(id);
            id
        };
        if self.closed.get() {
            self.cancel(id);
        }
        id
    }

    pub(crate) fn cancel(&self, id: TaskId) {
        let job = self.tasks.borrow_mut().live_slot(id).map(|slot| slot.job.take());
        if let Some(job) = job {
            self.end(id, None);
            discard(job);
        }
    }

    #[inline]
    pub(crate) fn has_ended(&self, id: TaskId) -> bool {
        self.tasks.borrow_mut().live_slot(id).is_none()
    }

    /// The job of a task that has ended, unless it was cancelled.
    pub(crate) fn take_ended(&self, id: TaskId) -> Option<Job> {
        self.tasks.borrow_mut().slot(id)?.job.take()
    }

    pub(crate) fn notify_at_end(&self, id: TaskId, waker: &Waker) {
        let waker = waker.clone();
        let _replaced = self.tasks.borrow_mut().waiters.insert(id, waker);
    }

    #[inline]
    pub(crate) fn detach(&self, id: TaskId) {
        let mut tasks = self.tasks.borrow_mut();
        match tasks.live_slot(id) {
            Some(slot) => slot.has_handle = false,
            None => {
                let job = tasks.slots.try_remove(id.index()).and_then(|slot| slot.job);
                drop(tasks);
                return discard(job);
            }
        }
        let waiter = tasks.take_waiter(id);
        drop((tasks, waiter));
    }
}

/// What a future does.
impl Scheduler {
    /// A combinator such as `FuturesUnordered` hands down a waker of its own, which must be used.
    #[inline]
    pub(crate) fn task_of(&self, waker: &Waker) -> Option<TaskId> {
        let (id, address) = self.current.get();
        (address == waker.data().addr() && id != TaskId::NOBODY).then_some(id)
    }

    #[inline]
    pub(crate) fn queue(&self, ids: impl IntoIterator<Item = TaskId>) {
        let tasks = &mut *self.tasks.borrow_mut();
        ids.into_iter().for_each(|id| tasks.queue(id));
    }

    pub(crate) fn wake(&self, wakeup: Wakeup) {
        match wakeup {
            Wakeup::Task(id) => self.queue([id]),
            Wakeup::Other(waker) => waker.wake(),
        }
    }
}

/// What the executor does.
impl Scheduler {
    pub(crate) fn close(&self) {
        self.closed.set(true);
        let id = |(index, slot): (usize, &Slot)| TaskId::new(index, slot.generation);
        let ids: Vec<_> = self.tasks.borrow().slots.iter().map(id).collect();
        ids.into_iter().for_each(|id| self.cancel(id));
    }

    pub(crate) fn running(&self) -> usize {
        self.tasks.borrow().running
    }

    #[inline]
    pub(crate) fn is_idle(&self) -> bool {
        self.tasks.borrow().ready.is_empty() && self.woken.is_empty()
    }

    /// Polls each task that is ready now, once.
    pub(crate) fn run_round(&self, Scratch { round, signal }: &mut Scratch) {
        {
            let tasks = &mut *self.tasks.borrow_mut();
            if !self.woken.is_empty() {
                self.woken.drain(|id| {
                    tasks.slot(id).and_then(|slot| slot.signal.as_deref()).map(Signal::lower);
                    tasks.queue(id);
                });
            }
            mem::swap(&mut tasks.ready, round);
        }
        round.iter().for_each(|id| self.poll(*id, signal));
        round.clear();
        self.current.set((TaskId::NOBODY, 0));
    }

    #[inline]
    fn poll(&self, id: TaskId, spare: &mut Option<Arc<Signal>>) {
        let (mut job, mut own) = {
            let mut tasks = self.tasks.borrow_mut();
            let Some(slot) = tasks.live_slot(id) else { return };
            let Some(job) = slot.job.take() else { return };
            slot.state = State::Parked;
            (job, slot.signal.take())
        };
        let signal = own.as_ref().unwrap_or_else(|| {
            let spare = spare.get_or_insert_with(|| Signal::new(&self.woken));
            spare.assign(id);
            spare
        });

        let polled = {
            let waker = waker_ref(signal);
            self.current.set((id, waker.data().addr()));
            catch_unwind(AssertUnwindSafe(|| job.as_mut().poll(&mut Context::from_waker(&waker))))
        };
        if signal.is_cloned() {
            own = own.or_else(|| spare.take());
        } else if let Some(unshared) = own.take() {
            spare.get_or_insert(unshared);
        }

        match polled {
            Ok(Poll::Pending) => {
                let mut tasks = self.tasks.borrow_mut();
                // It has ended if it cancelled itself.
                let Some(slot) = tasks.live_slot(id) else {
                    drop(tasks);
                    return discard(job);
                };
                (slot.job, slot.signal) = (Some(job), own);
            }
            Ok(Poll::Ready(())) => self.end(id, Some(job)),
            Err(payload) => {
                self.end(id, Some(Panicked::job(&*payload)));
                discard(job);
            }
        }
    }

    /// Leaves `outcome` for the handle, if there is one and the task has not ended already.
    fn end(&self, id: TaskId, mut outcome: Option<Job>) {
        let mut tasks = self.tasks.borrow_mut();
        if let Some(slot) = tasks.live_slot(id) {
            if slot.has_handle {
                (slot.state, slot.job, slot.signal) = (State::Ended, outcome.take(), None);
            } else {
                tasks.slots.remove(id.index());
            }
            tasks.running -= 1;
        }
        let waiter = tasks.take_waiter(id);
        drop(tasks);
        waiter.into_iter().for_each(Waker::wake);
        discard(outcome);
    }
}
