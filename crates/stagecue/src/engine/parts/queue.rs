//! What is waiting to be given to a strand.

use std::collections::{BTreeMap, VecDeque};
use std::mem;

use crate::base::arena::{StepKey, StrandKey};
use crate::base::hash::QuickMap;
use crate::base::ids::RunId;
use crate::base::time::Lag;
use crate::save::format::Turn;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Ready {
    /// It has its result.
    Step(StepKey),
    /// It begins a lap, or something that is not a step has woken it.
    Strand(StrandKey),
}

/// Where a result joins the queue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Release {
    Soon,
    /// Before all else in this frame.
    First,
    /// With this run: as its skip's budget allows, or once it resumes.
    Held(RunId),
    /// After the replies that come before the next tick, whether or not a save collects it first.
    /// By this serial.
    AfterReplies(u64),
}

#[derive(Default)]
pub(crate) struct Queue {
    ready: VecDeque<(Ready, Lag)>,
    /// How many at the front were put there by [`Release::First`] in this frame.
    first: usize,
    held: BTreeMap<RunId, VecDeque<Ready>>,
    after_replies: BTreeMap<u64, Ready>,
}

impl Queue {
    /// What has to wait for more than its turn is no longer just late, so it loses its lag.
    #[inline]
    pub(crate) fn push(&mut self, ready: Ready, lag: Lag, release: Release) {
        match release {
            Release::Soon => self.ready.push_back((ready, lag)),
            Release::First => {
                self.ready.insert(self.first.min(self.ready.len()), (ready, Lag::NONE));
                self.first += 1;
            }
            Release::Held(run) => self.held.entry(run).or_default().push_back(ready),
            Release::AfterReplies(serial) => drop(self.after_replies.insert(serial, ready)),
        }
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<(Ready, Lag)> {
        self.first = 0;
        self.ready.pop_front()
    }

    /// Whether nothing is waiting but what is held.
    pub(crate) fn is_quiet(&self) -> bool {
        self.ready.is_empty() && self.after_replies.is_empty()
    }

    #[inline]
    pub(crate) fn replies_are_in(&mut self) {
        if !self.after_replies.is_empty() {
            let waiting = mem::take(&mut self.after_replies).into_values();
            self.ready.extend(waiting.map(|ready| (ready, Lag::NONE)));
        }
    }

    pub(crate) fn held_by(&self, run: RunId) -> impl Iterator<Item = Ready> {
        self.held.get(&run).into_iter().flatten().copied()
    }

    pub(crate) fn pop_held(&mut self, run: RunId) -> Option<Ready> {
        self.held.get_mut(&run)?.pop_front()
    }

    /// They are older than anything in the queue, so they go first.
    pub(crate) fn let_go(&mut self, run: RunId) {
        for held in self.held.remove(&run).into_iter().flatten().rev() {
            self.ready.push_front((held, Lag::NONE));
        }
    }

    /// The place of each that `is_there`. Those that wait for replies go by their serials.
    pub(crate) fn turns(&self, is_there: impl Fn(&Ready) -> bool) -> QuickMap<Ready, Turn> {
        let ready = self.ready.iter().map(|(ready, _)| ready).filter(|ready| is_there(ready));
        let ready = ready.enumerate().map(|(place, ready)| (*ready, Turn::Ready(place)));
        let held = self.held.iter().flat_map(|(run, held)| {
            let held = held.iter().filter(|ready| is_there(ready)).enumerate();
            held.map(|(place, ready)| (*ready, Turn::Held(*run, place)))
        });
        ready.chain(held).collect()
    }
}
