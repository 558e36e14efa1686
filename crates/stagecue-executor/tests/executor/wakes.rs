use std::cell::{Cell, RefCell};
use std::future::{pending, poll_fn};
use std::rc::Rc;
use std::task::{Poll, Waker};

use futures::stream::{FuturesUnordered, StreamExt};
use stagecue_executor::{Executor, Handle, Task, oneshot};

use crate::{FRAME, OnDrop, Trace};

/// A task that counts its polls, lends out its waker and finishes when told.
struct Probe {
    polls: Rc<Cell<u32>>,
    waker: Rc<RefCell<Waker>>,
    finish: Rc<Cell<bool>>,
    task: Task<()>,
}

impl Probe {
    fn start(executor: &mut Executor) -> Self {
        let polls = Rc::new(Cell::new(0));
        let waker = Rc::new(RefCell::new(Waker::noop().clone()));
        let finish = Rc::new(Cell::new(false));
        let shared = (polls.clone(), waker.clone(), finish.clone());
        let task = executor.spawn(poll_fn(move |cx| {
            let (polls, waker, finish) = &shared;
            polls.set(polls.get() + 1);
            waker.replace(cx.waker().clone());
            if finish.get() { Poll::Ready(()) } else { Poll::Pending }
        }));
        executor.settle();
        Self { polls, waker, finish, task }
    }

    fn wake(&self) {
        self.waker.borrow().wake_by_ref();
    }
}

#[test]
fn waking_twice_polls_once() {
    let mut executor = Executor::new();
    let probe = Probe::start(&mut executor);
    probe.wake();
    probe.wake();
    executor.tick(FRAME);
    assert_eq!(probe.polls.get(), 2);
}

#[test]
fn a_parked_task_is_not_polled() {
    let mut executor = Executor::new();
    let probe = Probe::start(&mut executor);
    (0..10).for_each(|_| executor.tick(FRAME));
    assert_eq!(probe.polls.get(), 1);
}

#[test]
fn waking_after_completion_does_nothing() {
    let mut executor = Executor::new();
    let probe = Probe::start(&mut executor);
    probe.finish.set(true);
    probe.wake();
    executor.tick(FRAME);
    probe.wake();
    executor.tick(FRAME);
    assert_eq!((probe.polls.get(), executor.task_count()), (2, 0));
}

#[test]
fn waking_after_the_slot_is_reused_leaves_the_new_task_alone() {
    let mut executor = Executor::new();
    let old = Probe::start(&mut executor);
    old.task.cancel();
    let new = Probe::start(&mut executor);
    old.wake();
    old.task.cancel();
    executor.tick(FRAME);
    assert_eq!((new.polls.get(), new.task.has_ended()), (1, false));
}

#[test]
fn a_reused_waker_still_wakes_its_new_task() {
    let mut executor = Executor::new();
    executor.spawn(poll_fn(|cx| {
        cx.waker().wake_by_ref();
        Poll::Ready(())
    }));
    executor.settle();
    let probe = Probe::start(&mut executor);
    probe.wake();
    executor.settle();
    assert_eq!(probe.polls.get(), 2);
}

#[test]
fn waking_spawning_and_cancelling_during_drop_all_work() {
    let mut executor = Executor::new();
    let (woken, cancelled) = (Probe::start(&mut executor), Probe::start(&mut executor));
    let (trace, handle) = (Trace::default(), executor.handle());
    let (polls, log) = (woken.polls.clone(), trace.clone());
    let guard = OnDrop(move || {
        woken.wake();
        cancelled.task.cancel();
        let log = log.clone();
        handle.spawn(async move { log.note("spawned") });
    });
    let doomed = executor.spawn(async move {
        let _guard = guard;
        pending::<()>().await;
    });
    executor.settle();

    doomed.cancel();
    executor.settle();
    assert_eq!((polls.get(), executor.task_count()), (2, 1));
    assert_eq!(trace.take(), ["spawned"]);
}

