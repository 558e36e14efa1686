//! One run of a story, as a snapshot scene.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet, VecDeque};
use std::task::Poll;

use stagecue::markup::escape;
use stagecue::{Choice, Error, Line, Picked, Result, Scene, Snapshot, Step, Turn};
use stagecue_story::Breakpoint;

use super::functions::Function;
use super::host::{Backstage, result_of, values};
use super::start::Entry;
use super::{Story, Value, Variables};
use crate::export::{ContainerId, Pc, Program, shown_knot};
use crate::machine::{Beat, Failure, Machine, Offer, Run, Val, Written};
use crate::saved::{Awaited, Misfit, Stop};
use crate::tools::Follower;

pub(super) struct Telling<G> {
    story: Story<G>,
    run: Run,
    open: Open,
    /// The latest line, which a save needs. Its strings are used again for the next.
    line: Line,
    /// Those still to be asked, as a knot and its first line begin together.
    breakpoints: VecDeque<Breakpoint>,
}

/// What the run waits for.
enum Open {
    Start(Entry),
    Line(Step<Result>),
    Choice(Step<Result<Picked>>),
    /// A choice that an edit has added to. Only a turn has what it takes to work out the options.
    StaleChoice,
    Call(Step<Result<Option<Value>>>, Awaited),
    /// A load has no step here, and stops again only if a probe still asks for that.
    Breakpoint(Option<Step<Result>>),
}

/// How the machine is set going.
enum Move {
    Enter(ContainerId, Vec<Val>),
    GoOn,
    PassBreakpoint,
    Pick(usize),
    Return(Val),
    Rework(BTreeSet<Pc>),
}

