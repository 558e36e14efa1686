use std::cell::OnceCell;
use std::future::pending;
use std::rc::Rc;

use stagecue_executor::{Executor, Task, TaskError, Unanswered, oneshot};

use crate::{FRAME, OnDrop, Trace};

#[test]
fn a_task_awaits_another_whose_output_is_not_send() {
    let mut executor = Executor::new();
    let handle = executor.handle();
    let mut outer = executor.spawn(async move { handle.spawn(async { Rc::new(7) }).await });
    executor.tick(FRAME);
    assert_eq!(outer.try_take(), Some(Ok(Ok(Rc::new(7)))));
}

#[test]
fn cancel_drops_the_future_at_once_and_tells_whoever_awaits_it() {
    let mut executor = Executor::new();
    let trace = Trace::default();
    let guard = trace.on_drop("dropped");
    let task = executor.spawn(async move {
        let _guard = guard;
        pending::<()>().await;
    });
    executor.settle();
    task.cancel();
    assert_eq!(trace.take(), ["dropped"]);

    let mut waiter = executor.spawn(task);
    executor.settle();
    assert_eq!(waiter.try_take(), Some(Ok(Err(TaskError::Cancelled))));
}

#[test]
fn a_task_can_cancel_itself() {
    let mut executor = Executor::new();
    let own = Rc::new(OnceCell::<Task<()>>::new());
    let (inner, handle, trace) = (own.clone(), executor.handle(), Trace::default());
    let log = trace.clone();
    let task = executor.spawn(async move {
        inner.get().unwrap().cancel();
        log.note("before");
        handle.next_frame().await;
        log.note("after");
    });
    own.set(task).unwrap();
    (0..2).for_each(|_| executor.tick(FRAME));
    assert_eq!(trace.take(), ["before"]);
    assert!(own.get().unwrap().has_ended());
}

#[test]
fn cancelling_a_finished_task_keeps_its_output() {
    let mut executor = Executor::new();
    let mut task = executor.spawn(async { 1 });
    executor.settle();
    task.cancel();
    assert_eq!(task.try_take(), Some(Ok(1)));
}

#[test]
fn a_task_that_panics_fails_alone() {
    let mut executor = Executor::new();
    let mut bad = executor.spawn(async { panic!("torn page {}", 3) });
    let mut good = executor.spawn(async { 1 });
    executor.tick(FRAME);
    assert_eq!(bad.try_take(), Some(Err::<(), _>(TaskError::Panicked("torn page 3".into()))));
    assert_eq!(good.try_take(), Some(Ok(1)));
}

#[test]
fn a_panic_while_a_task_is_dropped_is_contained() {
    let executor = Executor::new();
    let guard = OnDrop(|| panic!("in drop"));
    let mut task = executor.spawn(async move { drop(guard) });
    task.cancel();
    assert_eq!(task.try_take(), Some(Err(TaskError::Cancelled)));
}

#[test]
fn dropping_the_executor_drops_its_tasks_and_refuses_new_ones() {
    let executor = Executor::new();
    let (handle, trace) = (executor.handle(), Trace::default());
    let held = (trace.on_drop("dropped"), handle.clone());
    executor.spawn(async move { drop(held) });
    drop(executor);
    assert_eq!(trace.take(), ["dropped"]);
    assert_eq!(handle.spawn(async {}).try_take(), Some(Err(TaskError::Cancelled)));
}

#[test]
fn a_dropped_responder_ends_the_wait_with_an_error() {
    let mut executor = Executor::new();
    let (responder, reply) = oneshot::<u8>();
    let mut task = executor.spawn(reply);
    executor.settle();
    drop(responder);
    executor.settle();
    assert_eq!(task.try_take(), Some(Ok(Err(Unanswered))));
}

#[test]
fn an_output_outlives_the_executor_and_goes_with_its_handle() {
    let (mut executor, trace) = (Executor::new(), Trace::default());
    let [kept, detached] = ["kept", "detached"].map(|name| trace.on_drop(name));
    let task = executor.spawn(async { kept });
    executor.spawn(async { detached });
    executor.settle();
    drop(executor);
    assert_eq!(trace.take(), ["detached"]);
    drop(task);
    assert_eq!(trace.take(), ["kept"]);
}
