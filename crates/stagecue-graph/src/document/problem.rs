//! What can be wrong with a value, a name or a save, apart from where.
//!
//! A reader joins a problem to a span, and a run joins it to its node.

use std::fmt;

use stagecue_story::wording::{grouped, hint, quoted, too_many};
use stagecue_story::{Type, Unfit, Value};

use super::limits;

/// Boxed, so that the result of an expression is no larger than its value.
#[derive(Debug)]
pub(crate) struct Problem(Box<Cause>);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error(transparent)]
    Unfit(#[from] Unfit),
    #[error(transparent)]
    Engine(#[from] stagecue::Error),
    #[error("{subject}: {problem}")]
    About { subject: String, problem: Problem },

    #[error("{} is not {wanted}", quoted(.text))]
    Misspelt { text: String, wanted: &'static str },
    #[error("{what} does not fit {}", if *.ty == Type::Int { "a 64-bit int" } else { "a float" })]
    TooLarge { what: String, ty: Type },
    #[error("the result is not a real number")]
    NotReal,
    #[error("division by zero")]
    DivisionByZero,
    #[error("cannot compare {0} with {1}")]
    Incomparable(Type, Type),
    #[error("cannot clamp between {0} and {1}: low is above high")]
    ReversedBounds(Value, Value),
    #[error("an int has no negative powers; make it a float first")]
    NegativePower,
    #[error("{0} cannot be negative, but one is {1}")]
    Negative(&'static str, Value),
    #[error("cannot wait for {0:?} seconds")]
    CannotWait(f64),
    #[error("{0} is out of range for the game's field")]
    OutOfRange(Value),
    #[error("{0} has no value yet")]
    NoValue(String),
    #[error("cannot change the constant {}", quoted(.0))]
    Constant(String),
    #[error("the scene returned {}, which no variable can hold", quoted(&.0.to_string()))]
    OddResult(serde_json::Value),

    #[error("{owner} has no {what} {}{hint}", quoted(.name))]
    Unknown { owner: String, what: &'static str, name: String, hint: String },
    #[error("several graphs have their own {}; use `Var::of_graph`", quoted(.0))]
    Ambiguous(String),
    #[error("{0} is not playing a graph")]
    NotPlaying(stagecue::RunId),
    #[error("this call has asked no choice to go back to")]
    NothingToRepeat,
    #[error("the block used the {0} output {port}, which its signature lacks", port = quoted(.1))]
    NoSuchPort(&'static str, String),

    #[error("{}", too_many(.0, *.1))]
    TooMany(&'static str, usize),
    #[error("calls nest deeper than the limit of {}", limits::CALL_DEPTH)]
    TooDeep,
    #[error("a string grew past the limit of {} MiB", limits::STRING_BYTES >> 20)]
    LongString,
    #[error("the story's variables and runs hold more than the limit of {} MiB", limits::HELD_BYTES >> 20)]
    HoldsTooMuch,
    #[error("{0} the limit of {steps} steps without waiting; is this a loop that never waits?", steps = grouped(.1))]
    Runaway(&'static str, u64),

    #[error("node {} is no longer in {}", quoted(.node), quoted(.path))]
    NodeGone { node: String, path: String },
    #[error("the node {} in {} has no id, and was changed, copied or removed", quoted(.about), quoted(.path))]
    NodeChanged { about: String, path: String },
    #[error("block {number} of {}, {}, was removed, or was changed as well as numbered anew", quoted(.path), quoted(.about))]
    BlockGone { number: String, about: String, path: String },
    #[error(
        "{what} is gone, and there is no telling whether it is now {candidate}; if it is, give that `\"was\": [{former:?}]`"
    )]
    Uncertain { what: String, candidate: String, former: String },
    #[error("the variable {} is now one, but the save has several values for it; rename all but one", quoted(.0))]
    Merged(String),
    #[error("the blocks of {} were numbered anew, and the visits to block {number} match none of them", quoted(.path))]
    VisitsLost { number: String, path: String },
    #[error("the run is inside {node}, which is no longer a `{kind}`")]
    NoLonger { node: String, kind: &'static str },
    #[error("the variable {} was saved as {was}, but is now {is}", quoted(.name))]
    Retyped { name: String, was: Type, is: Type },
    #[error("the graph's calls and branches do not fit together")]
    Damaged,
}

impl Problem {
    /// `owner` has no `what` of this name, but has the `known` ones.
    pub(crate) fn unknown<'a>(
        owner: impl Into<String>,
        what: &'static str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        let (owner, hint) = (owner.into(), hint(name, known));
        Cause::Unknown { owner, what, name: name.to_owned(), hint }.into()
    }

    /// Says what it was that had the problem.
    #[cold]
    pub(crate) fn about(problem: impl Into<Self>, subject: String) -> Self {
        Cause::About { subject, problem: problem.into() }.into()
    }
}

impl<C: Into<Cause>> From<C> for Problem {
    #[cold]
    fn from(cause: C) -> Self {
        Self(Box::new(cause.into()))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl From<Problem> for stagecue::Error {
    fn from(problem: Problem) -> Self {
        Self::failed(problem)
    }
}