impl<G: 'static> Telling<G> {
    pub(super) fn new(story: Story<G>, entry: Entry) -> Self {
        let (run, breakpoints) = Default::default();
        Self { story, run, open: Open::Start(entry), line: Line::new(""), breakpoints }
    }

    /// Gives nothing while the run still waits.
    fn next_move(&mut self, cx: &Scene<G>) -> Result<Option<Move>> {
        let program = &self.story.script().program;
        Ok(match &mut self.open {
            Open::Start(entry) => Some(entering(entry, program).map_err(Error::failed)?),
            Open::Line(line) => line.try_take().transpose()?.map(|()| Move::GoOn),
            Open::Choice(choice) => {
                let Some(picked) = choice.try_take().transpose()? else { return Ok(None) };
                let offers = self.run.flow.visible_offers(program);
                let found = offers.clone().zip(keys(offers)).find(|(_, key)| key == picked.key());
                let unknown = || Error::failed(format!("there is no option `{}`", picked.key()));
                Some(Move::Pick(found.ok_or_else(unknown)?.0.0))
            }
            Open::StaleChoice => Some(Move::Rework(std::mem::take(&mut self.run.unseen))),
            Open::Call(call, Awaited { function, .. }) => {
                let Some(returned) = call.try_take() else { return Ok(None) };
                let pc = self.run.flow.pc.previous();
                let result = result_of(function, returned, program);
                Some(Move::Return(result.map_err(|fault| located(Failure { fault, pc }, program))?))
            }
            Open::Breakpoint(None) => Some(Move::GoOn),
            Open::Breakpoint(Some(stop)) => match stop.try_take().transpose()? {
                Some(()) if self.breakpoints.is_empty() => Some(Move::PassBreakpoint),
                Some(()) => {
                    self.pause(cx);
                    None
                }
                None => None,
            },
        })
    }

    fn show_line(&mut self, Written { text, tags }: Written, cx: &Scene<G>) {
        let mut line = Line::new(match escape(&text) {
            Cow::Owned(escaped) => escaped,
            Cow::Borrowed(_) => text,
        });
        line.tags = tags;
        self.line.text.clone_from(&line.text);
        self.line.tags.clone_from(&line.tags);
        self.open = Open::Line(cx.ask(line).id("line"));
    }

    fn show_choice(&mut self, cx: &Scene<G>) {
        let offers = self.run.flow.visible_offers(&self.story.script().program);
        let mut choice = Choice::new();
        for ((index, (_, offer)), key) in offers.clone().enumerate().zip(keys(offers)) {
            choice = choice.option(key, escape(&offer.text));
            choice.options[index].tags.clone_from(&offer.tags);
        }
        self.open = Open::Choice(cx.choose(choice).id("choice"));
    }

    fn begin_call(&mut self, call: Awaited, cx: &Scene<G>) -> Result {
        let mut externals = self.story.script().program.externals.iter();
        let external = externals.find(|(_, external)| *external.name == call.function);
        let function = external.and_then(|(id, _)| self.story.0.functions[id].as_ref());
        let Some(Function::Awaits(begin)) = function else {
            let reason = format!("it waits for `{}`, which is no longer awaited", call.function);
            return Err(Misfit::Edited(reason).into());
        };
        self.open = Open::Call(begin(cx, call.args.clone()).id("call"), call);
        Ok(())
    }

    fn pause(&mut self, cx: &Scene<G>) {
        let stop = self.breakpoints.pop_front().map(|it| cx.ask(it).id("breakpoint"));
        self.open = Open::Breakpoint(stop);
    }

    /// The instruction that it stopped at.
    fn place(&self) -> Pc {
        match (self.run.flow.pc, self.run.flow.offers.last()) {
            (Pc::HALT, Some(offer)) => offer.source,
            (pc, _) => pc.previous(),
        }
    }

    fn touch(&self, cx: &Scene<G>) {
        if let (Some(probe), false) = (self.story.socket().probe(), self.place() == Pc::HALT) {
            probe.touch(cx.run_id(), self.story.chart().place_at(self.place()));
        }
    }

    fn stride(&mut self, first: Move, cx: &Scene<G>, turn: &mut Turn<'_, G>) -> Result<Beat> {
        let (story, program) = (&self.story, &self.story.script().program);
        let mut host = Backstage { story, cx, game: turn.game, dice: turn.dice };
        let mut follower = story.socket().probe().map(|probe| {
            let has_stopped = matches!(first, Move::PassBreakpoint);
            Follower::new(story.chart(), probe, cx.run_id(), &mut self.breakpoints, has_stopped)
        });
        let beat = turn.states.get_mut::<Variables>()?.with_memory(story, |memory| {
            let mut machine = Machine::new(program, memory, &mut self.run, &mut host);
            machine.step_limit = story.0.step_limit.get();
            if let Some(follower) = &mut follower {
                machine.horizons = follower.horizons();
                machine.watcher = Some(follower);
            }
            match first {
                Move::Enter(container, arguments) => machine.enter(container, arguments),
                Move::Pick(offer) => machine.pick(offer),
                Move::Return(result) => machine.give(result),
                Move::Rework(unseen) => machine.rework_choice(&unseen),
                Move::GoOn | Move::PassBreakpoint => {}
            }
            machine.run()
        });
        beat.map_err(|failure| located(failure, program))
    }
}

