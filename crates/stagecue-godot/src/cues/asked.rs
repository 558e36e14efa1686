//! The requests that the director's node takes.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use stagecue::{Choice, Error, Line, Request, RunId, Stage, cue};
use stagecue_graph::Done;
use stagecue_story::{Action, Value};

/// A graph's way into a block that was registered from a Callable.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct BlockCall {
    pub name: String,
    pub args: Vec<Value>,
}

// Saves hold this name.
cue!(BlockCall = "stagecue.godot.block" => Done);

#[derive(Debug)]
pub(crate) enum Asked {
    Line(Request<Line>),
    Choice(Request<Choice>),
    Action(Request<Action>),
    /// An action with `all`.
    Everyone(Request<Action>),
    Block(Request<BlockCall>),
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Reply {
    #[default]
    Nothing,
    Pick(String),
    Value(Value),
    Done(Done),
}

/// What a request says of itself at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Status {
    pub is_withdrawn: bool,
    pub is_skipping: bool,
    pub is_paused: bool,
    pub is_restored: bool,
    pub elapsed: Duration,
    pub time_left: Option<Duration>,
}

macro_rules! with_request {
    ($asked:expr, $request:ident => $body:expr) => {
        match $asked {
            Asked::Line($request) => $body,
            Asked::Choice($request) => $body,
            Asked::Action($request) | Asked::Everyone($request) => $body,
            Asked::Block($request) => $body,
        }
    };
}

impl Asked {
    pub(crate) fn status(&self) -> Status {
        with_request!(self, it => Status {
            is_withdrawn: it.is_withdrawn(),
            is_skipping: it.is_skipping(),
            is_paused: it.is_paused(),
            is_restored: it.is_restored(),
            elapsed: it.elapsed(),
            time_left: it.time_left(),
        })
    }

    pub(crate) fn stage(&self) -> &Stage {
        with_request!(self, it => it.stage())
    }

    /// Whether `other` is this one, sent again after a reload.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && self.run() == other.run()
            && self.content() == other.content()
    }

    pub(crate) fn run(&self) -> Option<RunId> {
        with_request!(self, it => it.run())
    }

    /// The name and the arguments of an action or a block.
    pub(crate) fn call(&self) -> Option<(&str, &[Value])> {
        match self {
            Self::Line(_) | Self::Choice(_) => None,
            Self::Action(it) | Self::Everyone(it) => Some((it.name(), it.args())),
            Self::Block(it) => Some((&it.name, &it.args)),
        }
    }

    fn content(&self) -> Option<String> {
        with_request!(self, it => serde_json::to_string(it.cue()).ok())
    }

    /// What messages call it.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Line(line) => format!("the line {}", stagecue_story::wording::quoted(&line.text)),
            Self::Choice(_) => "the choice".to_owned(),
            Self::Action(action) | Self::Everyone(action) => {
                format!("the action `{}`", action.name())
            }
            Self::Block(block) => format!("the block `{}`", block.name),
        }
    }

    pub(crate) fn respond(self, reply: Reply) {
        match (self, reply) {
            (Self::Line(line), _) => line.respond(()),
            (Self::Choice(choice), Reply::Pick(key)) => drop(choice.pick(&key)),
            (choice @ Self::Choice(_), _) => choice.fail("no option was picked"),
            (Self::Action(action) | Self::Everyone(action), reply) => {
                action.respond(if let Reply::Value(value) = reply { Some(value) } else { None });
            }
            (Self::Block(block), Reply::Done(done)) => block.respond(done),
            (Self::Block(block), _) => block.respond(Done::next()),
        }
    }

    pub(crate) fn fail(self, why: impl std::fmt::Display) {
        let error = Error::failed(format_args!("{}: {why}", self.describe()));
        with_request!(self, it => it.fail(error));
    }
}
