//! Carrying out the orders that scenes leave in the outbox.

use super::core::Engine;
use super::coroutine::{Coroutine, Footprint};
use super::order::{Apply, Effect, Issue, Order, Port, Source, Work};
use super::parts::queue::Release;
use super::tree::Code;
use super::wait::contract::{Game, Wait};
use super::wait::ending::{Ending, Interest};
use super::wait::sending::tell;
use crate::base::arena::{RunKey, StepKey, StrandKey};
use crate::base::error::{Error, ErrorKind, Place, Result, contain, discard};
use crate::base::ids::RunId;
use crate::base::time::Lag;
use crate::codec::encode;
use crate::cue::event::Event;
use crate::journal::identity::StepName;
use crate::journal::log::Bookmark;
use crate::run::play::PlayRequest;

/// Whose step an order is.
enum Owner {
    Strand(StrandKey, Bookmark, Lag),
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
            self.do_next(game);
        }
    }

    fn do_next(&mut self, game: Game<'_>) {
        match self.outbox.pop() {
            Some(Order::Issue(issue)) => self.open(issue, game),
            Some(order) => self.carry_out(order, game),
            // Only now has every cleanup of an ending run reached the game.
            None => self.retire_next(),
        }
    }

    #[inline(never)]
    fn carry_out(&mut self, order: Order, game: Game<'_>) {
        match order {
            Order::Issue(issue) => self.open(issue, game),
            Order::Effect(source, name, effect) => self.perform(&source, &name, effect, game),
            Order::Cleanup(port, cleanup) => self.clean_up(&port, cleanup, game),
            Order::Withdraw(port) => {
                port.key.get().into_iter().for_each(|key| self.close_step(key))
            }
            Order::Take(port) => {
                let strand = port.source.strand.and_then(|strand| self.tree.strand_mut(strand));
                if let Some(coroutine) = strand.and_then(|strand| strand.coroutine_mut()) {
                    coroutine.journal.add_take(port.number());
                }
            }
            Order::Misread(port, error) | Order::Unread(port, error) => {
                let (Source { context, strand, site }, step) = (&port.source, port.bookmark.get());
                let coroutine = strand.and_then(|strand| self.tree.strand(strand)?.coroutine());
                let place = coroutine.map(|it| it.place(&context.scene, step, site));
                self.fail_run(context.run.key, error.at(place).in_scene(&context.scene), None);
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
            return Owner::Strand(key, Bookmark::default(), lag);
        };
        let step = coroutine.add_step(name, source.site);
        if limits.check_replay {
            coroutine.leave_footprint(Footprint { site: source.site, content: content() });
        }
        if step.number.index() == limits.journal_steps {
            let (limit, scene) = (limits.journal_steps, source.context.scene.to_string());
            self.announce(&source.context.run, |run, _| Event::LongJournal { run, scene, limit });
        }
        Owner::Strand(key, step, lag)
    }

    #[inline]
    fn open(&mut self, Issue { port, name, work }: Issue, game: Game<'_>) {
        let (strand, lag) = match self.enter(&port.source, &name, || work.content()) {
            Owner::Strand(strand, step, lag) if port.open() => {
                port.bookmark.set(step);
                (strand, lag)
            }
            Owner::Nobody if port.open() => {
                self.fail_loose(&port.source, name.kind.0, ErrorKind::StrayStep.into());
                return discard(work);
            }
            _ => return discard(work),
        };
        if self.revival.is_some()
            && let Some(dormant) = self.find_dormant(strand, &name)
        {
            return self.adopt_in_tick(dormant, Issue { port, name, work });
        }
        let (serial, now) = (self.tree.next_serial(), self.parts.clocks.now());
        if self.tracer.is_on() {
            self.tracer.began(&port.source, &name.label(), Some(serial));
        }
        let Some(key) = self.tree.add_step(strand, serial, now, port, name) else { return };
        let begun = match work {
            Work::Wait(wait) => return self.begin(key, wait, lag, game),
            other => self.begin_other(key, other, lag, game),
        };
        if let Err(error) = begun {
            self.settle(key, Err(error), lag, Release::Soon);
        }
    }

    #[inline]
    fn begin(&mut self, key: StepKey, wait: Box<dyn Wait>, lag: Lag, game: Game<'_>) {
        let ended = self.start_wait(key, wait, lag, |wait, reach| wait.begin(reach, game));
        if let Some((result, lag, release)) = ended {
            self.settle(key, result, lag, release);
        }
    }

    /// What only the engine can do.
    #[inline(never)]
    fn begin_other(&mut self, key: StepKey, work: Work, lag: Lag, game: Game<'_>) -> Result {
        let port = self.tree.step(key).and_then(|step| step.port.as_ref());
        let Some(context) = port.map(|port| port.source.context.clone()) else { return Ok(()) };
        match work {
            Work::Wait(wait) => self.begin(key, wait, lag, game),
            Work::Refused(error) => return Err(error),
            Work::Child(body) => {
                let code = Code::new(body, &context);
                self.start_strand(Some(key), context, code, game)?;
            }
            Work::Play(request) => {
                let run = self.play_for(context.run.key, *request)?;
                self.settle(key, encode(&run), lag, Release::Soon);
            }
            Work::Call(request) if request.is_elsewhere(&context.run.stage) => {
                let run =
                    self.play_for(context.run.key, PlayRequest { attached: true, ..*request })?;
                self.begin(key, Box::new(Ending::new(run, Interest::Result)), lag, game);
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
    fn perform(&mut self, source: &Source, name: &StepName, effect: Effect, game: Game<'_>) {
        let owner = self.enter(source, name, || effect.content());
        if matches!(owner, Owner::Gone) {
            return discard(effect);
        }
        if self.tracer.is_on() {
            self.tracer.began(source, &name.label(), None);
        }
        let Err(error) = self.take_effect(source.context.run.key, effect, game) else { return };
        let Owner::Strand(strand, step, _) = owner else {
            return self.fail_loose(source, name.kind.0, error);
        };
        let scene = &source.context.scene;
        let place = match self.tree.strand(strand).and_then(|strand| strand.coroutine()) {
            Some(coroutine) => coroutine.place(scene, step, source.site),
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
    fn clean_up(&mut self, port: &Port, cleanup: Apply, game: Game<'_>) {
        let Some(step) = port.key.get() else { return discard(cleanup) };
        self.close_step(step);
        if let Err(error) = apply(cleanup, game) {
            self.fail_loose(&port.source, "defer", error);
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
