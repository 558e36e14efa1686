use std::time::Duration;

use stagecue_executor::{Executor, TimedOut, oneshot};

use crate::{FRAME, Trace};

#[test]
fn next_frame_resumes_once_a_tick() {
    let mut executor = Executor::new();
    let (handle, trace) = (executor.handle(), Trace::default());
    let log = trace.clone();
    executor.spawn(async move {
        loop {
            log.note(handle.time().as_millis());
            handle.next_frame().await;
        }
    });
    (0..3).for_each(|_| executor.tick(FRAME));
    executor.settle();
    assert_eq!(trace.take(), ["10", "20", "30"]);
}

#[test]
fn sleep_ends_in_the_first_tick_at_or_past_its_deadline() {
    let mut executor = Executor::new();
    let task = executor.spawn(executor.handle().wait(FRAME * 3));
    let finished = [0; 3].map(|_| {
        executor.tick(FRAME);
        task.has_ended()
    });
    assert_eq!(finished, [false, false, true]);
}

#[test]
fn a_loop_of_empty_sleeps_takes_a_frame_each() {
    let mut executor = Executor::new();
    let (handle, trace) = (executor.handle(), Trace::default());
    let log = trace.clone();
    executor.spawn(async move {
        for lap in 0..100 {
            log.note(lap);
            handle.wait(Duration::ZERO).await;
        }
    });
    (0..2).for_each(|_| executor.tick(FRAME));
    assert_eq!(trace.take(), ["0", "1"]);
}

#[test]
fn the_longest_sleep_and_tick_do_not_overflow() {
    let mut executor = Executor::new();
    executor.tick(FRAME);
    let task = executor.spawn(executor.handle().wait(Duration::MAX));
    executor.tick(FRAME);
    assert!(!task.has_ended());
    executor.tick(Duration::MAX);
    assert!(task.has_ended());

    let later = executor.spawn(executor.handle().wait(FRAME * 3));
    (0..2).for_each(|_| executor.tick(FRAME));
    assert!(!later.has_ended());
    executor.tick(FRAME);
    assert!(later.has_ended());
}

#[test]
fn timeout_withdraws_the_question() {
    let mut executor = Executor::new();
    let (responder, reply) = oneshot::<()>();
    let mut task = executor.spawn(executor.handle().timeout(FRAME, reply));
    executor.tick(FRAME);
    assert_eq!(task.try_take(), Some(Ok(Err(TimedOut))));
    assert!(responder.is_withdrawn());
}

#[test]
fn work_that_ends_on_the_deadline_is_in_time() {
    let mut executor = Executor::new();
    let handle = executor.handle();
    let mut task = executor.spawn(handle.timeout(FRAME, handle.wait(FRAME)));
    executor.tick(FRAME);
    assert_eq!(task.try_take(), Some(Ok(Ok(()))));
}

#[test]
fn a_sleep_that_moves_to_another_task_wakes_that_one() {
    let mut executor = Executor::new();
    let mut sleep = executor.handle().wait(FRAME * 2);
    #[expect(clippy::async_yields_async, reason = "the sleep is handed on unfinished")]
    let mut first = executor.spawn(async move {
        let _ = stagecue_executor::race(&mut sleep, async {}).await;
        sleep
    });
    executor.tick(FRAME);
    let second = executor.spawn(first.try_take().unwrap().unwrap());
    executor.settle();
    executor.tick(FRAME);
    assert!(second.has_ended());
}

#[test]
fn timers_fire_in_order_whichever_are_cancelled() {
    let mut executor = Executor::new();
    let trace = Trace::default();
    let millis = |timer: u64| timer * 7919 % 3000;
    let start = |timer| {
        let (sleep, trace) = (Duration::from_millis(millis(timer)), trace.clone());
        let sleep = executor.handle().wait(sleep);
        executor.spawn(async move {
            sleep.await;
            trace.note(timer);
        })
    };
    let tasks: Vec<_> = (0..4000).map(start).collect();
    executor.settle();
    let mut kept: Vec<_> = (0..4000).step_by(3).collect();
    (0..4000).filter(|timer| timer % 3 != 0).for_each(|timer| tasks[timer].cancel());
    (0..30).for_each(|_| executor.tick(FRAME * 10));

    kept.sort_by_key(|timer| millis(*timer));
    assert_eq!(trace.take(), Vec::from_iter(kept.iter().map(u64::to_string)));
}

#[test]
fn timers_made_within_a_second_that_has_begun_fire_in_order_with_its_others() {
    let (mut executor, trace) = (Executor::new(), Trace::default());
    let sleep = |executor: &Executor, name: &'static str, millis| {
        let (wait, trace) = (executor.handle().wait(Duration::from_millis(millis)), trace.clone());
        executor.spawn(async move {
            wait.await;
            trace.note(name);
        });
    };
    for (name, millis) in [("e", 900), ("first", 100), ("c", 500), ("a", 300)] {
        sleep(&executor, name, millis);
    }
    executor.settle();
    executor.tick(Duration::from_millis(100));
    for (name, millis) in [("f", 850), ("d", 400), ("b", 300)] {
        sleep(&executor, name, millis);
    }
    executor.settle();
    executor.tick(Duration::from_secs(1));
    assert_eq!(trace.take(), ["first", "a", "b", "c", "d", "e", "f"]);
}
