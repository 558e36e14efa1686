//! Carrying out the orders that scenes leave in the outbox.

use std::rc::Rc;

use super::core::Engine;
use super::coroutine::{Coroutine, Footprint};
use super::order::{Apply, Effect, Order, Source, State, StepRecord, Work};
use super::place::numbered_place;
use super::tree::Code;
use super::wait::any::AnyWait;
use super::wait::contract::Game;
use super::wait::ending::{Ending, Interest};
use super::wait::sending::tell;
use crate::base::arena::{RunKey, StepKey, StrandKey};
use crate::base::error::{Error, ErrorKind, Place, Result, contain, discard};
use crate::base::ids::RunId;
use crate::base::time::Lag;
use crate::codec::encode;
use crate::cue::event::Event;
use crate::journal::identity::StepName;
use crate::journal::transcript::Number;
use crate::run::play::PlayRequest;

/// Whose step an order is.
enum Owner {
    /// With its number, if the strand has a journal.
    Strand(StrandKey, Option<Number>, Lag),
    /// It was made outside any poll, or with another run's `cx`, so no journal has it.
    Nobody,
    /// Its strand has ended since.
    Gone,
}

impl Engine {
    /// Carries out every order, and acts on what handles have asked for.
    #[inline]
    pub(super) fn do_jobs(&mut self, game: Game<'_>) {
        self.do_orders(game);
        if !self.parts.roll.is_attended() {
            self.attend_to_all(game);
        }
    }

    #[cold]
    fn attend_to_all(&mut self, game: Game<'_>) {
        while !self.parts.roll.is_attended() {
            if let Some(run) = self.parts.roll.next_to_attend() {
                self.attend(&run, game);
            }
            self.do_orders(game);
        }
    }

    #[inline]
    pub(super) fn do_orders(&mut self, game: Game<'_>) {
        while !self.outbox.is_empty() || !self.ending.is_empty() {
            match self.outbox.pop_lone_step() {
                Some(step) => self.open(step, game),
                None => self.do_next(game),
            }
        }
    }

    #[inline(never)]
    fn do_next(&mut self, game: Game<'_>) {
        // Only when there is no order has every cleanup of an ending run reached the game.
        let Some(order) = self.outbox.pop() else { return self.retire_next() };
        match order {
            Order::Issue(step) => self.open(step, game),
            Order::Effect(source, name, effect) => self.perform(&source, &name, effect, game),
            Order::Cleanup(step, cleanup) => self.clean_up(&step, cleanup, game),
            Order::Withdraw(step) => step.key.get().into_iter().for_each(|it| self.close_step(it)),
            Order::Take(step) => {
                let strand = step.source.strand.and_then(|strand| self.tree.strand_mut(strand));
                if let Some(coroutine) = strand.and_then(|strand| strand.coroutine_mut()) {
                    coroutine.journal.add_take(step.number());
                }
            }
            Order::Misread(step, error) | Order::Unread(step, error) => {
                self.fail_run(step.run().key, error, Some(step.place()));
            }
            Order::Close(step) => self.close_step(step),
            Order::Finish(strand, exit) => self.finish_strand(strand, exit),
        }
    }

    /// Enters a step in its strand's journal.
    #[inline]
    fn enter(&mut self, source: &Source, name: &StepName, content: impl FnOnce() -> u64) -> Owner {
        let Some(key) = source.strand else { return Owner::Nobody };
        let Some(strand) = self.tree.strand_mut(key) else { return Owner::Gone };
        if !source.is_of(key, strand.run) {
            return Owner::Nobody;
        }
        let (lag, limits) = (strand.lag, &self.parts.limits);
        let Some(coroutine) = strand.coroutine_mut() else {
            return Owner::Strand(key, None, lag);
        };
        let step = coroutine.add_step(name, source.site);
        if limits.check_replay {
            coroutine.leave_footprint(Footprint { site: source.site, content: content() });
        }
        if step.index() == limits.journal_steps {
            let (limit, scene) = (limits.journal_steps, source.context.scene.to_string());
            self.announce(&source.context.run, |run, _| Event::LongJournal { run, scene, limit });
        }
        Owner::Strand(key, Some(step), lag)
    }

