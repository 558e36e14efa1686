//! The journal of an async fn that is running.

use std::mem;

use super::identity::StepName;
use super::transcript::{Number, StepResult, Transcript, write_result, write_take};
use crate::codec::Tape;

/// Enough for a short scene's first label, so that it does not begin by growing twice.
const FIRST_ROOM: usize = 32;

/// Where a step stands in its journal.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bookmark {
    pub(crate) number: Number,
    /// Of its label.
    offset: u32,
}

#[derive(Default)]
pub(crate) struct Journal {
    /// As of the latest save.
    shared: Transcript,
    tail: Tape,
    latest: Bookmark,
    steps: u32,
}

impl Journal {
    #[inline]
    pub(crate) fn add_step(&mut self, name: &StepName) -> Bookmark {
        let offset = self.len() as u32;
        self.latest = Bookmark { number: Number(self.steps), offset };
        self.steps = self.steps.wrapping_add(1);
        if self.tail.has_no_room() {
            self.tail = Tape::with_room(FIRST_ROOM);
        }
        name.spell(&mut self.tail);
        self.latest
    }

    #[inline]
    pub(crate) fn add_result(&mut self, step: Number, result: &StepResult) {
        write_result(&mut self.tail, step, result);
    }

    pub(crate) fn add_take(&mut self, step: Number) {
        write_take(&mut self.tail, step);
    }

    /// In bytes.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.shared.len() + self.tail.len()
    }

    #[inline]
    pub(crate) fn steps(&self) -> usize {
        self.steps as usize
    }

    pub(crate) fn latest(&self) -> Option<Bookmark> {
        (self.steps > 0).then_some(self.latest)
    }

    pub(crate) fn label(&self, step: Bookmark) -> &str {
        let offset = step.offset as usize;
        let in_tail = offset.checked_sub(self.shared.len());
        in_tail
            .map_or_else(|| self.shared.label_at(offset), |offset| self.tail.text_at(offset))
            .unwrap_or_default()
    }

    /// This copies nothing, however long the journal is.
    pub(crate) fn share(&mut self) -> Transcript {
        if !self.tail.is_empty() {
            self.shared.extend(mem::take(&mut self.tail));
        }
        self.shared.clone()
    }

    /// Keeps its memory, for the next lap.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.tail.clear();
        (self.shared, self.steps) = (Transcript::default(), 0);
    }
}
