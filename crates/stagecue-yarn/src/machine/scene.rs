//! One run of a story, as a snapshot scene.

use std::rc::Rc;
use std::task::Poll;

use serde::{Deserialize, Serialize};
use stagecue::{Error, ErrorKind, Identity, Picked, Result, Scene, Snapshot, Step, Turn};
use stagecue_story::Action;
use stagecue_story::wording::quoted;

use super::flow::{Follower, Stop};
use super::{Failure, Flow, Machine};
use crate::game::{GameHost, Variables};
use crate::program::{Op, Pc};
use crate::saved::{Awaited, Found, SavedPosition};
use crate::story::{Compiled, Shared};
use crate::text::{self, option_keys};

/// What saves know the step of any line by. Unlike a string, it takes no allocation.
const LINE: u8 = 0;

/// What the scene of a story takes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Entry {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
}

impl Entry {
    pub(crate) const DEFAULT: &str = "Start";
}

pub(crate) struct Telling<G> {
    shared: Rc<Shared<G>>,
    entry: Entry,
    /// The story that `flow` is in. There is none before the first turn.
    story: Option<Rc<Compiled>>,
    flow: Flow,
    open: Open,
}

enum Open {
    Nothing,
    Breakpoint(Step<Result>),
    Line(Step<Result>),
    /// It was loaded at a line that has been edited, and shows that in its next turn.
    EditedLine,
    Choice(Step<Result<Picked>>),
    Command(Vec<String>, Errand),
}

enum Errand {
    Wait(Step<()>),
    Action(Step<Result<Option<stagecue_story::Value>>>),
    Handler(Step<Result>),
}

impl Errand {
    fn try_take(&mut self) -> Option<Result> {
        match self {
            Self::Wait(step) => step.try_take().map(Ok),
            Self::Action(step) => step.try_take().map(|reply| reply.map(drop)),
            Self::Handler(step) => step.try_take(),
        }
    }
}

impl<G: 'static> Telling<G> {
    pub(crate) fn new(shared: Rc<Shared<G>>, entry: Entry) -> Self {
        Self { shared, entry, story: None, flow: Flow::default(), open: Open::Nothing }
    }

    /// The statement to go on from, once what is open has ended.
    fn after_open(&mut self, story: &Compiled) -> Option<Result<Pc>> {
        let at = self.flow.at;
        match &mut self.open {
            Open::Nothing | Open::EditedLine => Some(Ok(at)),
            Open::Breakpoint(step) => Some(step.try_take()?.map(|()| at)),
            Open::Line(step) => Some(step.try_take()?.map(|()| at.next())),
            Open::Command(_, errand) => Some(errand.try_take()?.map(|()| at.next())),
            Open::Choice(step) => Some(step.try_take()?.and_then(|picked| {
                let mut options = story.program.items(at).zip(option_keys(&story.program, at));
                let found = options.find(|(_, key)| key == picked.key()).map(|((item, _), _)| item);
                found.ok_or_else(|| {
                    Error::failed(format!("there is no option {}", quoted(picked.key())))
                })
            })),
        }
    }

    /// Says which statement it is that the game has failed.
    #[cold]
    fn placed(&self, error: Error, story: &Compiled) -> Error {
        let problem = match error.kind() {
            // The game can act on these by their kind, and no story could mend them.
            ErrorKind::NoListener { .. } | ErrorKind::Unanswered { .. } => return error,
            kind if error.step().is_none() => kind.to_string(),
            _ => error.to_string(),
        };
        Failure::new(story.program.statements[self.flow.at].span, problem)
            .into_error(&story.program)
    }

    fn wait_for(&mut self, stop: Stop, story: &Compiled, cx: &Scene<G>) -> Result<Poll<()>> {
        let (Flow { at, values, enabled, .. }, program) = (&self.flow, &story.program);
        self.open = match stop {
            Stop::End => return Ok(Poll::Ready(())),
            Stop::Breakpoint(cue) => Open::Breakpoint(cx.ask(cue).id("breakpoint")),
            Stop::Line(line) => Open::Line(
                cx.ask(story.wording().line(&program.lines[line], values))
                    .id(Identity::content(&LINE)),
            ),
            Stop::Choice => {
                let mut values = &values[..];
                let of_each = program.items(*at).map(|(_, line)| {
                    values.split_off(..line.text.holes.range().len()).unwrap_or_default()
                });
                let choice = story.wording().choice(*at, of_each.zip(enabled.iter().copied()));
                Open::Choice(cx.choose(choice).id("choice"))
            }
            Stop::Command(words) => {
                let failure = |problem| {
                    Failure::new(program.statements[*at].span, problem).into_error(program)
                };
                let errand = self.send(&words, cx).map_err(failure)?;
                Open::Command(words, errand)
            }
        };
        Ok(Poll::Pending)
    }

    fn send(&self, words: &[String], cx: &Scene<G>) -> Result<Errand, String> {
        let (name, arguments) = words.split_first().ok_or("this command is empty")?;
        Ok(match self.shared.library.start_command(name, arguments, cx) {
            Some(handler) => Errand::Handler(handler?.id(&**name)),
            None if name == text::WAIT => {
                Errand::Wait(cx.wait(text::seconds(arguments)?).id(text::WAIT))
            }
            None => Errand::Action(
                cx.ask(Action::new(name, arguments.iter().map(|word| (**word).into()))).id(&**name),
            ),
        })
    }
}

