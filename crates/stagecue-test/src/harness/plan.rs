//! How to set a director up for a test.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::rc::{Rc, Weak};
use std::time::Duration;

use stagecue::{Director, Result, Run, Save, States, Timestamp};
use stagecue_story::model::Premises;
use stagecue_story::{AnyStory, Outline, Variable};

use crate::harness::script::Role;
use crate::harness::transcript::Entry;
use crate::world::signals::Sample;

/// What a scene is registered as if the test gives it no name.
pub(crate) const UNNAMED: &str = "scene";

type Start<G> = dyn Fn(&mut Director<G>) -> Result<Run>;
type Setup<G> = Rc<Start<G>>;
pub(crate) type WayIn<G> = Box<Start<G>>;
type Rebuild<G> = Rc<dyn Fn(&mut G)>;
type System<G> = Rc<dyn Fn(&mut G, Duration)>;
type Tick<G> = Rc<dyn Fn(&mut Director<G>, &mut G, Option<Duration>)>;
type OnCue = Rc<dyn Fn(usize, &Entry, &dyn Fn() -> Vec<Variable>)>;
type Invariant<G> = Rc<dyn Fn(&G, &States) -> bool>;

/// All that it takes to set a director up, as often as needed.
pub(crate) struct Plan<G> {
    /// Registers the scenes and plays the one under test.
    pub(crate) setup: Setup<G>,
    /// Where the scene goes on from, in place of its start.
    pub(crate) save: Option<Save>,
    pub(crate) roles: Vec<Rc<Role<G>>>,
    pub(crate) signals: Vec<Rc<Sample<G>>>,
    /// Puts a new game that is like the old one in its place, for a reload.
    pub(crate) rebuild: Option<Rebuild<G>>,
    /// Ticks the director by a frame, or with none settles it.
    pub(crate) tick: Tick<G>,
    pub(crate) systems: Vec<System<G>>,
    pub(crate) invariants: Vec<(String, Invariant<G>)>,
    pub(crate) on_cue: Option<OnCue>,
    pub(crate) story: Option<Rc<Outlined<G>>>,
    /// The actions whose script lists only some of the results that the story can tell apart.
    pub(crate) sampled_actions: Rc<HashSet<String>>,
    pub(crate) calendar: Option<Timestamp>,
    pub(crate) seed: u64,
    pub(crate) tick_limit: u64,
    pub(crate) routes: u64,
    pub(crate) first_awaits: Option<usize>,
}

impl<G> Clone for Plan<G> {
    fn clone(&self) -> Self {
        Self {
            setup: self.setup.clone(),
            save: self.save.clone(),
            roles: self.roles.clone(),
            signals: self.signals.clone(),
            rebuild: self.rebuild.clone(),
            tick: self.tick.clone(),
            systems: self.systems.clone(),
            invariants: self.invariants.clone(),
            on_cue: self.on_cue.clone(),
            story: self.story.clone(),
            sampled_actions: self.sampled_actions.clone(),
            ..*self
        }
    }
}

/// The story under test, which knows its places as a Rust scene cannot.
pub(crate) struct Outlined<G> {
    pub(crate) story: Box<dyn AnyStory<G>>,
    pub(crate) outline: Rc<Outline>,
    /// The start that is under test, and then the other places at which the game may start it.
    pub(crate) ways_in: Vec<WayIn<G>>,
    /// Unless it has a start that a model cannot know.
    pub(crate) plain: OnceCell<Plain<G>>,
}

/// A story's plan before the test has added to it, which is what its model stands for.
pub(crate) struct Plain<G> {
    pub(crate) premises: Premises,
    pub(crate) setup: Weak<Start<G>>,
    pub(crate) roles: Vec<Rc<Role<G>>>,
    pub(crate) tick: Tick<G>,
    pub(crate) tick_limit: u64,
}
