//! A story as guarded moves over variables, which a proof can search in sets of states.
//!
//! A format that implements [`AnyStory::model`](crate::AnyStory::model) writes one with a [`Draft`].
//! The model must do just what the interpreter does. Where it cannot, it says so with
//! [`Exit::Blocked`], and a search that comes there plays the story state by state instead.

mod draft;
mod terms;

use std::collections::{HashMap, HashSet};
use std::fmt;

pub use self::draft::Draft;
pub use self::terms::{Datum, Function, FunctionId, LONGEST_STRING, Nature, Term, TermId, Terms};
use crate::{Location, PlaceId, Value};

/// All that decides where a story goes, without its words.
#[derive(Debug)]
pub struct Model {
    /// Where each of the [ways in](Premises::ways_in) begins. A start may also follow an ending.
    pub starts: Vec<BlockId>,
    /// A [`BlockId`] is a position here.
    pub blocks: Vec<Block>,
    /// A [`VarId`] is a position here.
    pub variables: Vec<Var>,
    /// The expressions of all blocks.
    pub terms: Terms,
    /// An [`ObstacleId`] is a position here.
    pub obstacles: Vec<Obstacle>,
    /// How much a run may [spend](Effect::Spend) between two waits before it fails.
    pub step_limit: u64,
}

/// What the game is taken to do.
#[derive(Clone, Debug, Default)]
pub struct Premises {
    /// Where it may start the story.
    pub ways_in: Vec<WayIn>,
    /// What it may answer each action with. An action that is not here gets no value.
    pub replies: HashMap<String, Vec<Option<Value>>>,
    /// The actions to which it may also give answers that are not listed.
    pub open_ended: HashSet<String>,
}

/// One way to start a story.
#[derive(Clone, Debug)]
pub enum WayIn {
    /// As [`start`](crate::AnyStory::start) does.
    Start(Option<String>),
    /// As [`start_at`](crate::AnyStory::start_at) does.
    At(PlaceId),
}

/// What kept a story from being searched in sets of states.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Obstacle {
    /// What it is, such as `branches that run side by side`.
    pub construct: String,
    /// Where it is written, if it is at one place.
    pub location: Option<Location>,
}

/// A position in [`Model::blocks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub usize);

/// A position in [`Model::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VarId(pub usize);

/// A position in [`Model::obstacles`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObstacleId(pub usize);

/// Anything that a story remembers: a variable, a count of visits, a `once` mark.
#[derive(Clone, Debug)]
pub struct Var {
    /// How a message speaks of it, such as ``the variable `gold` ``.
    pub label: String,
    /// Its value in a new game. If that is a bool, so is every other.
    pub first: Value,
}

/// Some effects in turn, and then a way on.
#[derive(Clone, Debug)]
pub struct Block {
    /// What happens first.
    pub effects: Vec<Effect>,
    /// What happens then.
    pub exit: Exit,
}

/// One thing that a run does.
#[derive(Clone, Copy, Debug)]
pub enum Effect {
    /// It [tells its probe](crate::Probe::touch) of this place.
    Touch(PlaceId),
    /// It [comes by](crate::Probe::come_by) this place.
    ComeBy(PlaceId),
    /// It uses at most this much of the [limit on steps](Model::step_limit).
    Spend(u64),
    /// It changes a variable, or fails if the term does.
    Set(VarId, TermId),
    /// It fails if this holds.
    FailIf(TermId),
    /// It waits here for something that can go only one way, such as a line.
    Wait(PlaceId),
}

/// How a block ends. A condition here must not fail, so [check](Draft::check) it first.
#[derive(Clone, Debug)]
pub enum Exit {
    /// It goes on there.
    Go(BlockId),
    /// It goes to the first block if the term holds, and otherwise to the second.
    If(TermId, BlockId, BlockId),
    /// It waits for an answer, which takes one of the branches that hold. At least one does.
    Ask {
        /// Where it waits.
        place: PlaceId,
        /// In the order of the options or replies.
        branches: Vec<Branch>,
        /// Where it goes if its time runs out.
        timeout: Option<BlockId>,
    },
    /// The dice take one of the branches that hold. At least one does, and one alone is no draw.
    Draw(Vec<Branch>),
    /// The run ends, perhaps with a value.
    End(Option<TermId>),
    /// The run fails.
    Fail,
    /// The model cannot say what happens.
    Blocked(ObstacleId),
}

/// One way on from a choice or a draw.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// Whether it can be taken.
    pub when: TermId,
    /// Where it leads.
    pub to: BlockId,
}

impl Obstacle {
    /// An obstacle, worded to follow "because of".
    pub fn new(construct: impl Into<String>, location: impl Into<Option<Location>>) -> Self {
        Self { construct: construct.into(), location: location.into() }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.construct)?;
        self.location.iter().try_for_each(|location| write!(f, ", at {location}"))
    }
}
