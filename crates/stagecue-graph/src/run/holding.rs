//! The limit on what a story's variables and runs hold.
//!
//! A run counts what it holds whenever it has taken on as much again as it last found, which costs
//! a constant for each byte. A string counts in full wherever it is held, as it does in a save.

use std::cell::Cell;
use std::rc::Rc;

use stagecue_story::Value;

use super::machine::Machine;
use super::strands::{Frame, Strand};
use super::variables::Variables;
use crate::document::problem::Problem;

/// A run that holds less than this is not counted again until it has taken on this much.
const LEAST_BYTES: usize = 4 << 10;

#[inline]
pub(super) fn weigh<'a>(values: impl IntoIterator<Item = &'a Value>) -> usize {
    values.into_iter().map(|it| size_of::<Value>() + it.as_str().map_or(0, str::len)).sum()
}

/// One run's part of what all hold. It is given back when the run ends.
#[derive(Default)]
pub(super) struct Share {
    of_all: Rc<Cell<usize>>,
    bytes: usize,
}

impl Share {
    pub(super) fn of(variables: &Variables, bytes: usize) -> Self {
        let of_all = variables.held_by_runs.clone();
        of_all.set(of_all.get() + bytes);
        Self { of_all, bytes }
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.of_all.set(self.of_all.get() - self.bytes);
    }
}

impl Frame {
    pub(super) fn weight(&self) -> usize {
        let copies = self.own_copies();
        size_of::<Self>()
            + size_of_val(&self.pending[..])
            + size_of_val(&self.temporaries[..])
            + weigh(self.temporaries.iter().flatten().chain(copies.iter().map(|(_, value)| value)))
    }
}

impl Strand {
    fn weight(&self) -> usize {
        let frames = self.callers.iter().chain([&self.frame]);
        size_of::<Self>() + self.frame.sent_bytes + frames.map(Frame::weight).sum::<usize>()
    }
}

impl<G> Machine<G> {
    #[inline]
    pub(super) fn is_due_a_count(&self) -> bool {
        self.space.taken_on > self.share.bytes.max(LEAST_BYTES)
    }

    #[inline(never)]
    pub(super) fn count_holdings(&mut self, variables: &Variables) -> Result<(), Problem> {
        let strands = self.strands.ids().filter_map(|id| self.strands.get(id));
        let own = self.run_values.borrow();
        let bytes = size_of_val(&own[..])
            + weigh(own.iter().flatten())
            + strands.map(Strand::weight).sum::<usize>();
        (self.share, self.space.taken_on) = (Share::of(variables, bytes), 0);
        variables.make_room(0)
    }
}
