//! What can be undone, over all files in one order.

use std::sync::Arc;

use super::patch::Patch;

/// One thing that the writer did, in as many files as it touched.
#[derive(Debug, Default)]
pub(super) struct Step(pub Vec<(Arc<str>, Arc<Patch>)>);

/// Whether a change is a step of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Joining {
    /// It is undone by itself.
    Alone,
    /// It goes on from the one before, as the letters of a word do.
    WithLast,
}

#[derive(Debug, Default)]
pub(super) struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// Whether the latest step may still grow.
    is_open: bool,
}

impl History {
    pub(super) fn record(&mut self, step: Step, joining: Joining) {
        self.undone.clear();
        match self.done.last_mut() {
            Some(last) if self.is_open && joining == Joining::WithLast => last.0.extend(step.0),
            _ => self.done.push(step),
        }
        self.is_open = true;
    }

    pub(super) fn seal(&mut self) {
        self.is_open = false;
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// The patches that take the latest step back.
    pub(super) fn undo(&mut self) -> Option<Step> {
        let step = self.done.pop()?;
        let back = step.0.iter().rev().map(|(path, patch)| (path.clone(), patch.inverse().into()));
        let back = Step(back.collect());
        self.undone.push(step);
        self.seal();
        Some(back)
    }

    pub(super) fn redo(&mut self) -> Option<Step> {
        let step = self.undone.pop()?;
        self.done.push(Step(step.0.clone()));
        self.seal();
        Some(step)
    }
}
