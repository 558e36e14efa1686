//! One line of game time, with the timers and the per-frame work that go by it.
//!
//! Taking something out only notes that it is gone. It is dropped when it comes up, or once half
//! of what is here has gone, so nothing needs to be searched for.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::mem;

use crate::base::arena::StepKey;
use crate::base::time::Nanos;

/// A step's serial, which gives the order, and its key.
pub(crate) type Listed = (u64, StepKey);

type Timer = (Nanos, Listed);

#[derive(Default)]
pub(crate) struct Timers {
    /// Those that were set in the order in which they are due, as waits of one length are.
    in_order: VecDeque<Timer>,
    others: BinaryHeap<Reverse<Timer>>,
    /// Never the first.
    gone: BinaryHeap<Reverse<Timer>>,
}

impl Timers {
    #[inline]
    pub(crate) fn insert(&mut self, deadline: Nanos, step: Listed) {
        match self.in_order.back() {
            Some(last) if *last > (deadline, step) => self.others.push(Reverse((deadline, step))),
            _ => self.in_order.push_back((deadline, step)),
        }
    }

    pub(crate) fn remove(&mut self, deadline: Nanos, step: Listed) {
        self.gone.push(Reverse((deadline, step)));
        self.pass_over_gone();
        if 2 * self.gone.len() > self.in_order.len() + self.others.len() {
            self.in_order = std::iter::from_fn(|| self.pop()).collect();
        }
    }

    #[inline]
    fn first(&self) -> Option<Timer> {
        match (self.in_order.front(), self.others.peek()) {
            (Some(one), Some(Reverse(other))) => Some(*one.min(other)),
            (one, other) => one.or(other.map(|other| &other.0)).copied(),
        }
    }

    #[inline]
    fn drop_first(&mut self, first: Timer) {
        match self.in_order.front() == Some(&first) {
            true => drop(self.in_order.pop_front()),
            false => drop(self.others.pop()),
        }
    }

    fn pass_over_gone(&mut self) {
        while let Some(&Reverse(gone)) = self.gone.peek()
            && self.first() == Some(gone)
        {
            self.gone.pop();
            self.drop_first(gone);
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<Timer> {
        let first = self.first()?;
        self.drop_first(first);
        if !self.gone.is_empty() {
            self.pass_over_gone();
        }
        Some(first)
    }

    /// In no order, and with some that are gone.
    pub(crate) fn steps(&self) -> impl Iterator<Item = StepKey> {
        self.in_order.iter().chain(self.others.iter().map(|it| &it.0)).map(|(_, (_, step))| *step)
    }

    #[inline]
    pub(crate) fn first_deadline(&self) -> Option<Nanos> {
        self.first().map(|(deadline, _)| deadline)
    }

    #[inline]
    pub(crate) fn pop_due(&mut self, now: Nanos) -> Option<(Nanos, StepKey)> {
        self.first_deadline().filter(|deadline| *deadline <= now)?;
        self.pop().map(|(deadline, (_, step))| (deadline, step))
    }
}

/// The steps that have per-frame work.
#[derive(Default)]
pub(crate) struct FrameList {
    steps: Vec<Listed>,
    /// Set when a load or a resume has added a step after a later one.
    out_of_order: bool,
    gone: Vec<Listed>,
}

impl FrameList {
    pub(crate) fn is_empty(&self) -> bool {
        self.steps.len() == self.gone.len()
    }

    #[inline]
    pub(crate) fn insert(&mut self, step: Listed) {
        self.out_of_order |= self.steps.last().is_some_and(|(last, _)| *last > step.0);
        self.steps.push(step);
    }

    pub(crate) fn remove(&mut self, step: Listed) {
        self.gone.push(step);
        if 2 * self.gone.len() > self.steps.len() {
            self.tidy();
        }
    }

    fn tidy(&mut self) {
        if mem::take(&mut self.out_of_order) {
            self.steps.sort();
        }
        if !self.gone.is_empty() {
            self.gone.sort_unstable();
            let mut gone = self.gone.drain(..).peekable();
            self.steps.retain(|step| gone.next_if_eq(step).is_none());
        }
    }

    /// Lends them, in the order in which they began. [`Put back`](Self::put_back) those that go on.
    pub(crate) fn take(&mut self) -> Vec<Listed> {
        self.tidy();
        mem::take(&mut self.steps)
    }

    pub(crate) fn put_back(&mut self, steps: Vec<Listed>) {
        self.steps = steps;
    }
}

/// What a step means to a skip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nature {
    /// It holds something, and its scene does not wait for it.
    Guard,
    /// It may end, but needs no time to pass and does not mind if it does.
    Watch,
    /// Time ends it, so a skip can run ahead to that.
    Time,
    /// Only the outside can end it. Time must not run ahead meanwhile, or a timeout around it
    /// would expire when, watched, it would not.
    Outside,
    /// It awaits a run that goes by the same time.
    Kin,
}

/// The open steps of some runs, by their natures.
#[derive(Default)]
pub(crate) struct Tally([usize; 5]);

impl Tally {
    pub(crate) fn count(&mut self, nature: Nature, change: isize) {
        self.0[nature as usize] = self.0[nature as usize].wrapping_add_signed(change);
    }

