//! The per-frame work of every run, in the order in which it began.

use std::collections::BTreeMap;
use std::mem;
use std::time::Duration;

use crate::arena::StepKey;
use crate::error::contain;
use crate::scene::frames::FrameWork;
use crate::scene::order::StepResult;

pub(super) struct Frame<G> {
    pub(super) step: StepKey,
    pub(super) work: Box<dyn FrameWork<G>>,
}

impl<G> Frame<G> {
    /// Gives the step's result if this frame was its last.
    #[inline]
    pub(super) fn run(&mut self, dt: Duration, game: &mut G) -> Option<(StepKey, StepResult)> {
        match contain(|| Ok(self.work.frame(game, dt))) {
            Ok(false) => None,
            ended => Some((self.step, ended.and_then(|_| contain(|| self.work.state())))),
        }
    }
}

/// A map by serial that is a flat list, as every frame walks all of it.
pub(super) struct Frames<G> {
    /// Sorted. What has been removed leaves a gap for a while.
    list: Vec<(u64, Option<Frame<G>>)>,
    /// What belongs in the middle of the list, after a load or a pause, until the next walk.
    late: BTreeMap<u64, Frame<G>>,
    gaps: usize,
}

impl<G> Frames<G> {
    pub(super) fn new() -> Self {
        Self { list: Vec::new(), late: BTreeMap::new(), gaps: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.list.len() == self.gaps && self.late.is_empty()
    }

    pub(super) fn insert(&mut self, serial: u64, frame: Frame<G>) {
        if self.list.last().is_none_or(|(last, _)| *last < serial) {
            self.list.push((serial, Some(frame)));
        } else {
            self.late.insert(serial, frame);
        }
    }

    fn position(&self, serial: u64) -> Option<usize> {
        let at = self.list.binary_search_by_key(&serial, |(serial, _)| *serial).ok();
        at.filter(|at| self.list[*at].1.is_some())
    }

    pub(super) fn get(&self, serial: u64) -> Option<&Frame<G>> {
        self.position(serial).map_or_else(|| self.late.get(&serial), |at| self.list[at].1.as_ref())
    }

    pub(super) fn get_mut(&mut self, serial: u64) -> Option<&mut Frame<G>> {
        match self.position(serial) {
            Some(at) => self.list[at].1.as_mut(),
            None => self.late.get_mut(&serial),
        }
    }

    pub(super) fn remove(&mut self, serial: u64) -> Option<Frame<G>> {
        let Some(at) = self.position(serial) else { return self.late.remove(&serial) };
        let removed = self.list[at].1.take();
        self.gaps += 1;
        if self.gaps * 4 > self.list.len() {
            self.close_gaps();
        }
        removed
    }

    fn close_gaps(&mut self) {
        self.list.retain(|(_, frame)| frame.is_some());
        self.gaps = 0;
    }

    /// Runs one frame of all the work, and gives the results of what has ended.
    pub(super) fn run(&mut self, dt: Duration, game: &mut G) -> Vec<(StepKey, StepResult)> {
        if !self.late.is_empty() {
            self.close_gaps();
            let late = mem::take(&mut self.late).into_iter();
            self.list.extend(late.map(|(serial, frame)| (serial, Some(frame))));
            self.list.sort_by_key(|(serial, _)| *serial);
        }
        self.list.iter_mut().filter_map(|(_, frame)| frame.as_mut()?.run(dt, game)).collect()
    }
}
