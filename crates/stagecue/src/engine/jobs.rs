//! Carrying out the orders that scenes leave in the outbox.

use super::Engine;
use super::records::{Code, discard};
use crate::arena::{RunKey, StepKey, StrandKey};
use crate::error::{Error, ErrorKind, Place, Result, contain};
use crate::event::Event;
use crate::ids::RunId;
use crate::run::Outcome;
use crate::save::format::Address;
use crate::scene::order::{Issue, Order, StepResult, Work};

/// Jobs are a stack: what one job causes is done before the next job. So a child's cleanup comes
/// before its parent's, as with nested Rust scopes, and nothing recurses.
pub(super) enum Job<G> {
    Open(Opening<G>),
    /// An order from outside any poll: from a closure, a `Drop`, or the game.
    Loose(Issue<G>),
    Close(StepKey),
    Finish(StrandKey, StepResult),
    DropDormant(StrandKey),
}

pub(super) struct Opening<G> {
    pub(super) strand: StrandKey,
    pub(super) address: Address,
    pub(super) issue: Issue<G>,
}

impl<G: 'static> Engine<G> {
    #[inline]
    pub(super) fn do_jobs(&mut self, game: &mut G) {
        if !(self.jobs.is_empty()
            && self.ending.is_empty()
            && self.outbox.orders.borrow().is_empty())
        {
            self.do_every_job(game);
        }
    }

    #[inline(never)]
    fn do_every_job(&mut self, game: &mut G) {
        loop {
            self.gather(None);
            match self.jobs.pop() {
                Some(job) => self.do_job(job, game),
                // Only now has every cleanup of an ending run reached the game.
                None => match self.ending.pop_front() {
                    Some(run) => self.retire(run),
                    None => return,
                },
            }
        }
    }

    /// Turns orders into jobs. Those from a poll of `polled` take their numbers in its journal.
    #[inline]
    pub(super) fn gather(&mut self, polled: Option<StrandKey>) {
        if !self.outbox.orders.borrow().is_empty() {
            self.gather_orders(polled);
        }
    }

    /// Most polls order one step, which would be the next job anyway, so it skips the stack.
    #[inline]
    pub(super) fn follow_up(&mut self, strand: StrandKey, game: &mut G) {
        let Some(mut issue) = self.outbox.take_lone_step() else {
            return self.gather(Some(strand));
        };
        match self.number(strand, &mut issue) {
            Some(address) => self.open(Opening { strand, address, issue }, game),
            None => self.jobs.push(Job::Loose(issue)),
        }
    }

    #[inline(never)]
    fn gather_orders(&mut self, polled: Option<StrandKey>) {
        let mut orders = self.outbox.orders.take();
        let first = self.jobs.len();
        for order in orders.drain(..) {
            match order {
                Order::Close(step) => self.jobs.push(Job::Close(step)),
                Order::Issue(mut issue) => {
                    if let Some(strand) = polled
                        && let Some(address) = self.number(strand, &mut issue)
                    {
                        self.jobs.push(Job::Open(Opening { strand, address, issue }));
                    } else {
                        self.jobs.push(Job::Loose(issue));
                    }
                }
            }
        }
        self.jobs[first..].reverse();
        // Hands the buffer back, with anything that has come since.
        let late = self.outbox.orders.replace(orders);
        if !late.is_empty() {
            self.outbox.orders.borrow_mut().extend(late);
        }
    }

    /// `None` if it is not one of this strand's own steps.
    #[inline]
    fn number(&mut self, key: StrandKey, issue: &mut Issue<G>) -> Option<Address> {
        let strand = self.strands.get_mut(key);
        let strand = strand.filter(|strand| strand.cx.run == issue.run && issue.is_step())?;
        issue.identify();
        strand.last_site = Some(issue.site);
        let Code::Async(_, journal) = &mut strand.code else {
            return Some(Address::Label(issue.name.take()));
        };
        let (number, limit) = (journal.steps.len(), self.limits.journal_steps);
        journal.steps.push(issue.name.take());
        if number == limit {
            let (cx, scene) = (strand.cx.clone(), strand.scene.to_string());
            self.announce(cx.stage(), || Event::LongJournal { run: cx.run, scene, limit });
        }
        Some(Address::Number(number))
    }

    fn do_job(&mut self, job: Job<G>, game: &mut G) {
        match job {
            Job::Open(opening) => self.open(opening, game),
            Job::Loose(issue) => self.do_loose(issue, game),
            Job::Close(step) => self.close_step(step),
            Job::Finish(strand, result) => self.finish_strand(strand, result),
            Job::DropDormant(strand) => self.drop_dormant(strand),
        }
    }

    #[inline]
    fn open(&mut self, opening: Opening<G>, game: &mut G) {
        match opening.issue.port {
            Some(_) => self.open_step(opening, game),
            None => self.do_unawaited(opening, game),
        }
    }

    fn do_unawaited(&mut self, Opening { strand, address, issue }: Opening<G>, game: &mut G) {
        let Some(run) = self.strands.get(strand).map(|it| it.run) else { return discard(issue) };
        if let Err(error) = self.perform(issue.run, issue.work, game) {
            let place = self.strands.get(strand).map(|it| it.place(&address, Some(issue.site)));
            self.fail_run(run, error, place);
        }
    }

    /// Nothing journals a loose order, which is harmless for an effect and fatal for a step.
    fn do_loose(&mut self, issue: Issue<G>, game: &mut G) {
        let (id, site, verb) = (issue.run, issue.site, issue.name.kind.0);
        let done = match issue.is_awaited() {
            true => Err(ErrorKind::StrayStep.into()),
            false => self.perform(id, issue.work, game),
        };
        if let (Err(error), Some(run)) = (done, self.run_keys.get(&id).copied()) {
            let place = self.runs.get(run).map(|run| Place {
                scene: run.cell.scene.to_string(),
                step: None,
                detail: Some(format!("{verb} at {}:{}", site.file(), site.line())),
            });
            self.fail_run(run, error, place);
        }
    }

    /// Does the work of a step that nobody awaits.
    fn perform(&mut self, run: RunId, work: Work<G>, game: &mut G) -> Result {
        match work {
            Work::Apply(effect) | Work::Cleanup(effect) => contain(|| {
                effect(game);
                Ok(())
            })?,
            Work::Tell(cue) => self.tell(run, cue)?,
            Work::Cancel(other) => {
                self.cell(other).inspect(|cell| cell.wish(|wishes| wishes.cancel = true));
            }
            dropped => discard(dropped),
        }
        Ok(())
    }

    pub(super) fn fail_run(&mut self, run: RunKey, error: Error, place: Option<Place>) {
        self.end_run(run, Outcome::Failed(error.at(place)));
    }
}
