//! The task slab and the order in which tasks are polled.
//!
//! No `RefCell` here is borrowed while a future is polled or dropped, since either may spawn,
//! cancel or wake.

use std::any::Any;
use std::cell::{Cell, RefCell, RefMut};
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

/// The generation of a task that has ended. Its slot stays for as long as its handle does.
const ENDED: u32 = 0;

struct Slot {
    /// Out of the slot while it is being polled. Once the task has ended, it holds the output.
    job: Option<Job>,
    /// Only while a clone of the task's waker is about.
    signal: Option<Arc<Signal>>,
    /// So that a wake need not look at the slot: one that is too many is dropped in its round.
    polled_in: u64,
    generation: u32,
    claim: Claim,
}

/// Whether anyone will ask for the output. It is as wide as the generation, to leave no padding.
#[derive(PartialEq)]
#[repr(u32)]
enum Claim {
    Handle,
    Detached,
}

#[derive(Default)]
struct Tasks {
    slots: Slab<Slot>,
    ready: Vec<TaskId>,
    /// Those who await a handle, by its task.
    waiters: BTreeMap<TaskId, Waker>,
    /// How many of the slots are kept only for a handle.
    ended: usize,
    generation: u32,
}

impl Tasks {
    #[inline]
    fn live_slot(&mut self, id: TaskId) -> Option<&mut Slot> {
        self.slots.get_mut(id.index()).filter(|slot| slot.generation == id.generation())
    }

    #[inline]
    fn take_waiter(&mut self, id: TaskId) -> Option<Waker> {
        if self.waiters.is_empty() { None } else { self.waiters.remove(&id) }
    }
}

/// No allocation has this address.
const NO_WAKER: usize = usize::MAX;

pub(crate) struct Scheduler {
    tasks: RefCell<Tasks>,
    woken: Arc<Woken>,
    /// The task being polled, and the address of its waker.
    current: Cell<TaskId>,
    current_waker: Cell<usize>,
    closed: Cell<bool>,
}

/// What only the one who runs the rounds needs.
pub(crate) struct Scratch {
    round: u64,
    ids: Vec<TaskId>,
    signal: Arc<Signal>,
}

impl Default for Scheduler {
    fn default() -> Self {
        let (tasks, woken, closed) = Default::default();
        Self {
            tasks,
            woken,
            current: TaskId::NOBODY.into(),
            current_waker: NO_WAKER.into(),
            closed,
        }
    }
}

/// What a handle does.
impl Scheduler {
    /// If the executor is gone, the task is cancelled at once.
    #[inline]
    pub(crate) fn spawn(&self, job: Job) -> TaskId {
        let id = {
            let tasks = &mut *self.tasks.borrow_mut();
            tasks.generation = tasks.generation.checked_add(1).unwrap_or(ENDED + 1);
            let (job, generation) = (Some(job), tasks.generation);
            let slot = Slot { job, signal: None, polled_in: 0, generation, claim: Claim::Handle };
            let id = TaskId::new(tasks.slots.insert(slot), generation);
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
        self.tasks.borrow_mut().slots.get_mut(id.index())?.job.take()
    }

    pub(crate) fn notify_at_end(&self, id: TaskId, waker: &Waker) {
        let waker = waker.clone();
        let _replaced = self.tasks.borrow_mut().waiters.insert(id, waker);
    }

    #[inline]
    pub(crate) fn detach(&self, id: TaskId) {
        let mut tasks = self.tasks.borrow_mut();
        match tasks.live_slot(id) {
            Some(slot) => slot.claim = Claim::Detached,
            None => {
                drop(tasks);
                return self.forget(id);
            }
        }
        let waiter = tasks.take_waiter(id);
        drop(tasks);
        drop(waiter);
    }

    /// Frees the slot of a task that has ended.
    fn forget(&self, id: TaskId) {
        let mut tasks = self.tasks.borrow_mut();
        let slot = tasks.slots.try_remove(id.index());
        tasks.ended -= usize::from(slot.is_some());
        drop(tasks);
        discard(slot.and_then(|slot| slot.job));
    }
}

/// What a future does.
impl Scheduler {
    /// A combinator such as `FuturesUnordered` hands down a waker of its own, which must be used.
    #[inline]
    pub(crate) fn task_of(&self, waker: &Waker) -> Option<TaskId> {
        (self.current_waker.get() == waker.data().addr()).then(|| self.current.get())
    }

    #[inline]
    pub(crate) fn queue(&self, id: TaskId) {
        self.tasks.borrow_mut().ready.push(id);
    }

    pub(crate) fn queue_all(&self, ids: &mut Vec<TaskId>) {
        let ready = &mut self.tasks.borrow_mut().ready;
        if ready.is_empty() { mem::swap(ready, ids) } else { ready.append(ids) }
    }

    #[inline]
    pub(crate) fn ready_count(&self) -> usize {
        self.tasks.borrow().ready.len()
    }

    /// Touches the ready tasks from `first` on, which after a long sleep are far from the cache.
    /// Here their misses overlap; between polls, each would be waited for in turn.
    pub(crate) fn warm_up(&self, first: usize) {
        let Tasks { slots, ready, .. } = &*self.tasks.borrow();
        let jobs = ready.iter().skip(first).filter_map(|id| slots.get(id.index())?.job.as_ref());
        std::hint::black_box(jobs.filter(|job| job.is_running()).count());
    }

    pub(crate) fn wake(&self, wakeup: Wakeup) {
        match wakeup {
            Wakeup::Task(id) => self.queue(id),
            Wakeup::Other(waker) => waker.wake(),
        }
    }
}

/// What the executor does.
impl Scheduler {
    pub(crate) fn scratch(&self) -> Scratch {
        Scratch { round: 0, ids: Vec::new(), signal: Signal::new(&self.woken) }
    }

