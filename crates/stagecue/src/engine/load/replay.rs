//! Running an async fn again against its journal, with effects muted.

use std::collections::BTreeMap;
use std::mem;
use std::rc::Rc;

use super::naming::Naming;
use crate::base::arena::StrandKey;
use crate::base::error::{Error, ErrorKind, Result, contain, discard};
use crate::base::limits::Limits;
use crate::codec::Encoded;
use crate::cue::erased::AnyTicket;
use crate::engine::coroutine::{Coroutine, Footprint};
use crate::engine::order::{
    AnySnapshot, Apply, Context, Effect, Order, Script, Source, Standing, StepRecord,
};
use crate::engine::place::numbered_place;
use crate::engine::task::Poller;
use crate::journal::identity::{Described, StepName, readable};
use crate::journal::transcript::{Entry, Number, StepResult, Transcript};
use crate::save::format::{Address, Progress, SavedStep};

pub(crate) const PATCH_ADVICE: &str = "; give a reworded line an id, and put any other change under `if cx.version() >= N`, with the \
     old steps in its `else`, registering the scene as version N with `register_versioned`";

/// One journal being played back. The scene writes it anew as it goes.
pub(crate) struct Replay {
    pub(crate) coroutine: Coroutine,
    context: Rc<Context>,
    strand: StrandKey,
    /// What has been played back.
    pub(crate) saved: Transcript,
    /// The steps that the scene waits for.
    pub(crate) open: BTreeMap<Number, Rc<StepRecord>>,
    /// Those with a result that it may not have taken.
    given: Vec<Rc<StepRecord>>,
    /// The guards that were dropped in the latest poll.
    pub(super) released: Vec<(Rc<StepRecord>, Apply)>,
    /// Where it first took results in another order than it had. A patch may do that.
    pub(crate) drift: Option<Error>,
    pub(super) has_panicked: bool,
}

/// What a replay needs for as long as it is fed.
struct Feed<'a, L> {
    labels: L,
    naming: Naming<'a>,
    poller: &'a mut Poller,
    limits: &'a Limits,
}

impl Replay {
    pub(crate) fn new(coroutine: Coroutine, context: Rc<Context>, strand: StrandKey) -> Self {
        let (saved, open, given, released, drift, has_panicked) = Default::default();
        Self { coroutine, context, strand, saved, open, given, released, drift, has_panicked }
    }

    /// For a twin of `laps`, whose strand has gone on to a later lap.
    pub(crate) fn begin_lap(&mut self, state: Encoded) {
        discard(self.coroutine.next_lap(state, &self.context));
        discard((mem::take(&mut self.open), mem::take(&mut self.released)));
        (self.saved, self.given) = Default::default();
        self.context.outbox.discard_all();
    }

    /// Whether something that is not a step waits to wake it.
    ///
    /// With a new waker, only what it still awaits holds that. A combinator such as
    /// `FuturesUnordered` lets go of it when one of its steps wakes, and a foreign future does not.
    pub(crate) fn awaits_foreigner(
        &mut self,
        poller: &mut Poller,
        limits: &Limits,
    ) -> Result<bool> {
        let mut feed =
            Feed { labels: std::iter::empty(), naming: Naming::new(None), poller, limits };
        self.coroutine.task.change_waker();
        self.poll(None, &mut feed)?;
        self.open.values().for_each(|issue| issue.wake());
        let is_watched = self.coroutine.task.is_watched();
        self.poll(None, &mut feed).map(|()| is_watched)
    }

    /// Plays back what is new in `journal`. The outbox must be empty.
    pub(crate) fn feed(
        &mut self,
        journal: &Transcript,
        poller: &mut Poller,
        limits: &Limits,
    ) -> Result {
        let entries = journal.entries_from(mem::replace(&mut self.saved, journal.clone()).len());
        let labels = entries.clone().filter_map(Entry::label);
        let mut feed = Feed { labels, naming: Naming::new(Some(journal)), poller, limits };
        let mut events = entries.filter(|entry| entry.label().is_none()).peekable();
        let is_scripted = events.next_if(|first| matches!(first, Entry::TakesUnknown)).is_none();
        if !mem::replace(&mut self.coroutine.has_begun, true) {
            self.poll(None, &mut feed)?;
        }
        while let Some(event) = events.next() {
            let Some((number, result)) = event.result()? else { continue };
            let takes = std::iter::from_fn(|| events.next_if(|next| next.take().is_some())?.take());
            let script = Script { takes: takes.collect(), held_back: Vec::new() };
            let step = self.deliver(number, result)?;
            self.poll_to_script(&step, is_scripted.then_some(script), &mut feed)?;
            step.age();
            self.given.extend(Some(step).filter(|step| step.standing.get() == Standing::Late));
        }
        match feed.labels.next() {
            Some(_) => Err(self.lost_step(Number(self.coroutine.journal.steps() as u32))),
            None => self.check_untaken(),
        }
    }

