//! Reaching the values that runs hold for themselves, when the game reads or changes a variable.

use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use stagecue::RunId;
use stagecue_story::Value;

use super::{Copies, RunValues, Variables};
use crate::program::Home;

/// A run makes itself known in its first turn, and in its first after a load.
#[derive(Default)]
pub(super) struct Tracked {
    values: BTreeMap<RunId, Weak<RunValues>>,
    copies: Vec<Weak<Copies>>,
    /// How many of both were alive when the others were last swept out.
    swept_to: usize,
    /// What has been set for runs that have yet to make themselves known.
    presets: BTreeMap<RunId, Vec<(usize, Value)>>,
    /// The lasting variables that the game has set since the load, for the copies of such runs.
    overruled: BTreeMap<usize, Value>,
}

impl Tracked {
    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(super) fn has_ended(&self, run: RunId) -> bool {
        self.values.get(&run).is_some_and(|values| values.strong_count() == 0)
    }

    pub(super) fn values(&self, run: RunId) -> Option<Rc<RunValues>> {
        self.values.get(&run)?.upgrade()
    }

    /// Sweeping only after there are twice as many keeps the cost for each constant.
    fn sweep(&mut self) {
        if self.values.len() + self.copies.len() > 2 * self.swept_to {
            self.values.retain(|_, values| values.strong_count() > 0);
            self.copies.retain(|copies| copies.strong_count() > 0);
            self.swept_to = self.values.len() + self.copies.len();
        }
    }

    fn live_copies(&self) -> impl Iterator<Item = Rc<Copies>> {
        self.copies.iter().filter_map(Weak::upgrade)
    }
}

impl Variables {
    /// Call it after [`track_loaded`](Self::track_loaded).
    pub(crate) fn track(&mut self, run: RunId, values: &Rc<RunValues>) {
        self.runs.sweep();
        self.runs.values.insert(run, Rc::downgrade(values));
        for (index, value) in self.runs.presets.remove(&run).unwrap_or_default() {
            self.overrule_in_run(run, index, value);
        }
    }

    pub(crate) fn track_copies(&mut self, copies: &Rc<Copies>) {
        self.runs.sweep();
        self.runs.copies.push(Rc::downgrade(copies));
    }

    pub(crate) fn track_loaded(&mut self, copies: &Rc<Copies>) {
        self.runs.overruled.iter().for_each(|(&index, value)| copies.set(Home::Kept(index), value));
        self.track_copies(copies);
    }

    /// What a variable held when the save was made, if its scope has become `run` since.
    pub(crate) fn before_it_was_per_run(&self, name: &str) -> Option<&Value> {
        self.dormant.for_runs.get(name)
    }

    pub(super) fn overrule(&mut self, index: usize, value: Value) {
        self.runs.live_copies().for_each(|copies| copies.set(Home::Kept(index), &value));
        self.runs.overruled.insert(index, value.clone());
        self.keep(index, value);
    }

    pub(super) fn overrule_in_run(&mut self, run: RunId, index: usize, value: Value) {
        let Some(values) = self.runs.values(run) else {
            return self.runs.presets.entry(run).or_default().push((index, value));
        };
        let copies = self.runs.live_copies().filter(|copies| copies.run == run);
        copies.for_each(|copies| copies.set(Home::Run(index), &value));
        values.borrow_mut()[index] = Some(value);
    }
}
