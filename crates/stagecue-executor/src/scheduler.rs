//! The task slab and the order in which tasks are polled.
//!
//! No `RefCell` here is borrowed while a future is polled or dropped, since either may spawn,
//! cancel or wake.

use std::cell::{Cell, RefCell};
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use slab::Slab;

use crate::waker::{TaskId, TaskWaker, Woken};

/// A spawned future with its output type erased.
pub(crate) trait Job {
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()>;
    fn panicked(&self, payload: &(dyn std::any::Any + Send));
}

/// Whom to wake. Our own futures queue the task's id, which is much cheaper than a `Waker`.
pub(crate) enum Wakeup {
    Task(TaskId),
    Other(Waker),
}

struct Body {
    job: Pin<Box<dyn Job>>,
    waker: TaskWaker,
}

struct Slot {
    id: TaskId,
    queued: bool,
    /// Out of the slot while it is being polled.
    body: Option<Body>,
}

#[derive(Default)]
struct Tasks {
    slots: Slab<Slot>,
    ready: Vec<TaskId>,
    spare_wakers: Vec<TaskWaker>,
    generation: u32,
}

impl Tasks {
    #[inline]
    fn slot(&mut self, id: TaskId) -> Option<&mut Slot> {
        self.slots.get_mut(id.index()).filter(|slot| slot.id == id)
    }

    #[inline]
    fn queue(&mut self, id: TaskId) {
        if self.slot(id).is_some_and(|slot| !mem::replace(&mut slot.queued, true)) {
            self.ready.push(id);
        }
    }
}

#[derive(Default)]
pub(crate) struct Scheduler {
    tasks: RefCell<Tasks>,
    woken: Arc<Woken>,
    /// The task being polled, and the address of its waker.
    current: Cell<Option<(TaskId, usize)>>,
    spare_round: Cell<Vec<TaskId>>,
    closed: Cell<bool>,
}

impl Scheduler {
    /// Drops the job and gives `None` if the executor is gone.
    pub(crate) fn spawn(&self, job: Pin<Box<dyn Job>>) -> Option<TaskId> {
        if self.closed.get() {
            return None;
        }
        let tasks = &mut *self.tasks.borrow_mut();
        tasks.generation = tasks.generation.wrapping_add(1);
        let id = TaskId::new(tasks.slots.vacant_key(), tasks.generation);
        let waker = tasks.spare_wakers.pop().unwrap_or_else(|| TaskWaker::new(self.woken.clone()));
        waker.assign(id);
        tasks.slots.insert(Slot { id, queued: true, body: Some(Body { job, waker }) });
        tasks.ready.push(id);
        Some(id)
    }

    pub(crate) fn remove(&self, id: TaskId) {
        let body = {
            let mut tasks = self.tasks.borrow_mut();
            if tasks.slot(id).is_none() {
                return;
            }
            tasks.slots.remove(id.index()).body
        };
        if let Some(body) = body {
            self.retire(body);
        }
    }

    pub(crate) fn close(&self) {
        self.closed.set(true);
        let ids: Vec<_> = self.tasks.borrow().slots.iter().map(|(_, slot)| slot.id).collect();
        ids.into_iter().for_each(|id| self.remove(id));
    }

    pub(crate) fn len(&self) -> usize {
        self.tasks.borrow().slots.len()
    }

    /// A combinator such as `FuturesUnordered` hands down a waker of its own, which must be used.
    #[inline]
    pub(crate) fn wakeup(&self, waker: &Waker) -> Wakeup {
        match self.current.get() {
            Some((id, address)) if address == waker.data().addr() => Wakeup::Task(id),
            _ => Wakeup::Other(waker.clone()),
        }
    }

    #[inline]
    pub(crate) fn wake(&self, wakeup: Wakeup) {
        match wakeup {
            Wakeup::Task(id) => self.tasks.borrow_mut().queue(id),
            Wakeup::Other(waker) => waker.wake(),
        }
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.tasks.borrow().ready.is_empty() && self.woken.is_empty()
    }

    /// Polls each task that is ready now, once.
    pub(crate) fn run_round(&self) {
        let mut round = self.spare_round.take();
        {
            let tasks = &mut *self.tasks.borrow_mut();
            self.woken.drain(|id| {
                if let Some(Slot { body: Some(body), .. }) = tasks.slot(id) {
                    body.waker.lower();
                    tasks.queue(id);
                }
            });
            mem::swap(&mut tasks.ready, &mut round);
        }
        round.drain(..).for_each(|id| self.poll(id));
        self.spare_round.set(round);
    }

    #[inline]
    fn poll(&self, id: TaskId) {
        let body = self.tasks.borrow_mut().slot(id).and_then(|slot| {
            slot.queued = false;
            slot.body.take()
        });
        let Some(mut body) = body else { return };

        let Body { job, waker: TaskWaker { waker, .. } } = &mut body;
        self.current.set(Some((id, waker.data().addr())));
        let mut cx = Context::from_waker(waker);
        let polled = catch_unwind(AssertUnwindSafe(|| job.as_mut().poll(&mut cx)));
        self.current.set(None);

        match polled {
            Ok(Poll::Pending) => {
                // The slot is gone if the task cancelled itself.
                if let Some(slot) = self.tasks.borrow_mut().slot(id) {
                    slot.body = Some(body);
                    return;
                }
            }
            Ok(Poll::Ready(())) => {}
            Err(payload) => job.panicked(&*payload),
        }
        self.remove(id);
        self.retire(body);
    }

    fn retire(&self, Body { job, waker }: Body) {
        // The task's outcome is already fixed, and the panic hook has reported this panic.
        let _ = catch_unwind(AssertUnwindSafe(|| drop(job)));
        if waker.is_reusable() {
            self.tasks.borrow_mut().spare_wakers.push(waker);
        }
    }
}