    fn deliver(&mut self, number: Number, result: StepResult) -> Result<Rc<StepRecord>> {
        let step = self.open.remove(&number).ok_or_else(|| self.lost_step(number))?;
        let accepted = step
            .wait()
            .zip(result.as_ref().ok())
            .map_or(Ok(true), |(wait, result)| wait.accepts(result));
        step.clear();
        let refused = || Error::mismatch("the saved reply is one that this cue no longer accepts");
        let accepted = accepted.and_then(|is| is.then_some(()).ok_or_else(refused));
        accepted.map_err(|error| error.at(step.place()))?;
        self.coroutine.journal.add_result(number, &result);
        step.settle(result);
        step.standing.set(Standing::Fresh);
        Ok(step)
    }

    /// Holds the scene to the order in which it took results, for as long as it gets on that way.
    fn poll_to_script<'a>(
        &mut self,
        step: &StepRecord,
        script: Option<Script>,
        feed: &mut Feed<'_, impl Iterator<Item = &'a str>>,
    ) -> Result {
        let (outbox, mut script, mut woken) = (self.context.outbox.clone(), script, Vec::new());
        loop {
            let before = script.as_ref().map(|script| script.takes.len());
            outbox.script.replace(script);
            let wake = || {
                woken
                    .iter()
                    .map(|step: &Rc<StepRecord>| &**step)
                    .chain([step])
                    .for_each(StepRecord::wake)
            };
            let polled = self.poll(Some(&wake), feed);
            let Some(Script { takes, held_back }) = outbox.script.take() else { return polled };
            polled?;
            let gets_on = !takes.is_empty() && Some(takes.len()) < before;
            if !takes.is_empty() && (held_back.is_empty() || !gets_on) {
                self.note_drift(step);
            }
            if held_back.is_empty() {
                return Ok(());
            }
            woken = held_back;
            script = gets_on.then(|| Script { takes, held_back: Vec::new() });
            if script.is_none() {
                // Whatever it takes now, it was waiting for and had not taken before.
                let written = self.coroutine.journal.len();
                let polled = self.poll(Some(&|| woken.iter().for_each(|step| step.wake())), feed);
                if self.coroutine.journal.len() > written {
                    self.note_drift(step);
                }
                return polled;
            }
        }
    }

    fn note_drift(&mut self, step: &StepRecord) {
        let error =
            Error::mismatch("after this step, the scene takes its results in another order");
        self.drift = self.drift.take().or_else(|| Some(error.at(step.place())));
    }

    fn poll<'a>(
        &mut self,
        wake: Option<&dyn Fn()>,
        feed: &mut Feed<'_, impl Iterator<Item = &'a str>>,
    ) -> Result {
        let (outbox, limit) = (self.context.outbox.clone(), feed.limits.steps_per_tick);
        discard(mem::take(&mut self.released));
        let wake = || wake.into_iter().for_each(|wake| wake());
        let exit = feed.poller.poll(&mut self.coroutine.task, self.strand, &outbox, limit, wake);
        let mut followed = Ok(());
        while let Some(order) = outbox.pop() {
            match order {
                Order::Cleanup(step, cleanup) => {
                    self.close(&step);
                    self.released.push((step, cleanup));
                }
                order if followed.is_ok() => followed = self.follow(order, feed),
                order => discard(order),
            }
        }
        followed?;
        let reason = match exit {
            None => return Ok(()),
            Some(Ok(_)) => "the scene now ends before the saved point".to_owned(),
            Some(Err(error)) => {
                self.has_panicked = matches!(error.kind(), ErrorKind::Panicked { .. });
                format!("the scene now fails before the saved point: {error}")
            }
        };
        Err(Error::mismatch(reason).at(self.coroutine.latest_place(&self.context.scene)))
    }

    fn follow<'a>(
        &mut self,
        order: Order,
        feed: &mut Feed<'_, impl Iterator<Item = &'a str>>,
    ) -> Result {
        match order {
            Order::Issue(step) if self.owns(&step.source) => {
                let number = {
                    let (wait, name) = (step.wait(), step.name.borrow());
                    let cue = wait.as_ref().and_then(|wait| wait.cue());
                    self.enter(&step.source, &name, || step.content(), cue, feed)?
                };
                step.number.set(Some(number));
                match step.open() {
                    true => drop(self.open.insert(number, step.clone())),
                    false => step.clear(),
                }
            }
            Order::Issue(stray) => stray.clear(),
            Order::Effect(source, name, effect) if self.owns(&source) => {
                let cue = if let Effect::Tell(cue) = &effect { Some(&**cue) } else { None };
                self.enter(&source, &name, || effect.content(), cue, feed)?;
                discard(effect);
            }
            Order::Withdraw(step) => self.close(&step),
            Order::Take(step) => self.coroutine.journal.add_take(step.number()),
            Order::Misread(step, error) => return Err(error.at(step.place())),
            muted => discard(muted),
        }
        Ok(())
    }

    fn owns(&self, source: &Source) -> bool {
        source.is_of(self.strand, self.context.run.key)
    }

    fn close(&mut self, step: &Rc<StepRecord>) {
        if self.open.get(&step.number()).is_some_and(|open| Rc::ptr_eq(open, step)) {
            self.open.remove(&step.number());
            step.clear();
        }
    }

    fn enter<'a>(
        &mut self,
        source: &Source,
        name: &StepName,
        content: impl FnOnce() -> u64,
        cue: Option<&dyn AnyTicket>,
        feed: &mut Feed<'_, impl Iterator<Item = &'a str>>,
    ) -> Result<Number> {
        let (saved, step) = (feed.labels.next(), self.coroutine.add_step(name, source.site));
        if feed.limits.check_replay {
            self.coroutine.leave_footprint(Footprint { site: source.site, content: content() });
        }
        let is_named = |saved| cue.is_some_and(|cue| feed.naming.is_same_line(name, cue, saved));
        if saved.is_some_and(|saved| name.matches(saved) || is_named(saved)) {
            return Ok(step);
        }
        let place = numbered_place(&self.context.scene, step, &name.readable(), Some(source.site));
        Err(changed_step(saved, &name.label(), cue.map(<dyn AnyTicket>::describe)).at(place))
    }

    /// A result is decoded when it is taken, which for these will be after the load.
    fn check_untaken(&mut self) -> Result {
        self.given.retain(|step| step.standing.get() == Standing::Late);
        for step in &self.given {
            let result = step.result().map(|result| result.clone());
            let checked =
                result.filter(Result::is_ok).map(|it| contain(|| (step.reading.check)(it)));
            checked.transpose().map_err(|error| error.at(step.place()))?;
        }
        Ok(())
    }

    /// Whether the scene waits for just the steps that are `saved` as open. A guard may be gone.
    pub(crate) fn check_open(&self, saved: &[SavedStep]) -> Result {
        let mut numbers = Vec::with_capacity(saved.len());
        for SavedStep(_, address, _, progress) in saved {
            let Address::Number(number) = *address else { continue };
            match self.open.contains_key(&number) {
                true => numbers.push(number),
                false if matches!(progress, Progress::Armed) => {}
                false => return Err(self.lost_step(number)),
            }
        }
        numbers.sort_unstable();
        if !numbers.is_sorted_by(|a, b| a < b) {
            return Err(Error::corrupt("a step is open twice"));
        }
        // A guard that the save does not have was dropped by something that replay does not run.
        let is_extra = |(number, issue): &(&Number, &Rc<StepRecord>)| {
            numbers.binary_search(number).is_err() && !issue.is_defer()
        };
        let error = || Error::mismatch("the scene now waits for this step, and the save does not");
        self.open.iter().find(is_extra).map_or(Ok(()), |(_, it)| Err(error().at(it.place())))
    }

    fn lost_step(&self, number: Number) -> Error {
        let label = self.saved.entries_from(0).filter_map(Entry::label).nth(number.index());
        let Some(label) = label else { return Error::corrupt("a result belongs to no step") };
        Error::mismatch(
            "the save has this step, and the scene no longer waits for it at that point",
        )
        .at(numbered_place(&self.context.scene, number, readable(label), None))
    }
}

