//! The workloads on an executor that knows nothing of frames.

use std::rc::Rc;
use std::time::Duration;

use super::channels::Channels;
use super::clock::Clock;
use super::runtimes::Runtime;
use crate::contest::{time_each, weigh_each};
use crate::work::*;

pub(crate) fn resume<R: Runtime>() -> f64 {
    let (mut runtime, clock, resumed) = (R::new(), Rc::<Clock>::default(), Tally::default());
    for _ in 0..RESUMING {
        let (clock, resumed) = (clock.clone(), resumed.clone());
        runtime.spawn(async move {
            loop {
                clock.next_frame().await;
                resumed.add(1);
            }
        });
    }
    runtime.run(|| clock.waiting() == RESUMING);
    let total = RESUMING * RESUME_FRAMES;
    let took = time_each(total, || {
        for _ in 0..RESUME_FRAMES {
            clock.next();
            runtime.run(|| clock.waiting() == RESUMING);
        }
    });
    assert_eq!(resumed.get(), total);
    clock.clear();
    took
}

pub(crate) fn spawn<R: Runtime>() -> f64 {
    let (mut runtime, finished) = (R::new(), Tally::default());
    let total = SPAWNS_PER_FRAME * SPAWN_FRAMES;
    let took = time_each(total, || {
        for frame in 1..=SPAWN_FRAMES {
            for _ in 0..SPAWNS_PER_FRAME {
                let finished = finished.clone();
                runtime.spawn(async move { finished.add(1) });
            }
            runtime.run(|| finished.get() == frame * SPAWNS_PER_FRAME);
        }
    });
    assert_eq!(finished.get(), total);
    took
}

struct Sleepers<R> {
    runtime: R,
    clock: Rc<Clock>,
    spawned: usize,
    woken: Tally,
}

impl<R: Runtime> Sleepers<R> {
    fn new() -> Self {
        Self { runtime: R::new(), clock: Rc::default(), spawned: 0, woken: Tally::default() }
    }

    fn add(&mut self, lengths: impl Iterator<Item = Duration>) {
        for length in lengths {
            let (clock, woken) = (self.clock.clone(), self.woken.clone());
            self.spawned += 1;
            self.runtime.spawn(async move {
                clock.sleep(length).await;
                woken.add(1);
            });
        }
        self.tick(Duration::ZERO);
    }

    fn tick(&mut self, dt: Duration) {
        self.clock.advance(dt);
        self.runtime.run(|| self.woken.get() + self.clock.waiting() == self.spawned);
    }
}

pub(crate) fn timers<R: Runtime>() -> f64 {
    let (mut sleepers, lengths) = (Sleepers::<R>::new(), timer_lengths());
    let took = time_each(TIMERS, || {
        sleepers.add(lengths.iter().copied());
        (0..TIMER_FRAMES).for_each(|_| sleepers.tick(FRAME));
    });
    assert_eq!(sleepers.woken.get(), TIMERS);
    took
}

pub(crate) fn idle<R: Runtime>() -> f64 {
    let mut sleepers = Sleepers::<R>::new();
    sleepers.add(std::iter::repeat_n(AGES, PARKED));
    let took = time_each(IDLE_TICKS, || (0..IDLE_TICKS).for_each(|_| sleepers.tick(FRAME)));
    assert_eq!((sleepers.woken.get(), sleepers.clock.waiting()), (0, PARKED));
    sleepers.tick(AGES);
    took
}

pub(crate) fn parked_bytes<R: Runtime>() -> f64 {
    let mut sleepers = Sleepers::<R>::new();
    let bytes = weigh_each(PARKED, || sleepers.add(std::iter::repeat_n(AGES, PARKED)));
    sleepers.tick(AGES);
    assert_eq!(sleepers.woken.get(), PARKED);
    bytes
}

pub(crate) fn cue<R: Runtime, C: Channels>() -> f64 {
    let (mut runtime, started, answered) = (R::new(), Tally::default(), Tally::default());
    let (cues, mut listener) = C::new();
    for _ in 0..CUES_IN_FLIGHT {
        let (cues, started, answered) = (cues.clone(), started.clone(), answered.clone());
        runtime.spawn(async move {
            started.add(1);
            while let Some(reply) = C::ask(&cues).await {
                answered.add(reply);
            }
        });
    }
    runtime.run(|| started.get() == CUES_IN_FLIGHT);
    let (total, mut asked) = (CUES_IN_FLIGHT * CUE_FRAMES, 0);
    let took = time_each(total, || {
        for _ in 0..CUE_FRAMES {
            asked += listener.answer_all();
            runtime.run(|| answered.get() == asked);
        }
    });
    assert_eq!(answered.get(), total);
    took
}
