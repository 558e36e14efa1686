//! What a strand waits for: the scene steps that it makes, and makes again after a load.

use std::collections::{BTreeMap, BTreeSet};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use stagecue::{Cue, Identity, Picked, Result, Scene, Stage, Step, Timestamp};
use stagecue_story::{Action, Value};

use super::shown::Wording;
use super::strands::StrandId;
use crate::catalog::blocks::{Blocks, Done, Inputs};
use crate::document::BlockId;
use crate::document::graph::Graph;
use crate::document::identity::Fingerprint;
use crate::document::problem::{Cause, Problem};
use crate::program::{Choice, Invocation, Program, Say, Task};
use crate::story::start::Target;

pub(super) enum Waiting {
    /// It is moving, which it does only within a turn.
    Nothing,
    Branches(BTreeSet<StrandId>),
    /// Each with the values that it was worded with.
    Line(Step<Result>, Vec<Value>),
    Choice(Step<Result<Picked>>, Vec<Value>),
    Other(Box<Wait>, Poller),
    /// A debugger has stopped it before its node.
    Breakpoint(Step<Result>),
    /// It was loaded before its node, and comes to it in the next turn.
    Arrival,
    /// It was loaded, and enters its node again in the next turn.
    Reentry,
}

type Poller = Box<dyn FnMut(Option<&Waker>) -> Option<Result<Reply>>>;

/// An open step as a save holds it: all that is needed to make it again without the game.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Wait {
    /// A line or a choice that is to be worked out again, as all are in a save of format 1.
    Shown,
    /// A line or a choice that is worded again from its values, unless its source has changed.
    Asked {
        source: Fingerprint,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        values: Vec<Value>,
    },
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
pub(super) enum Reply {
    Nothing,
    Picked(Picked),
    Value(Option<Value>),
    Json(serde_json::Value),
    Done(Done),
}

impl Waiting {
    pub(super) fn to_saved(&self, graph: &Graph, node: BlockId) -> Option<Wait> {
        match self {
            Self::Other(wait, _) => Some(Wait::clone(wait)),
            Self::Line(_, values) | Self::Choice(_, values) => {
                Some(Wait::Asked { source: graph.source_of(node), values: values.clone() })
            }
            Self::Reentry | Self::Nothing => Some(Wait::Shown),
            Self::Breakpoint(_) | Self::Arrival => Some(Wait::Before),
            Self::Branches(_) => None,
        }
    }

    /// What its step ended with, once it has. Until then, the step keeps `waker`.
    #[inline]
    pub(super) fn poll(&mut self, waker: Option<&Waker>) -> Option<Result<Reply>> {
        match self {
            Self::Line(step, _) => Some(take(step, waker)?.map(|()| Reply::Nothing)),
            Self::Choice(step, _) => Some(take(step, waker)?.map(Reply::Picked)),
            Self::Other(_, poll) => poll(waker),
            Self::Breakpoint(step) => Some(take(step, waker)?.map(|()| Reply::Nothing)),
            Self::Nothing | Self::Branches(_) | Self::Reentry | Self::Arrival => None,
        }
    }
}

#[inline]
fn take<T>(step: &mut Step<T>, waker: Option<&Waker>) -> Option<T> {
    let Some(waker) = waker else { return step.try_take() };
    match Pin::new(step).poll(&mut Context::from_waker(waker)) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    }
}

/// The node at which one strand makes a step.
pub(super) struct Site<'a, G> {
    pub cx: &'a Scene<G>,
    pub blocks: &'a Blocks<G>,
    pub program: &'a Program,
    pub node: BlockId,
    pub strand: StrandId,
    pub saved_step: Option<Fingerprint>,
}

impl<G: 'static> Site<'_, G> {
    #[inline]
    pub(super) fn ask<C: Cue>(&self, cue: C) -> Step<Result<C::Reply>> {
        self.cx.ask(cue).id(self.identity())
    }

    #[inline]
    pub(super) fn say(&self, say: &Say, values: Vec<Value>) -> Result<Waiting, Problem> {
        let line = Wording::new(self.program, self.node, &values).line(say)?;
        Ok(Waiting::Line(self.ask(line), values))
    }

    #[inline(never)]
    pub(super) fn choose(&self, choice: &Choice, values: Vec<Value>) -> Result<Waiting, Problem> {
        let choice = Wording::new(self.program, self.node, &values).choice(choice)?;
        Ok(Waiting::Choice(self.ask(choice), values))
    }

    pub(super) fn issue(&self, wait: Wait) -> Result<Waiting, Problem> {
        let cx = self.cx;
        let nothing = |()| Ok(Reply::Nothing);
        let poller = match &wait {
            Wait::Asked { source, values }
                if *source == self.program.graph.source_of(self.node) =>
            {
                return match self.program.node(self.node).0 {
                    Task::Say(say) => self.say(say, values.clone()),
                    Task::Choice(choice) => self.choose(choice, values.clone()),
                    _ => Err(Cause::Damaged.into()),
                };
            }
            Wait::Shown | Wait::Asked { .. } => return Ok(Waiting::Reentry),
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
            (Wait::Before | Wait::Asked { .. }, _)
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
        let node = self.saved_step.unwrap_or_else(|| self.program.graph.step_name(self.node));
        Identity::content(&node.with_word(self.strand.0 as u64).bits())
    }

    fn poller<T: 'static>(
        &self,
        step: Step<T>,
        reply: impl Fn(T) -> Result<Reply> + 'static,
    ) -> Poller {
        let mut step = step.id(self.identity());
        Box::new(move |waker| take(&mut step, waker).map(&reply))
    }
}