fn changed_step(saved: Option<&str>, label: &str, cue: Option<String>) -> Error {
    let now = cue.unwrap_or_else(|| Described(label).to_string());
    let difference = match saved.map(|saved| Described(saved).to_string()) {
        None => format!("the save has no step here, and the scene now has {now}"),
        Some(was) if was == format!("`{}`", readable(label)) => {
            format!("this step's content is now {now}")
        }
        Some(was) => format!("the save has {was} here, and the scene now has {now}"),
    };
    Error::mismatch(difference + PATCH_ADVICE)
}

/// Restores a snapshot scene, and gives the steps that it makes. Its effects are muted.
pub(crate) fn restore_snapshot(
    snapshot: &mut dyn AnySnapshot,
    state: &Encoded,
    context: &Rc<Context>,
    strand: StrandKey,
) -> Result<Vec<Rc<StepRecord>>> {
    let (outbox, mut issues) = (&context.outbox, Vec::new());
    let restored = outbox.apart(|| {
        let restored = outbox.driving(strand, || contain(|| snapshot.restore(state, context)));
        while let Some(order) = outbox.pop() {
            match order {
                Order::Issue(it) if it.source.is_of(strand, context.run.key) && it.open() => {
                    issues.push(it)
                }
                Order::Issue(unwanted) => unwanted.clear(),
                muted => discard(muted),
            }
        }
        restored
    });
    restored.map(|()| issues)
}