    #[inline(never)]
    fn open(&mut self, step: Rc<StepRecord>, game: Game<'_>) {
        let owner = self.enter(&step.source, &step.name.borrow(), || step.content());
        let (strand, lag) = match owner {
            Owner::Strand(strand, number, lag) if step.open() => {
                step.number.set(number);
                (strand, lag)
            }
            Owner::Nobody if step.open() => {
                let verb = step.name.borrow().kind.0;
                self.fail_loose(&step.source, verb, ErrorKind::StrayStep.into());
                return step.clear();
            }
            _ => return step.clear(),
        };
        if self.revival.is_some()
            && let Some(dormant) = self.find_dormant(strand, &step)
        {
            return self.adopt_in_tick(dormant, step);
        }
        let (serial, now) = (self.tree.next_serial(), self.parts.clocks.now());
        if self.tracer.is_on() {
            self.tracer.began(&step.source, &step.label(), Some(serial));
        }
        let is_wait = step.wait().is_some();
        let Some(key) = self.tree.add_step(step, serial, now) else { return };
        if is_wait {
            self.begin_wait(key, lag, game);
        } else if let Err(error) = self.begin_work(key, lag, game) {
            self.settle(key, Err(error), lag);
        }
    }

    #[inline(never)]
    fn begin_work(&mut self, key: StepKey, lag: Lag, game: Game<'_>) -> Result {
        let Some(step) = self.tree.step(key) else { return Ok(()) };
        let State::Ordered(work) = step.state.take() else { return Ok(()) };
        let context = step.source.context.clone();
        match work {
            Work::Refused(error) => return Err(error),
            Work::Child(body) => {
                let code = Code::new(body, &context);
                self.start_strand(Some(key), context, code, game)?;
            }
            Work::Play(request) => {
                let run = self.play_for(context.run.key, *request)?;
                self.settle(key, encode(&run), lag);
            }
            Work::Call(request) if request.is_elsewhere(&context.run.stage) => {
                let run =
                    self.play_for(context.run.key, PlayRequest { attached: true, ..*request })?;
                let wait = AnyWait::Boxed(Box::new(Ending::new(run, Interest::Result)));
                self.tree.step(key).map(|step| step.state.replace(State::Waiting(wait)));
                self.begin_wait(key, lag, game);
            }
            Work::Call(request) => {
                let scene = self.registry.get(&request.scene)?;
                let called = context.calling(scene.name.clone(), scene.version);
                let code = Code::Async(Coroutine::new(scene.start(&called, &request.args)?));
                self.start_strand(Some(key), called, code, game)?;
            }
        }
        Ok(())
    }

    fn play_for(&mut self, run: RunKey, request: PlayRequest) -> Result<RunId> {
        let runaway = ErrorKind::Runaway { limit: self.parts.limits.steps_per_tick };
        self.budget.plays_left = self.budget.plays_left.checked_sub(1).ok_or(runaway)?;
        Ok(self.play(request, Some(run))?.id)
    }

    /// Nothing journals a loose effect, which does no harm.
    #[inline(never)]
    fn perform(&mut self, source: &Source, name: &StepName, effect: Effect, game: Game<'_>) {
        let owner = self.enter(source, name, || effect.content());
        if matches!(owner, Owner::Gone) {
            return discard(effect);
        }
        if self.tracer.is_on() {
            self.tracer.began(source, &name.label(), None);
        }
        let Err(error) = self.take_effect(source.context.run.key, effect, game) else { return };
        let Owner::Strand(_, number, _) = owner else {
            return self.fail_loose(source, name.kind.0, error);
        };
        let scene = &source.context.scene;
        let place = match number {
            Some(number) => numbered_place(scene, number, &name.readable(), Some(source.site)),
            None => Place { detail: Some(name.readable()), ..Place::in_scene(scene) },
        };
        self.fail_run(source.context.run.key, error, Some(place));
    }

    fn take_effect(&mut self, run: RunKey, effect: Effect, game: Game<'_>) -> Result {
        match effect {
            Effect::Apply(effect) => apply(effect, game)?,
            Effect::Tell(cue) => {
                let serial = self.tree.next_serial();
                self.tree
                    .run(run)
                    .map(|run| tell(&mut self.parts, run, cue, serial))
                    .transpose()?;
            }
            Effect::Cancel(other) => {
                self.parts.roll.get(other).into_iter().for_each(|it| it.cancel())
            }
            Effect::ClearSlot(slot) => self.parts.post.clear_slot(slot.0, &slot.1),
        }
        Ok(())
    }

    /// If the engine never came to the guard's step, what it undoes never happened.
    fn clean_up(&mut self, guard: &StepRecord, cleanup: Apply, game: Game<'_>) {
        let Some(step) = guard.key.get() else { return discard(cleanup) };
        self.close_step(step);
        if let Err(error) = apply(cleanup, game) {
            self.fail_loose(&guard.source, "defer", error);
        }
    }

    fn fail_loose(&mut self, Source { context, site, .. }: &Source, verb: &str, error: Error) {
        let detail = Some(format!("{verb} at {}:{}", site.file(), site.line()));
        let place = Place { detail, ..Place::in_scene(&context.run.scene) };
        self.fail_run(context.run.key, error, Some(place));
    }
}

pub(super) fn apply(effect: Apply, game: Game<'_>) -> Result {
    contain(|| {
        effect(game);
        Ok(())
    })
}
