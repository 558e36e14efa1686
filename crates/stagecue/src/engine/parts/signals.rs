//! The signals of this frame, and the steps that await one.

use std::collections::BTreeMap;

use crate::base::arena::StepKey;
use crate::base::hash::{QuickMap, QuickSet};
use crate::base::ids::RunId;
use crate::base::shared::Name;
use crate::codec::Encoded;

#[derive(Default)]
pub(crate) struct Signals {
    /// Those sent since the previous tick. They can be caught until this one ends.
    current: Vec<(Name, Encoded)>,
    /// Which of them each run has had, so that a loop does not catch one again and again.
    caught: QuickSet<(usize, RunId)>,
    /// By the signal's name, then the step's serial.
    waiting: QuickMap<&'static str, BTreeMap<u64, StepKey>>,
}

impl Signals {
    pub(crate) fn new(current: Vec<(Name, Encoded)>) -> Self {
        Self { current, ..Self::default() }
    }

    pub(crate) fn send(&mut self, name: Name, signal: Encoded) {
        self.current.push((name, signal));
    }

    #[inline]
    pub(crate) fn current(&self) -> &[(Name, Encoded)] {
        &self.current
    }

    pub(crate) fn has_had(&self, index: usize, run: RunId) -> bool {
        self.caught.contains(&(index, run))
    }

    pub(crate) fn give(&mut self, index: usize, run: RunId) {
        self.caught.insert((index, run));
    }

    pub(crate) fn end_tick(&mut self) {
        self.current.clear();
        self.caught.clear();
    }

    pub(crate) fn wait(&mut self, name: &'static str, serial: u64, step: StepKey) {
        self.waiting.entry(name).or_default().insert(serial, step);
    }

    pub(crate) fn stop_waiting(&mut self, name: &'static str, serial: u64) {
        self.waiting.entry(name).or_default().remove(&serial);
    }

    /// Those that await a signal like the current one at `index`, oldest first.
    pub(crate) fn waiting_for(&self, index: usize) -> Vec<StepKey> {
        let waiting = self.current.get(index).and_then(|(name, _)| self.waiting.get(&**name));
        waiting.into_iter().flat_map(BTreeMap::values).copied().collect()
    }
}
