//! Starting, resuming and finishing strands.

use std::rc::Rc;
use std::task::Poll;

use super::core::Engine;
use super::coroutine::Coroutine;
use super::order::{Context, Exit, Failure, Order, Standing, State, StepRecord};
use super::parts::queue::{Ready, Release};
use super::tree::Code;
use super::wait::contract::{Access, Game};
use crate::base::arena::{RunKey, StepKey, StrandKey};
use crate::base::error::{Error, ErrorKind, Result, contain, discard};
use crate::base::time::Lag;
use crate::codec::Encoded;
use crate::cue::event::Event;
use crate::inspect::trace::StepPhase;
use crate::run::cell::Outcome;

impl Engine {
    /// Starts a run, if it is up next.
    #[inline(never)]
    pub(super) fn start_run(&mut self, key: RunKey, game: Game<'_>) {
        let Some(run) = self.tree.run(key).filter(|run| self.parts.stages.start(&run.cell)) else {
            return;
        };
        let (cell, args, limit) =
            (run.cell.clone(), run.args.clone(), self.parts.limits.steps_per_tick);
        self.tree.note_start(key);
        let started = self.registry.get(&cell.scene).and_then(|scene| {
            let starts_left = &mut self.budget.starts_left;
            *starts_left = starts_left.checked_sub(1).ok_or(ErrorKind::Runaway { limit })?;
            let context =
                Context::new(self.outbox.clone(), cell.clone(), scene.name.clone(), scene.version);
            let context = Rc::new(context);
            let code = Code::Async(Coroutine::new(scene.start(&context, &args)?));
            self.announce(&cell, |run, scene| Event::Started { run, scene });
            self.start_strand(None, context, code, game)
        });
        if let Err(error) = started {
            self.fail_run(key, error.in_scene(&cell.scene), None);
        }
    }

    pub(super) fn start_strand(
        &mut self,
        parent: Option<StepKey>,
        context: Rc<Context>,
        code: Code,
        game: Game<'_>,
    ) -> Result {
        let strand = self.tree.add_strand(parent, context, code)?;
        self.resume(strand, None, game);
        Ok(())
    }

    /// Gives a strand what is ready for it, unless its run is paused.
    #[inline]
    pub(super) fn release(&mut self, ready: Ready, lag: Lag, game: Game<'_>) {
        let strand_key = match ready {
            Ready::Step(key) => self
                .tree
                .step(key)
                .filter(|it| it.result().is_some())
                .and_then(|it| it.source.strand),
            Ready::Strand(key) => Some(key),
        };
        let Some(strand_key) = strand_key else { return };
        let Some((strand, run)) = self.tree.strand_and_run(strand_key) else { return };
        if run.cell.paused.get() {
            return self.queue.push(ready, lag, run.hold());
        }
        strand.carry(lag, self.budget.frame);
        match (run.spent.one_more(self.budget.tick, &self.parts.limits), ready) {
            (Ok(()), Ready::Step(step)) => self.deliver(step, strand_key, game),
            (Ok(()), Ready::Strand(_)) => self.resume(strand_key, None, game),
            (Err(runaway), Ready::Step(step)) => self.fail_at(step, runaway),
            (Err(runaway), Ready::Strand(_)) => self.finish_strand(strand_key, Err(runaway)),
        }
    }

    #[cold]
    pub(super) fn fail_at(&mut self, step: StepKey, error: Error) {
        if let Some(run) = self.tree.step(step).map(|step| step.run().key) {
            self.fail_run(run, error, self.tree.place_of(step));
        }
    }

    /// This is the moment at which a result is journalled.
    #[inline]
    fn deliver(&mut self, key: StepKey, strand: StrandKey, game: Game<'_>) {
        let Some(step) = self.tree.remove_step(key) else { return };
        self.tracer.ended(step.serial.get(), StepPhase::Ended);
        if let State::Settled(result, cue) = &mut *step.state.borrow_mut() {
            discard(cue.take());
            match (&*result, step.reading.failure) {
                (Err(error), failure) if failure == Failure::FailsRun || error.is_fatal() => {
                    return self.fail_run(step.run().key, error.clone(), None);
                }
                (Err(error), Failure::FailsStrand) => {
                    return self.finish_strand(strand, Err(error.clone()));
                }
                _ => {}
            }
            if let Some(it) = self.tree.strand_mut(strand).and_then(|it| it.coroutine_mut()) {
                it.journal.add_result(step.number(), result);
            }
        }
        step.standing.set(Standing::Fresh);
        self.resume(strand, Some(&step), game);
        step.age();
        self.outbox.recycle(step);
    }

    /// Lets a strand go as far as it can. It leaves orders, and nothing else happens yet.
    #[inline]
    pub(super) fn resume(&mut self, key: StrandKey, given: Option<&StepRecord>, game: Game<'_>) {
        let Some((strand, run)) = self.tree.strand_and_run(key) else { return };
        run.cell.moved.set(true);
        let _span = self.tracer.enter(&strand.context);
        let wake = || given.into_iter().for_each(StepRecord::wake);
        let exit = match &mut strand.code {
            Code::Async(coroutine) => {
                coroutine.has_begun = true;
                let limit = self.parts.limits.steps_per_tick;
                self.poller.poll(&mut coroutine.task, key, &self.outbox, limit, wake)
            }
            Code::Snapshot(snapshot) => {
                let resume = |access: Access<'_>| snapshot.resume(&strand.context, access);
                let polled = self.outbox.driving(key, || {
                    contain(|| {
                        wake();
                        Access::lend(&mut self.parts, run, game, resume)
                    })
                });
                match polled {
                    Ok(Poll::Pending) => None,
                    Ok(Poll::Ready(output)) => Some(Ok(Exit::Done(output))),
                    Err(error) => Some(Err(error)),
                }
            }
            Code::Dormant(_) => None,
        };
        if let Some(exit) = exit {
            self.outbox.push(Order::Finish(key, exit));
        }
    }

    pub(super) fn finish_strand(&mut self, key: StrandKey, exit: Result<Exit>) {
        let Some(strand) = self.tree.strand(key) else { return };
        let result = match exit {
            Ok(Exit::Again(state)) => return self.next_lap(key, state),
            Ok(Exit::Done(output)) => Ok(output),
            Err(error) => Err(error.at(strand.latest_place())),
        };
        match (strand.parent, strand.run, strand.lag) {
            (Some(step), _, lag) if !result.as_ref().is_err_and(Error::is_fatal) => {
                self.remove_strand(key);
                self.settle(step, result, lag);
            }
            (_, run, _) => {
                self.end_run(run, result.map_or_else(Outcome::Failed, Outcome::Finished))
            }
        }
    }

    /// It begins in its turn, so that a pause or a cancel from this lap comes first.
    fn next_lap(&mut self, key: StrandKey, state: Encoded) {
        let Some(strand) = self.tree.strand_mut(key) else { return };
        if let Code::Async(coroutine) = &mut strand.code {
            discard(coroutine.next_lap(state, &strand.context));
        }
        self.queue.push(Ready::Strand(key), strand.lag, Release::Soon);
        if let Some(strand) = self.tree.strand(key) {
            self.close_later(self.tree.open_steps(strand).map(|(key, _)| key).collect());
        }
    }
}