#[test]
fn waking_after_the_executor_is_dropped_does_nothing() {
    let mut executor = Executor::new();
    let probe = Probe::start(&mut executor);
    drop(executor);
    probe.wake();
    assert_eq!((probe.polls.get(), probe.task.has_ended()), (1, true));
}

#[test]
fn no_wake_from_another_thread_is_lost() {
    let mut executor = Executor::new();
    let (responders, replies): (Vec<_>, Vec<_>) = (0..2000).map(|_| oneshot()).unzip();
    let mut sum = executor.spawn(async {
        let mut sum = 0;
        for reply in replies {
            sum += reply.await.unwrap_or(0);
        }
        sum
    });
    let thread = std::thread::spawn(|| responders.into_iter().for_each(|each| each.respond(1)));
    while !thread.is_finished() {
        executor.tick(FRAME);
    }
    thread.join().unwrap();
    executor.tick(FRAME);
    assert_eq!(sum.try_take(), Some(Ok(2000)));
}

#[test]
fn futures_unordered_is_woken_through_its_own_wakers() {
    let mut executor = Executor::new();
    let handle = executor.handle();
    let mut order = executor.spawn(async move {
        let sleep = async |frames| {
            handle.next_frame().await;
            handle.wait(FRAME * frames).await;
            frames
        };
        [3, 1, 2].map(sleep).into_iter().collect::<FuturesUnordered<_>>().collect::<Vec<_>>().await
    });
    (0..5).for_each(|_| executor.tick(FRAME));
    assert_eq!(order.try_take(), Some(Ok(vec![1, 2, 3])));
}

#[test]
fn a_task_that_keeps_waking_itself_cannot_hold_the_frame() {
    let mut executor = Executor::new();
    executor.spawn(poll_fn(|cx| {
        cx.waker().wake_by_ref();
        Poll::<()>::Pending
    }));
    let handle = executor.handle();
    let neighbour = executor.spawn(async move { handle.next_frame().await });
    assert!(!executor.settle());
    executor.tick(FRAME);
    assert!(neighbour.has_ended());
}

#[test]
fn an_endless_chain_of_spawns_cannot_hold_the_frame() {
    fn spawn_again(handle: Handle) {
        handle.clone().spawn(async move { spawn_again(handle) });
    }
    let mut executor = Executor::new();
    spawn_again(executor.handle());
    assert!(!executor.settle());
}

#[test]
fn a_tick_polls_new_tasks_then_frame_waiters_then_timers_then_wakers() {
    let mut executor = Executor::new();
    let (handle, trace) = (executor.handle(), Trace::default());
    let (responder, reply) = oneshot::<()>();
    let after = |name: &'static str, future: std::pin::Pin<Box<dyn Future<Output = ()>>>| {
        let trace = trace.clone();
        handle.spawn(async move {
            future.await;
            trace.note(name);
        });
    };
    after("waker", Box::pin(async { reply.await.unwrap() }));
    after("late timer", Box::pin(handle.wait(FRAME)));
    after("tied timer", Box::pin(handle.wait(FRAME)));
    after("early timer", Box::pin(handle.wait(FRAME / 2)));
    let own = handle.clone();
    after("frame", Box::pin(async move { own.next_frame().await }));
    executor.settle();
    responder.respond(());
    after("new", Box::pin(async {}));

    executor.tick(FRAME);
    assert_eq!(trace.take(), ["new", "frame", "early timer", "late timer", "tied timer", "waker"]);
}

#[test]
fn a_handle_wakes_its_task_once_and_not_after_its_end() {
    let mut executor = Executor::new();
    let probe = Probe::start(&mut executor);
    probe.finish.set(true);
    for _ in 0..2 {
        probe.task.wake();
        probe.wake();
        executor.settle();
    }
    assert_eq!((probe.polls.get(), executor.task_count()), (2, 0));
}
