//! The bounds on a search's memory and work, which a count of states does not give.

use stagecue::Save;

use super::Search;
use super::report::Gap;

/// Measuring a save costs about as much as making it, so of small ones only some are measured.
const MEASURE_EVERY: usize = 8;
const SMALL_BYTES: usize = 64 << 10;
/// What a state takes besides its save, and for each of its moves while it is played.
const BYTES_PER_STATE: usize = 1 << 10;
const BYTES_PER_MOVE: usize = 100;
/// How many bytes may pass through turns, for each state that is allowed and at the least.
const WORK_PER_STATE: u64 = 32 << 10;
const LEAST_WORK: u64 = 1 << 30;

pub(super) struct Budget {
    most_bytes: usize,
    work_left: u64,
    is_stopped: bool,
    weighed: usize,
    latest_bytes: usize,
    latest_moves: usize,
}

impl Budget {
    pub(super) fn new(search: &Search) -> Self {
        let work_left = (search.max_states as u64 * WORK_PER_STATE).max(LEAST_WORK);
        Self {
            most_bytes: search.max_memory,
            work_left,
            is_stopped: false,
            weighed: 0,
            latest_bytes: 0,
            latest_moves: 0,
        }
    }

    /// About how much memory a new state takes.
    pub(super) fn weigh(&mut self, save: &Save, moves: usize) -> usize {
        if self.weighed < MEASURE_EVERY
            || self.weighed.is_multiple_of(MEASURE_EVERY)
            || self.latest_bytes > SMALL_BYTES
        {
            self.latest_bytes = BYTES_PER_STATE + 2 * save.to_json().len();
        }
        (self.weighed, self.latest_moves) = (self.weighed + 1, moves);
        self.latest_bytes
    }

    /// Counts one turn from a state like the latest.
    pub(super) fn spend(&mut self) {
        let work = self.latest_bytes + self.latest_moves * BYTES_PER_MOVE;
        self.work_left = self.work_left.saturating_sub(work as u64);
    }

    pub(super) fn exceeded(&self, held_bytes: usize) -> Option<Gap> {
        let memory = (held_bytes > self.most_bytes).then_some(Gap::Memory(self.most_bytes));
        let work = (self.work_left == 0).then_some(Gap::Work);
        self.is_stopped.then_some(Gap::Stopped).or(memory).or(work)
    }

    pub(super) fn stop(&mut self) {
        self.is_stopped = true;
    }

    /// Leaves the samples a share of their own.
    pub(super) fn begin_samples(&mut self) {
        self.work_left = LEAST_WORK;
    }
}
