//! The journal of an async fn that is running.

use std::mem;

use super::identity::StepName;
use super::transcript::{Number, StepResult, Transcript, write_result, write_take};
use crate::codec::Tape;

/// Enough for a short scene's first label, so that it does not begin by growing twice.
const FIRST_ROOM: usize = 32;

#[derive(Default)]
pub(crate) struct Journal {
    /// As of the latest save.
    shared: Transcript,
    tail: Tape,
    /// Where the label of the latest step begins.
    latest: u32,
    steps: u32,
}

impl Journal {
    #[inline]
    pub(crate) fn add_step(&mut self, name: &StepName) -> Number {
        let number = Number(self.steps);
        (self.latest, self.steps) = (self.len() as u32, self.steps.wrapping_add(1));
        if self.tail.has_no_room() {
            self.tail = Tape::with_room(FIRST_ROOM);
        }
        name.spell(&mut self.tail);
        number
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

    /// With its label.
    pub(crate) fn latest(&self) -> Option<(Number, &str)> {
        let label = match (self.latest as usize).checked_sub(self.shared.len()) {
            Some(offset) => self.tail.text_at(offset),
            None => self.shared.label_at(self.latest as usize),
        };
        Some((Number(self.steps.checked_sub(1)?), label.unwrap_or_default()))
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
