//! The engine: its parts, and what only the loop between them needs.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use super::check::twins::Twins;
use super::load::pending::Revival;
use super::order::Outbox;
use super::parts::bundle::Parts;
use super::parts::clocks::Clocks;
use super::parts::post::Post;
use super::parts::queue::Queue;
use super::parts::roll::Roll;
use super::parts::signals::Signals;
use super::registry::Registry;
use super::task::Poller;
use super::tracer::Tracer;
use super::tree::Tree;
use super::wait::contract::Game;
use crate::base::arena::RunKey;
use crate::base::error::Error;
use crate::base::ids::RunId;
use crate::base::limits::Limits;
use crate::codec::Encoded;
use crate::cue::ticket::Fate;
use crate::run::cell::Outcome;
use crate::save::format::SavedDirector;
use crate::state::dice::{Rig, Seed};
use crate::state::slots::States;

pub(crate) type FrameHook = Box<dyn FnMut(Game<'_>, Duration)>;
pub(crate) type SkipHook = Box<dyn FnMut(Game<'_>)>;

pub(crate) struct Engine {
    pub(crate) parts: Parts,
    pub(super) tree: Tree,
    pub(super) queue: Queue,
    pub(super) outbox: Rc<Outbox>,
    pub(super) poller: Poller,
    pub(super) dice: Seed,
    pub(super) budget: Budget,
    /// The runs whose cleanup is under way.
    pub(super) ending: VecDeque<(RunKey, Outcome<Encoded>)>,
    /// The latest, so that a game which reads no outcomes can still find out. They are not saved.
    pub(super) failures: VecDeque<(RunId, Error)>,
    /// From a load until its first tick.
    pub(super) revival: Option<Box<Revival>>,
    pub(super) twins: Twins,

    // What the host has set up. A load carries it over.
    pub(crate) registry: Registry,
    pub(crate) tracer: Tracer,
    pub(crate) virtual_frame: Option<FrameHook>,
    pub(crate) skip_step: Option<SkipHook>,
}

/// What one tick may do, beside each run's own steps.
#[derive(Default)]
pub(super) struct Budget {
    pub(super) tick: u64,
    /// Counts ticks and virtual frames.
    pub(super) frame: u32,
    /// Scenes that only play each other never spend their own budgets.
    pub(super) starts_left: usize,
    /// Runs that each queue many more would otherwise multiply their budgets.
    pub(super) plays_left: usize,
}

impl Engine {
    /// With the clocks and counters of `saved`, and none of its runs.
    pub(crate) fn new(saved: &SavedDirector, states: States, limits: Limits, rig: Rig) -> Self {
        let parts = Parts {
            clocks: Clocks::new(saved.time, saved.calendar),
            foreign: Default::default(),
            post: Post::new(saved.time),
            roll: Roll::new(saved.runs_made),
            signals: Signals::new(saved.signals.clone()),
            stages: Default::default(),
            states,
            limits,
            rig,
        };
        Self {
            outbox: Outbox::new(parts.post.inbox().clone()),
            parts,
            tree: Tree::new(saved.serials_made),
            queue: Queue::default(),
            poller: Poller::new(),
            dice: saved.dice,
            budget: Budget::default(),
            ending: VecDeque::new(),
            failures: VecDeque::new(),
            revival: None,
            twins: Twins::default(),
            registry: Registry::default(),
            tracer: Tracer::default(),
            virtual_frame: None,
            skip_step: None,
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.outbox.close();
        self.parts.post.inbox().close(Fate::DirectorDropped);
        self.tree.clear_steps();
        self.parts.roll.iter().for_each(|run| run.end(Outcome::Cancelled));
    }
}