impl<G: 'static> Snapshot<G> for Telling<G> {
    const NAME: &'static str = "stagecue.yarn";
    type State = Option<SavedPosition>;
    type Output = ();

    fn resume(&mut self, cx: &Scene<G>, turn: &mut Turn<'_, G>) -> Result<Poll<()>> {
        let kept = turn.states.get_mut::<Variables>()?.kept_mut(&self.shared.name)?;
        let (story, is_new) = (&*kept.story, self.story.is_none());
        let probe = self.shared.socket.probe();
        let cleared = matches!(self.open, Open::Breakpoint(_)).then_some(self.flow.at);
        let follower = probe.map(|probe| Follower {
            probe,
            run: cx.run_id(),
            places: story.places(),
            cleared,
        });
        if let (
            Some(follower),
            Open::Line(_) | Open::EditedLine | Open::Choice(_) | Open::Command(..),
        ) = (&follower, &self.open)
        {
            follower.touch(self.flow.at);
        }
        let Some(next) = self.after_open(story) else { return Ok(Poll::Pending) };
        self.flow.at = next.map_err(|error| self.placed(error, story))?;

        let shared = &*self.shared;
        let mut host = GameHost {
            library: &shared.library,
            saliency: shared.saliency.get(),
            game: turn.game,
            dice: turn.dice,
        };
        let mut machine =
            Machine::new(&story.program, &mut kept.memory, &mut host, shared.step_limit.get());
        machine.purpose = follower.as_ref().map(|it| it.probe.purpose());
        if is_new {
            let name = self.entry.node.as_deref().unwrap_or(Entry::DEFAULT);
            let Some(first) = machine.start(name)? else { return Ok(Poll::Ready(())) };
            (self.story, self.flow.at) = (Some(kept.story.clone()), first);
        }
        let stop = match (&self.open, story.program.statements[self.flow.at].op) {
            (Open::EditedLine, Op::Say(line) | Op::Item { line, .. }) => {
                machine.show(line, &mut self.flow)
            }
            _ => machine.advance(&mut self.flow, follower),
        };
        self.wait_for(stop.map_err(|failure| failure.into_error(&story.program))?, story, cx)
    }

    fn save(&self) -> Result<Option<SavedPosition>> {
        let Some(story) = &self.story else { return Ok(None) };
        let position = |awaited| SavedPosition::of(story, &self.flow, awaited);
        Ok(Some(match &self.open {
            Open::Nothing | Open::Breakpoint(_) => position(Awaited::Nothing),
            Open::Line(_) => position(Awaited::Line),
            Open::EditedLine => position(Awaited::Line).out_of_date(),
            Open::Choice(_) => position(Awaited::Choice),
            Open::Command(words, _) => position(Awaited::Command(words.clone())),
        }))
    }

    fn restore(&mut self, position: Option<SavedPosition>, cx: &Scene<G>) -> Result {
        let Some(position) = position else { return Ok(()) };
        let story = self.shared.current.borrow().clone();
        let Found { flow, awaited, is_edited } = position.open(&story)?;
        let op = story.program.statements[flow.at].op;
        (self.story, self.flow) = (Some(story.clone()), flow);
        let stop = match (awaited, op) {
            (Awaited::Line, _) if is_edited => {
                self.open = Open::EditedLine;
                return Ok(());
            }
            (Awaited::Line, Op::Say(line) | Op::Item { line, .. }) => Stop::Line(line),
            (Awaited::Choice, _) if !is_edited => Stop::Choice,
            // One that is under way is finished as it began, unless it has become another.
            (Awaited::Command(words), Op::Command(text))
                if !is_edited
                    || text::command_name(&story.program, text)
                        == words.first().map(|it| &**it) =>
            {
                Stop::Command(words)
            }
            _ => return Ok(()),
        };
        let taken_up = self.wait_for(stop, &story, cx).map(drop);
        taken_up.map_err(|error| ErrorKind::Mismatch { reason: error.to_string() }.into())
    }
}