    pub(crate) fn close(&self) {
        self.closed.set(true);
        let id = |(index, slot): (usize, &Slot)| {
            (slot.generation != ENDED).then(|| TaskId::new(index, slot.generation))
        };
        let ids: Vec<_> = self.tasks.borrow().slots.iter().filter_map(id).collect();
        ids.into_iter().for_each(|id| self.cancel(id));
    }

    pub(crate) fn running(&self) -> usize {
        let tasks = self.tasks.borrow();
        tasks.slots.len() - tasks.ended
    }

    #[inline]
    pub(crate) fn is_idle(&self) -> bool {
        self.tasks.borrow().ready.is_empty() && self.woken.is_empty()
    }

    /// Polls each task that is ready now, once.
    pub(crate) fn run_round(&self, Scratch { round, ids, signal }: &mut Scratch) {
        *round += 1;
        {
            let tasks = &mut *self.tasks.borrow_mut();
            if !self.woken.is_empty() {
                self.woken.drain(|id| {
                    tasks.live_slot(id).and_then(|slot| slot.signal.as_deref()).map(Signal::lower);
                    tasks.ready.push(id);
                });
            }
            mem::swap(&mut tasks.ready, ids);
        }
        let mut unpolled = ids.iter().copied();
        while let Some(cloner) = self.poll_until_cloned(&mut unpolled, *round, signal) {
            self.keep_signal(cloner, mem::replace(signal, Signal::new(&self.woken)));
        }
        ids.clear();
        self.current_waker.set(NO_WAKER);
    }

    /// Polls tasks with one shared waker, and stops at a task that has cloned it.
    #[inline]
    fn poll_until_cloned(
        &self,
        ids: &mut impl Iterator<Item = TaskId>,
        round: u64,
        shared: &Arc<Signal>,
    ) -> Option<TaskId> {
        let waker = waker_ref(shared);
        let cx = &mut Context::from_waker(&waker);
        self.current_waker.set(waker.data().addr());
        // One borrow lasts from putting a job back to taking the next out.
        let mut tasks = self.tasks.borrow_mut();
        for id in ids {
            let Some(slot) = tasks.live_slot(id).filter(|slot| slot.polled_in != round) else {
                continue;
            };
            let Some(job) = slot.job.take() else { continue };
            slot.polled_in = round;
            if slot.signal.is_some()
                && let Some(own) = slot.signal.take()
            {
                drop(tasks);
                self.poll_with_own(id, job, own);
                tasks = self.tasks.borrow_mut();
                continue;
            }
            drop(tasks);
            shared.assign(id);
            tasks = self.poll(id, job, cx);
            if shared.is_cloned() {
                return Some(id);
            }
        }
        None
    }

    #[inline(never)]
    fn poll_with_own(&self, id: TaskId, job: Job, signal: Arc<Signal>) {
        let waker = waker_ref(&signal);
        let shared = self.current_waker.replace(waker.data().addr());
        let mut tasks = self.poll(id, job, &mut Context::from_waker(&waker));
        self.current_waker.set(shared);
        if let Some(slot) = tasks.live_slot(id).filter(|_| signal.is_cloned()) {
            slot.signal = Some(signal);
        }
    }

    fn keep_signal(&self, id: TaskId, signal: Arc<Signal>) {
        if let Some(slot) = self.tasks.borrow_mut().live_slot(id) {
            slot.signal = Some(signal);
        }
    }

    /// Gives the tasks, with the job back in its slot unless it has ended.
    #[inline(always)]
    fn poll(&self, id: TaskId, mut job: Job, cx: &mut Context<'_>) -> RefMut<'_, Tasks> {
        self.current.set(id);
        let polled = catch_unwind(AssertUnwindSafe(|| job.as_mut().poll(cx)));
        let mut tasks = self.tasks.borrow_mut();
        match (polled, tasks.live_slot(id)) {
            (Ok(Poll::Pending), Some(Slot { job: place @ None, .. })) => {
                *place = Some(job);
                return tasks;
            }
            (Ok(Poll::Ready(())), Some(Slot { claim: Claim::Handle, .. })) => {
                drop(tasks);
                self.end(id, Some(job));
            }
            // It has ended with nobody to tell, or has cancelled itself.
            (Ok(_), slot) => {
                if slot.is_some() {
                    tasks.slots.remove(id.index());
                }
                drop(tasks);
                discard(job);
            }
            (Err(payload), _) => {
                drop(tasks);
                self.end_in_panic(id, job, payload);
            }
        }
        self.tasks.borrow_mut()
    }

    #[cold]
    fn end_in_panic(&self, id: TaskId, job: Job, payload: Box<dyn Any + Send>) {
        self.end(id, Some(Panicked::job(&*payload)));
        discard(job);
    }

    /// Leaves `outcome` for the handle, if there is one and the task has not ended already.
    fn end(&self, id: TaskId, mut outcome: Option<Job>) {
        let mut tasks = self.tasks.borrow_mut();
        let mut waiter = None;
        if let Some(slot) = tasks.live_slot(id) {
            if slot.claim == Claim::Handle {
                (slot.generation, slot.job, slot.signal) = (ENDED, outcome.take(), None);
                waiter = tasks.take_waiter(id);
                tasks.ended += 1;
            } else {
                tasks.slots.remove(id.index());
            }
        }
        drop(tasks);
        if let Some(waiter) = waiter {
            waiter.wake();
        }
        discard(outcome);
    }
}