    pub(crate) fn has(&self, nature: Nature) -> bool {
        self.0[nature as usize] > 0
    }
}

#[derive(Default)]
pub(crate) struct Track {
    pub(crate) now: Nanos,
    pub(crate) timers: Timers,
    pub(crate) frames: FrameList,
}

/// The time of a run that is being skipped, of the runs attached to it, which are skipped with it,
/// and of the others that it has played, which only follow its time.
#[derive(Default)]
pub(crate) struct FastTrack {
    pub(crate) track: Track,
    pub(crate) skipped: Tally,
    pub(crate) followers: Tally,
    /// How many steps have per-frame work that changes the game.
    pub(crate) working: usize,
}

impl FastTrack {
    pub(crate) fn can_run_ahead(&self) -> bool {
        let Self { skipped, followers, .. } = self;
        match skipped.has(Nature::Kin) {
            _ if skipped.has(Nature::Outside) => false,
            true if followers.has(Nature::Outside) => false,
            awaits_kin => skipped.has(Nature::Time) || (awaits_kin && followers.has(Nature::Time)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::time::Duration;

    use super::{FrameList, Listed, Timers};
    use crate::base::arena::Arena;
    use crate::base::mix::mix;
    use crate::base::time::Nanos;

    #[test]
    fn timers_and_frames_keep_their_order_however_they_come_and_go() {
        let mut arena = Arena::default();
        let steps: Vec<Listed> = (0..40).map(|serial| (serial, arena.insert(()))).collect();
        let deadline = |(serial, _): Listed| Nanos::from(Duration::from_secs(mix(serial) % 9));
        let (mut timers, mut frames) = (Timers::default(), FrameList::default());
        let mut present = BTreeSet::new();
        for roll in (0..5000).map(mix) {
            let step = steps[roll as usize % steps.len()];
            if present.insert(step) {
                timers.insert(deadline(step), step);
                frames.insert(step);
            } else {
                present.remove(&step);
                timers.remove(deadline(step), step);
                frames.remove(step);
            }
            let first = present.iter().copied().min_by_key(|step| (deadline(*step), *step));
            assert_eq!(timers.first_deadline(), first.map(deadline));
            if let Some(first) = first.filter(|_| roll % 7 == 0) {
                assert_eq!(timers.pop_due(deadline(first)), Some((deadline(first), first.1)));
                let mut listed = frames.take();
                assert_eq!(listed, Vec::from_iter(present.iter().copied()));
                listed.retain(|step| *step != first);
                frames.put_back(listed);
                present.remove(&first);
            }
        }
    }
}
