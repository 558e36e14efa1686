//! Which runs there are, which played which, and who awaits their ends.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::base::arena::StepKey;
use crate::base::ids::RunId;
use crate::run::cell::{Attention, Parent, RunCell};

#[derive(Default)]
pub(crate) struct Roll {
    made: u64,
    runs: BTreeMap<RunId, Rc<RunCell>>,
    parents: BTreeMap<RunId, Parent>,
    /// A parent, then a child.
    children: BTreeSet<(RunId, RunId)>,
    /// By the run, then the step's serial.
    awaiters: BTreeMap<(RunId, u64), StepKey>,
    attention: Attention,
    /// Taken from `attention`, and put in the order of ids, since the order of asking is not saved.
    unattended: BTreeSet<RunId>,
}

impl Roll {
    pub(crate) fn new(made: u64) -> Self {
        Self { made, ..Self::default() }
    }

    pub(crate) fn made(&self) -> u64 {
        self.made
    }

    pub(crate) fn next_id(&mut self) -> RunId {
        self.made += 1;
        RunId(self.made)
    }

    pub(crate) fn attention(&self) -> Attention {
        self.attention.clone()
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.runs.len()
    }

    pub(crate) fn get(&self, id: RunId) -> Option<&Rc<RunCell>> {
        self.runs.get(&id)
    }

    /// Oldest first.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &Rc<RunCell>> {
        self.runs.values()
    }

    pub(crate) fn insert(&mut self, cell: Rc<RunCell>, parent: Option<Parent>) {
        self.link(cell.id, parent);
        self.runs.insert(cell.id, cell);
    }

    fn link(&mut self, child: RunId, parent: Option<Parent>) {
        if let Some(parent) = parent.filter(|parent| self.runs.contains_key(&parent.id())) {
            self.parents.insert(child, parent);
            self.children.insert((parent.id(), child));
        }
    }

    fn unlink(&mut self, child: RunId) -> Option<Parent> {
        let parent = self.parents.remove(&child)?;
        self.children.remove(&(parent.id(), child));
        Some(parent)
    }

    #[inline]
    pub(crate) fn parent(&self, child: RunId) -> Option<Parent> {
        self.parents.get(&child).copied()
    }

    pub(crate) fn descends_from(&self, run: RunId, ancestor: RunId) -> bool {
        let above = |run: &RunId| self.parent(*run).map(Parent::id);
        std::iter::successors(above(&run), above).any(|run| run == ancestor)
    }

    pub(crate) fn children(&self, parent: RunId) -> impl Iterator<Item = &Rc<RunCell>> {
        let children = self.children.range((parent, RunId(0))..=(parent, RunId(u64::MAX)));
        children.filter_map(|(_, child)| self.get(*child))
    }

    /// Cancels the children that are attached to it, and passes all of them to its own parent.
    /// Gives the steps that await its end.
    pub(crate) fn remove(&mut self, id: RunId) -> Vec<StepKey> {
        self.runs.remove(&id);
        if !self.parents.is_empty() {
            let above = self.unlink(id).map(|parent| Parent::Loose(parent.id()));
            for child in Vec::from_iter(self.children(id).cloned()) {
                match self.unlink(child.id) {
                    Some(Parent::Attached(_)) => child.cancel(),
                    _ => child.call_attention(),
                }
                self.link(child.id, above);
            }
        }
        if self.awaiters.is_empty() {
            return Vec::new();
        }
        let awaiters =
            Vec::from_iter(self.awaiters.range((id, 0)..=(id, u64::MAX)).map(|it| *it.0));
        awaiters.iter().filter_map(|key| self.awaiters.remove(key)).collect()
    }

    pub(crate) fn await_end(&mut self, run: RunId, serial: u64, step: StepKey) {
        self.awaiters.insert((run, serial), step);
    }

    pub(crate) fn stop_awaiting(&mut self, run: RunId, serial: u64) {
        self.awaiters.remove(&(run, serial));
    }

    #[inline]
    pub(crate) fn is_attended(&self) -> bool {
        self.unattended.is_empty() && self.attention.borrow().is_empty()
    }

    /// Parents come before their children, as their ids are lower.
    pub(crate) fn next_to_attend(&mut self) -> Option<Rc<RunCell>> {
        self.unattended.extend(self.attention.borrow_mut().drain(..));
        self.unattended.pop_first().and_then(|id| self.runs.get(&id).cloned())
    }
}
