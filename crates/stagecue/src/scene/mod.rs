//! The handle through which a scene does everything, with its methods grouped by file.

mod claims;
mod cues;
pub(crate) mod frames;
pub(crate) mod laps;
pub(crate) mod order;
mod runs;
pub(crate) mod snapshot;
pub(crate) mod step;
mod time;
mod world;

use std::fmt;
use std::panic::Location;
use std::rc::Rc;
use std::sync::Arc;

use self::order::{Issue, Order, Outbox, Work};
use self::step::{Finish, Port, Step};
use crate::cue::ticket::Origin;
use crate::identity::StepName;
use crate::ids::{RunId, Stage};

/// A scene's only contact with the outside, by convention named `cx`. `G` is the game's type.
///
/// Everything that goes through it is journalled, which is what lets a running scene be saved.
/// Pass `&cx` to other async fns; a clone is cheap.
///
/// A closure given to it runs inside the tick, and never in the replay of a load. That is why it
/// cannot borrow the scene's variables: move what it needs into it.
pub struct Scene<G = ()> {
    pub(crate) outbox: Rc<Outbox<G>>,
    pub(crate) run: RunId,
    pub(crate) origin: Arc<Origin>,
    pub(crate) version: u32,
}

impl<G: 'static> Scene<G> {
    /// The [version](crate::Director::register_versioned) that the scene had when this run began.
    ///
    /// Put a patch's new steps under `if cx.version() >= 2`, and older saves still load.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The id of this run.
    pub fn run_id(&self) -> RunId {
        self.run
    }

    /// The stage that this run is on.
    pub fn stage(&self) -> &Stage {
        &self.origin.stage
    }

    #[track_caller]
    fn step<T: 'static>(&self, name: StepName, work: Work<G>, finish: Finish<T>) -> Step<T> {
        let (step, port) = Step::new(finish, self.outbox.driven.get(), self.outbox.clone());
        self.issue(name, work, Some(port));
        step
    }

    #[track_caller]
    fn issue(&self, name: StepName, work: Work<G>, port: Option<Rc<dyn Port>>) {
        let site = Location::caller();
        self.outbox.push(Order::Issue(Issue { run: self.run, name, site, port, work }));
    }
}

impl<G> Clone for Scene<G> {
    fn clone(&self) -> Self {
        Self { outbox: self.outbox.clone(), origin: self.origin.clone(), ..*self }
    }
}

impl<G> fmt::Debug for Scene<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut scene = f.debug_struct("Scene");
        scene.field("run", &self.run).field("stage", &self.origin.stage).finish_non_exhaustive()
    }
}
