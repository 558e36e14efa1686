//! What a load leaves for its first tick, because it needs the game or a listener.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::base::arena::{StepKey, StrandKey};
use crate::base::hash::QuickMap;
use crate::engine::order::{Apply, StepRecord};
use crate::engine::tree::Tree;
use crate::journal::identity::StepName;

#[derive(Default)]
pub(crate) struct Revival {
    /// Of the runs that the load left out or restarted.
    pub(crate) cleanups: Vec<Apply>,
    /// Snapshot scenes to resume, each with the new steps that it made as it was restored.
    pub(super) snapshots: VecDeque<(StrandKey, Vec<Rc<StepRecord>>)>,
    /// Their steps that have yet to be taken up.
    pub(super) dormant: QuickMap<StrandKey, DormantSteps>,
    /// The waits to revive.
    pub(super) restored: Vec<StepKey>,
}

pub(super) struct DormantSteps {
    /// By serial. Some may have been taken up since.
    in_order: VecDeque<StepKey>,
    /// Made once a step comes out of its old order.
    by_label: Option<QuickMap<String, VecDeque<StepKey>>>,
}

impl DormantSteps {
    pub(super) fn new(in_order: VecDeque<StepKey>) -> Self {
        Self { in_order, by_label: None }
    }

    pub(super) fn left(self, tree: &Tree) -> Vec<StepKey> {
        self.in_order.into_iter().filter(|step| label(tree, *step).is_some()).collect()
    }

    /// The earliest that a step of this name can take up.
    pub(super) fn find(&mut self, tree: &Tree, name: &StepName) -> Option<StepKey> {
        let fits = |step: &StepKey| label(tree, *step).is_some_and(|label| name.matches(label));
        let first = first_left(tree, &mut self.in_order)?;
        if fits(&first) {
            return Some(first);
        }
        let by_label = self.by_label.get_or_insert_with(|| {
            let mut by_label = QuickMap::<_, VecDeque<_>>::default();
            for (step, label) in
                self.in_order.iter().filter_map(|it| Some((*it, label(tree, *it)?)))
            {
                by_label.entry(label.to_owned()).or_default().push_back(step);
            }
            by_label
        });
        let same = by_label.get_mut(&name.label()).and_then(|steps| first_left(tree, steps));
        same.or_else(|| self.in_order.iter().copied().take_while(|_| !name.is_exact()).find(fits))
    }
}

/// `None` once it has been taken up.
fn label(tree: &Tree, step: StepKey) -> Option<&str> {
    tree.step(step)?.dormant.as_ref()?.label()
}

fn first_left(tree: &Tree, steps: &mut VecDeque<StepKey>) -> Option<StepKey> {
    while label(tree, *steps.front()?).is_none() {
        steps.pop_front();
    }
    steps.front().copied()
}