impl<G: 'static> Snapshot<G> for Telling<G> {
    const NAME: &'static str = "stagecue.ink";
    /// There is none until the run has begun.
    type State = Option<Stop>;
    type Output = ();

    fn resume(&mut self, cx: &Scene<G>, turn: &mut Turn<'_, G>) -> Result<Poll<()>> {
        self.touch(cx);
        let Some(first) = self.next_move(cx)? else {
            // After a load, so that the game does not read its variables from the save each frame.
            turn.states.get_mut::<Variables>()?.with_memory(&self.story, |_| ());
            return Ok(Poll::Pending);
        };
        match self.stride(first, cx, turn)? {
            Beat::End => return Ok(Poll::Ready(())),
            Beat::Line(line) => self.show_line(line, cx),
            Beat::Choice => self.show_choice(cx),
            Beat::Pause => self.pause(cx),
            Beat::Await(function, arguments) => {
                let program = &self.story.script().program;
                let function = program.externals[function].name.to_string();
                self.begin_call(Awaited { function, args: values(&arguments, program) }, cx)?;
            }
        }
        // A choice may gather its options from several knots, and ends in none of them.
        if let Open::Choice(..) = self.open {
            self.touch(cx);
        }
        Ok(Poll::Pending)
    }

    fn save(&self) -> Result<Option<Stop>> {
        if let Open::Start(_) = self.open {
            return Ok(None);
        }
        let mut stop = self.story.script().save_run(&self.run);
        match &self.open {
            Open::Line(_) => stop.line = Some(self.line.clone()),
            Open::Call(_, call) => stop.call = Some(call.clone()),
            Open::Breakpoint(_) => stop.is_paused = true,
            Open::Start(_) | Open::Choice(..) | Open::StaleChoice => {}
        }
        Ok(Some(stop))
    }

    fn restore(&mut self, stop: Option<Stop>, cx: &Scene<G>) -> Result {
        let Some(stop) = stop else { return Ok(()) };
        let script = self.story.script();
        self.run = script.restore_run(&stop)?;
        let flow = &self.run.flow;
        let is_at_choice = flow.pc == Pc::HALT
            && flow.waiting.is_empty()
            && flow.visible_offers(&script.program).next().is_some();
        if let Some(line) = stop.line {
            self.open = Open::Line(cx.ask(line.clone()).id("line"));
            self.line = line;
        } else if let Some(call) = stop.call {
            self.begin_call(call, cx)?;
        } else if stop.is_paused {
            self.open = Open::Breakpoint(None);
        } else if is_at_choice && !self.run.unseen.is_empty() {
            self.open = Open::StaleChoice;
        } else if is_at_choice {
            self.show_choice(cx);
        } else {
            return Err(Misfit::Damaged("a run is at no line and no choice".to_owned()).into());
        }
        Ok(())
    }
}

fn entering(Entry { knot, args }: &Entry, program: &Program) -> Result<Move, String> {
    let knot = knot.as_deref().unwrap_or_default();
    let container = program.find_container(knot).filter(|it| Some(*it) != program.declarations());
    let container = container.ok_or_else(|| {
        let knots = program.knots().skip(1).map(|knot| program.name_of(knot));
        let nearest = stagecue_story::wording::nearest(knot, knots);
        let hint = nearest.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
        format!("the story has no knot `{knot}`{hint}")
    })?;
    let (parameters, given) = (program.parameters(container), args.len());
    if parameters != given {
        let knot = shown_knot(knot);
        return Err(format!("the number of arguments for {knot} is {parameters}, not {given}"));
    }
    let args = args.iter().map(|value| value.to_val(program).map_err(|unfit| unfit.to_string()));
    Ok(Move::Enter(container, args.collect::<Result<_, _>>()?))
}

fn located(Failure { fault, pc }: Failure, program: &Program) -> Error {
    let knot = shown_knot(program.name_of(program.knot_at(pc)));
    Error::failed(format!("in {knot}, at `{}`: {fault}", program.path_to(pc)))
}

/// An option's key is its text. One that repeats an earlier key gets its number.
fn keys<'a>(
    offers: impl Iterator<Item = (usize, &'a Offer)> + Clone,
) -> impl Iterator<Item = Cow<'a, str>> {
    let texts = offers.map(|(_, offer)| &*offer.text);
    let mut sorted = Vec::from_iter(texts.clone());
    sorted.sort_unstable();
    let mut taken = sorted.windows(2).any(|pair| pair[0] == pair[1]).then(HashSet::new);
    (1..).zip(texts.map(Cow::from)).map(move |(number, mut key)| {
        while taken.as_mut().is_some_and(|taken| !taken.insert(key.clone())) {
            *key.to_mut() += &format!(" ({number})");
        }
        key
    })
}
