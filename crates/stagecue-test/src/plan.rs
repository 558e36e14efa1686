//! How to set a director up for a test.

use std::rc::Rc;
use std::time::Duration;

use stagecue::{Director, Result, Run, Save, States, Timestamp};

use crate::script::Role;

type Setup<G> = Rc<dyn Fn(&mut Director<G>) -> Result<Run>>;
type System<G> = Rc<dyn Fn(&mut G, Duration)>;
type Invariant<G> = Rc<dyn Fn(&G, &States) -> bool>;

/// All that it takes to set a director up, as often as needed.
pub(crate) struct Plan<G> {
    /// Registers the scenes and plays the one under test.
    pub(crate) setup: Setup<G>,
    /// Where the scene goes on from, in place of its start.
    pub(crate) save: Option<Save>,
    pub(crate) roles: Vec<Rc<Role<G>>>,
    pub(crate) systems: Vec<System<G>>,
    pub(crate) invariants: Vec<(String, Invariant<G>)>,
    pub(crate) chart: Option<Rc<dyn Chart>>,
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
            systems: self.systems.clone(),
            invariants: self.invariants.clone(),
            chart: self.chart.clone(),
            ..*self
        }
    }
}

/// What an interpreter knows of its story, which a Rust scene cannot tell.
pub(crate) trait Chart {
    /// Until [`end_search`](Self::end_search), notes the nodes that are reached, and keeps no
    /// counts that nothing reads.
    fn begin_search(&self, ignore_unread_variables: bool);
    /// Gives the nodes that were never reached.
    fn end_search(&self) -> Vec<Node>;
    /// The node that moved last.
    fn position(&self) -> Option<usize>;
    fn node(&self, position: usize) -> Option<Node>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub(crate) id: Option<String>,
    /// What it is, and where in its file.
    pub(crate) description: String,
}
