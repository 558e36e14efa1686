//! The workloads on cosync, which has frames of its own and lends the game to its tasks.

use cosync::{Cosync, sleep_ticks};

use super::channels::Channels;
use crate::contest::{time_each, weigh_each};
use crate::work::*;

/// Its game is the count of work done.
type Pool = Cosync<usize>;

fn run(pool: &mut Pool, frames: usize, done: &mut usize) {
    (0..frames).for_each(|_| pool.run(done));
}

pub(crate) fn resume() -> f64 {
    let (mut pool, mut resumed) = (Pool::new(), 0);
    for _ in 0..RESUMING {
        pool.queue(|mut game| async move {
            loop {
                sleep_ticks(1).await;
                *game.get() += 1;
            }
        });
    }
    pool.run(&mut resumed);
    let total = RESUMING * RESUME_FRAMES;
    let took = time_each(total, || run(&mut pool, RESUME_FRAMES, &mut resumed));
    assert_eq!(resumed, total);
    took
}

pub(crate) fn spawn() -> f64 {
    let (mut pool, mut finished) = (Pool::new(), 0);
    let total = SPAWNS_PER_FRAME * SPAWN_FRAMES;
    let took = time_each(total, || {
        for _ in 0..SPAWN_FRAMES {
            for _ in 0..SPAWNS_PER_FRAME {
                pool.queue(|mut game| async move { *game.get() += 1 });
            }
            pool.run(&mut finished);
        }
    });
    assert_eq!(finished, total);
    took
}

fn sleep_on(pool: &mut Pool, frames: usize) {
    pool.queue(move |mut game| async move {
        sleep_ticks(frames).await;
        *game.get() += 1;
    });
}

pub(crate) fn timers() -> f64 {
    let (mut pool, mut woken, lengths) = (Pool::new(), 0, timer_lengths());
    let took = time_each(TIMERS, || {
        for length in &lengths {
            sleep_on(&mut pool, length.as_nanos().div_ceil(FRAME.as_nanos()) as usize);
        }
        run(&mut pool, TIMER_FRAMES as usize + 1, &mut woken);
    });
    assert_eq!(woken, TIMERS);
    took
}

pub(crate) fn cue<C: Channels>() -> f64 {
    let (mut pool, mut answered) = (Pool::new(), 0);
    let (cues, mut listener) = C::new();
    for cues in std::iter::repeat_n(cues, CUES_IN_FLIGHT) {
        pool.queue(|mut game| async move {
            while let Some(reply) = C::ask(&cues).await {
                *game.get() += reply;
            }
        });
    }
    pool.run(&mut answered);
    let total = CUES_IN_FLIGHT * CUE_FRAMES;
    let took = time_each(total, || {
        for _ in 0..CUE_FRAMES {
            listener.answer_all();
            pool.run(&mut answered);
        }
    });
    assert_eq!(answered, total);
    took
}

/// Its own timers are polled every frame, so these tasks are parked for good instead.
pub(crate) fn idle() -> f64 {
    let mut pool = Pool::new();
    for _ in 0..PARKED {
        pool.queue(|_| std::future::pending());
    }
    pool.run(&mut 0);
    let took = time_each(IDLE_TICKS, || run(&mut pool, IDLE_TICKS, &mut 0));
    assert_eq!(pool.len(), PARKED);
    took
}

pub(crate) fn parked_bytes() -> f64 {
    let (mut pool, mut woken) = (Pool::new(), 0);
    let bytes = weigh_each(PARKED, || {
        (0..PARKED).for_each(|_| sleep_on(&mut pool, 1));
        pool.run(&mut woken);
    });
    pool.run(&mut woken);
    assert_eq!(woken, PARKED);
    bytes
}
