//! The sizes and parts that every entrant shares, so that all do the same work.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

pub(crate) const FRAME: Duration = Duration::from_nanos(16_666_667);
pub(crate) const AGES: Duration = Duration::from_secs(1_000_000);

pub(crate) const RESUMING: usize = 10_000;
pub(crate) const RESUME_FRAMES: usize = 50;

pub(crate) const SPAWNS_PER_FRAME: usize = 1_000;
pub(crate) const SPAWN_FRAMES: usize = 100;

pub(crate) const TIMERS: usize = 100_000;
pub(crate) const TIMER_FRAMES: u32 = 600;

pub(crate) const CUES_IN_FLIGHT: usize = 1_000;
pub(crate) const CUE_FRAMES: usize = 50;

pub(crate) const CROWD: usize = 10_000;
pub(crate) const CROWD_FRAMES: usize = 60;

pub(crate) const PARKED: usize = 100_000;
pub(crate) const IDLE_TICKS: usize = 100_000;

/// The same random lengths every time, none longer than [`TIMER_FRAMES`].
pub(crate) fn timer_lengths() -> Vec<Duration> {
    let mut random = fastrand::Rng::with_seed(8);
    let longest = (FRAME * TIMER_FRAMES).as_nanos() as u64;
    (0..TIMERS).map(|_| Duration::from_nanos(random.u64(1..=longest))).collect()
}

/// Counts the work that tasks have done.
#[derive(Clone, Default)]
pub(crate) struct Tally(Rc<Cell<usize>>);

impl Tally {
    pub(crate) fn add(&self, amount: usize) {
        self.0.set(self.0.get() + amount);
    }

    pub(crate) fn get(&self) -> usize {
        self.0.get()
    }
}
