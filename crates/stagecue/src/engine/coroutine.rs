//! An async fn that is running, with its journal.

use std::rc::Rc;

use super::order::{Context, Laps, StrandFuture};
use super::place::{Site, numbered_place};
use super::task::Task;
use crate::base::error::Place;
use crate::codec::Encoded;
use crate::journal::identity::{StepName, readable};
use crate::journal::log::Journal;
use crate::journal::transcript::Number;

/// What a save does not hold of a step, and the check of its replay compares.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Footprint {
    pub(crate) site: Site,
    pub(crate) content: u64,
}

/// By number. A step that was made while the check was off has none.
#[derive(Default)]
struct Trail(Vec<Option<Footprint>>);

pub(crate) struct Coroutine {
    pub(crate) task: Task,
    pub(crate) journal: Journal,
    pub(crate) laps: Option<Box<Laps>>,
    /// A lap may wait for its turn before it does.
    pub(crate) has_begun: bool,
    latest_site: Option<Site>,
    trail: Option<Box<Trail>>,
}

impl Coroutine {
    pub(crate) fn new(future: StrandFuture) -> Self {
        let (journal, laps, has_begun, latest_site, trail) = Default::default();
        Self { task: Task::new(future), journal, laps, has_begun, latest_site, trail }
    }

    pub(crate) fn of_laps(laps: Box<Laps>, context: &Rc<Context>) -> Self {
        let first = (laps.lap)(context.clone(), laps.state.clone());
        Self { laps: Some(laps), ..Self::new(first) }
    }

    /// Gives the task of the lap that has ended.
    pub(crate) fn next_lap(&mut self, state: Encoded, context: &Rc<Context>) -> Option<Task> {
        let laps = self.laps.as_mut()?;
        let next = Task::new((laps.lap)(context.clone(), state.clone()));
        (laps.state, self.has_begun, self.trail) = (state, false, None);
        self.journal.clear();
        Some(std::mem::replace(&mut self.task, next))
    }

    #[inline]
    pub(crate) fn add_step(&mut self, name: &StepName, site: Site) -> Number {
        self.latest_site = Some(site);
        self.journal.add_step(name)
    }

    /// For the step that was added last.
    pub(crate) fn leave_footprint(&mut self, footprint: Footprint) {
        let Trail(trail) = &mut **self.trail.get_or_insert_default();
        trail.resize(self.journal.steps().saturating_sub(1), None);
        trail.push(Some(footprint));
    }

    pub(crate) fn footprint(&self, step: usize) -> Option<Footprint> {
        *self.trail.as_ref()?.0.get(step)?
    }

    /// For an error that no step caused: the latest step is the nearest known place.
    pub(crate) fn latest_place(&self, scene: &str) -> Place {
        let Some((step, label)) = self.journal.latest() else { return Place::in_scene(scene) };
        numbered_place(scene, step, &format!("after {}", readable(label)), self.latest_site)
    }
}
