//! The executor workloads on `stagecue-executor`.

use stagecue_executor::{Executor, Responder, oneshot};

use crate::contest::{time_each, weigh_each};
use crate::work::*;

pub(crate) fn resume() -> f64 {
    let (mut executor, resumed) = (Executor::new(), Tally::default());
    for _ in 0..RESUMING {
        let (game, resumed) = (executor.handle(), resumed.clone());
        executor.spawn(async move {
            loop {
                game.next_frame().await;
                resumed.add(1);
            }
        });
    }
    executor.settle();
    let total = RESUMING * RESUME_FRAMES;
    let took = time_each(total, || (0..RESUME_FRAMES).for_each(|_| executor.tick(FRAME)));
    assert_eq!(resumed.get(), total);
    took
}

pub(crate) fn spawn() -> f64 {
    let (mut executor, finished) = (Executor::new(), Tally::default());
    let total = SPAWNS_PER_FRAME * SPAWN_FRAMES;
    let took = time_each(total, || {
        for _ in 0..SPAWN_FRAMES {
            for _ in 0..SPAWNS_PER_FRAME {
                let finished = finished.clone();
                executor.spawn(async move { finished.add(1) });
            }
            executor.tick(FRAME);
        }
    });
    assert_eq!((finished.get(), executor.task_count()), (total, 0));
    took
}

fn sleep_on(executor: &Executor, length: std::time::Duration, woken: &Tally) {
    let (game, woken) = (executor.handle(), woken.clone());
    executor.spawn(async move {
        game.wait(length).await;
        woken.add(1);
    });
}

pub(crate) fn timers() -> f64 {
    let (mut executor, woken, lengths) = (Executor::new(), Tally::default(), timer_lengths());
    let took = time_each(TIMERS, || {
        lengths.iter().for_each(|length| sleep_on(&executor, *length, &woken));
        executor.settle();
        (0..TIMER_FRAMES).for_each(|_| executor.tick(FRAME));
    });
    assert_eq!(woken.get(), TIMERS);
    took
}

pub(crate) fn cue() -> f64 {
    let (mut executor, answered) = (Executor::new(), Tally::default());
    let (cues, listener) = async_channel::unbounded::<(usize, Responder<usize>)>();
    for _ in 0..CUES_IN_FLIGHT {
        let (cues, answered) = (cues.clone(), answered.clone());
        executor.spawn(async move {
            loop {
                let (responder, reply) = oneshot();
                cues.try_send((0, responder)).expect("the listener is there");
                let Ok(reply) = reply.await else { return };
                answered.add(reply);
            }
        });
    }
    executor.settle();
    let total = CUES_IN_FLIGHT * CUE_FRAMES;
    let took = time_each(total, || {
        for _ in 0..CUE_FRAMES {
            while let Ok((number, responder)) = listener.try_recv() {
                responder.respond(number + 1);
            }
            executor.tick(FRAME);
        }
    });
    assert_eq!(answered.get(), total);
    took
}

fn park(executor: &mut Executor, woken: &Tally) {
    (0..PARKED).for_each(|_| sleep_on(executor, AGES, woken));
    executor.settle();
}

pub(crate) fn idle() -> f64 {
    let (mut executor, woken) = (Executor::new(), Tally::default());
    park(&mut executor, &woken);
    let took = time_each(IDLE_TICKS, || (0..IDLE_TICKS).for_each(|_| executor.tick(FRAME)));
    assert_eq!((woken.get(), executor.task_count()), (0, PARKED));
    took
}

pub(crate) fn parked_bytes() -> f64 {
    let (mut executor, woken) = (Executor::new(), Tally::default());
    let bytes = weigh_each(PARKED, || park(&mut executor, &woken));
    executor.tick(AGES);
    assert_eq!(woken.get(), PARKED);
    bytes
}
