//! What a strand waits for: the scene steps that it makes, and makes again after a load.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use stagecue::{Cue, Identity, Picked, Result, Scene, Stage, Step, Timestamp};
use stagecue_story::{Action, Value};

use super::strands::StrandId;
use crate::catalog::blocks::{Blocks, Done, Inputs};
use crate::document::BlockId;
use crate::document::problem::Problem;
use crate::program::{Invocation, Program, Task};
use crate::story::start::Target;

pub(super) enum Waiting {
    /// It is moving, which it does only within a turn.
    Nothing,
    Branches(BTreeSet<StrandId>),
    Line(Step<Result>),
    Choice(Step<Result<Picked>>),
    Other(Box<Wait>, Poller),
    /// A debugger has stopped it before its node.
    Breakpoint(Step<Result>),
    /// It was loaded before its node, and comes to it in the next turn.
    Arrival,
    /// It was loaded, and enters its node again in the next turn.
    Reentry,
}

type Poller = Box<dyn FnMut() -> Option<Result<Reply>>>;

/// An open step as a save holds it: all that is needed to make it again without the game.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Wait {
    /// A line or a choice. After a load it is made from the graph as it then is.
    Shown,
    /// It has yet to enter its node.
    Before,
    Action {
        cue: Action,
        all: bool,
    },
    Seconds(Duration),
    Until(Timestamp),
    Call(Target),
    Schedule {
        target: Target,
        at: Option<Timestamp>,
        stage: Option<Stage>,
    },
    Block {
        name: String,
        inputs: BTreeMap<String, Value>,
    },
}

/// What a step or a call ended with.
#[repr(u64)]
pub(super) enum Reply {
    Nothing,
    Picked(Picked),
    Value(Option<Value>),
    Json(serde_json::Value),
    Done(Done),
}

impl Waiting {
    pub(super) fn to_saved(&self) -> Option<Wait> {
        match self {
            Self::Other(wait, _) => Some(Wait::clone(wait)),
            Self::Line(_) | Self::Choice(_) | Self::Reentry | Self::Nothing => Some(Wait::Shown),
            Self::Breakpoint(_) | Self::Arrival => Some(Wait::Before),
            Self::Branches(_) => None,
        }
    }

    /// What its step ended with, once it has.
    #[inline]
    pub(super) fn poll(&mut self) -> Option<Result<Reply>> {
        match self {
            Self::Line(step) => Some(step.try_take()?.map(|()| Reply::Nothing)),
            Self::Choice(step) => Some(step.try_take()?.map(Reply::Picked)),
            Self::Other(_, poll) => poll(),
            Self::Breakpoint(step) => Some(step.try_take()?.map(|()| Reply::Nothing)),
            Self::Nothing | Self::Branches(_) | Self::Reentry | Self::Arrival => None,
        }
    }
}

/// The node at which one strand makes a step.
pub(super) struct Site<'a, G> {
    pub cx: &'a Scene<G>,
    pub blocks: &'a Blocks<G>,
    pub program: &'a Program,
    pub node: BlockId,
    pub strand: StrandId,
}

impl<G: 'static> Site<'_, G> {
    #[inline]
    pub(super) fn ask<C: Cue>(&self, cue: C) -> Step<Result<C::Reply>> {
        self.cx.ask(cue).id(self.identity())
    }

    pub(super) fn issue(&self, wait: Wait) -> Result<Waiting, Problem> {
        let cx = self.cx;
        let nothing = |()| Ok(Reply::Nothing);
        let poller = match &wait {
            Wait::Shown => return Ok(Waiting::Reentry),
            Wait::Before => return Ok(Waiting::Arrival),
            Wait::Action { cue, all: false } => {
                self.poller(cx.ask(cue.clone()), |it| it.map(Reply::Value))
            }
            Wait::Action { cue, all: true } => self.poller(cx.ask_all(cue.clone()), |replies| {
                Ok(Reply::Value(replies?.into_iter().flatten().next()))
            }),
            Wait::Seconds(duration) => self.poller(cx.wait(*duration), nothing),
            Wait::Until(time) => self.poller(cx.sleep_until(*time), nothing),
            Wait::Call(target) => self.poller(cx.call(target.play()), |it| it.map(Reply::Json)),
            Wait::Schedule { target, at, stage } => {
                let play = stage.iter().fold(target.play().queued(), |play, stage| play.on(stage));
                let play = at.iter().fold(play, |play, &time| play.at(time));
                self.poller(cx.play(play), |it| it.map(|_| Reply::Nothing))
            }
            Wait::Block { inputs, .. } => {
                let (Task::Custom(custom), _) = self.program.node(self.node) else {
                    return Ok(Waiting::Reentry);
                };
                let shape = &self.program.graph.script[self.node].shape;
                let (run, inputs) =
                    (self.blocks.awaiting[custom.index].clone(), Inputs::by_name(shape, inputs)?);
                self.poller(cx.part(move |cx| run(cx, inputs)), |it| it.map(Reply::Done))
            }
        };
        Ok(Waiting::Other(wait.into(), poller))
    }

    /// Goes on with a saved wait. If an edit has made the node something else, it starts afresh.
    pub(super) fn take_up(&self, wait: Wait) -> Result<Waiting, Problem> {
        let fits = match (&wait, self.program.node(self.node).0) {
            (Wait::Block { name, .. }, _) => {
                *name == self.program.graph.script[self.node].shape.name
            }
            (Wait::Call(_), Task::Call(what, _)) => matches!(**what, Invocation::Scene { .. }),
            (Wait::Before, _)
            | (Wait::Action { .. }, Task::Action(_))
            | (Wait::Seconds(_), Task::Wait(_))
            | (Wait::Until(_), Task::WaitUntil(_))
            | (Wait::Schedule { .. }, Task::Schedule(_)) => true,
            _ => false,
        };
        if fits { self.issue(wait) } else { Ok(Waiting::Reentry) }
    }

    /// It holds as long as a save can find the node, and no other open step has it.
    #[inline]
    fn identity(&self) -> Identity {
        let node = self.program.graph.identity_in_story(self.node);
        Identity::content(&node.with_word(self.strand.0 as u64).bits())
    }

    fn poller<T: 'static>(
        &self,
        step: Step<T>,
        reply: impl Fn(T) -> Result<Reply> + 'static,
    ) -> Poller {
        let mut step = step.id(self.identity());
        Box::new(move || step.try_take().map(&reply))
    }
}
