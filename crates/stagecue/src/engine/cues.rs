//! Sending cues and taking in their answers.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use super::Engine;
use super::records::{CueExtras, OpenCue, StepRecord, Wait};
use super::steps::Release;
use crate::arena::{RunKey, StepKey};
use crate::codec::Encoded;
use crate::cue::CueContext;
use crate::cue::erased::AnyTicket;
use crate::cue::lasting::LastingCue;
use crate::cue::mailbox::Listener;
use crate::cue::roster::{Quorum, Roster, Standing};
use crate::cue::subscription::Subscription;
use crate::cue::switchboard::{Audience, CueType};
use crate::cue::ticket::{Answer, Origin, Seat, Status, Ticket};
use crate::error::{Error, Result};
use crate::event::Event;
use crate::ids::{RunId, Stage};
use crate::save::format::SavedCue;

/// Whether a cue is going out for the first time, or was open in a save with this memo.
enum Sending {
    New,
    Restored(Encoded),
}

impl OpenCue {
    #[inline]
    fn send(&self, step: StepKey, audience: &Audience) {
        audience.ask(&self.ticket, |route| Some(Seat { step, index: self.roster.seat_of(route)? }));
    }
}

impl<G: 'static> Engine<G> {
    pub(crate) fn connect<M: 'static>(&mut self, new: Subscription<M>) -> Result<Listener<M>> {
        let rank = self.switchboard.next_rank();
        let (routes, listener) = new.into_routes(rank);
        self.switchboard.connect(&routes)?;
        let takes = |name: &str| routes.iter().map(|route| route.cue).find(|cue| cue.name == name);
        for ticket in self.restore_lasting(takes)? {
            self.audience_of(&ticket)?.only(rank).tell(&ticket);
        }
        Ok(listener)
    }

    /// Decodes the lasting cues whose types are known.
    pub(super) fn restore_lasting(
        &self,
        cue_type: impl Fn(&str) -> Option<CueType>,
    ) -> Result<Vec<Arc<dyn AnyTicket>>> {
        let restore = |LastingCue { cue, slot, stage, content }: &LastingCue| {
            let status = Status::revived(self.origin(None, stage));
            Some((cue_type(cue)?.decode)(content, status).map_err(|error| {
                Error::mismatch(format!("the lasting cue `{cue}` in slot `{slot}`: {error}"))
            }))
        };
        self.lasting.iter().filter_map(restore).collect()
    }

    pub(super) fn origin(&self, run: Option<RunId>, stage: &Stage) -> Arc<Origin> {
        Arc::new(Origin { run, stage: stage.clone(), inbox: self.inbox.clone() })
    }

    #[inline]
    pub(super) fn audience_of(&self, ticket: &Arc<dyn AnyTicket>) -> Result<Audience> {
        self.switchboard.audience(&**ticket, Some(&ticket.status().origin.stage))
    }

    pub(super) fn announce(&self, stage: &Stage, event: impl FnOnce() -> Event) {
        if self.switchboard.cue_type(<Event as crate::Cue>::NAME).is_none() {
            return;
        }
        let cue = event();
        let (run, heard_on) = (cue.run(), cue.run().map(|_| stage));
        let ticket: Arc<dyn AnyTicket> =
            Arc::new(Ticket { cue, status: Status::new(self.origin(run, stage)) });
        if let Ok(audience) = self.switchboard.audience(&*ticket, heard_on) {
            audience.tell(&ticket);
        }
    }

    #[inline]
    pub(super) fn cue_context(&mut self, run: RunKey) -> Result<CueContext<'_>> {
        let run = self.runs.get(run).ok_or_else(|| Error::failed("the cue's run has ended"))?;
        Ok(run.cue_context(&mut self.states, &self.limits))
    }

    /// Runs the cue's hook, records it if it lasts, and gives its memo.
    #[inline]
    fn prepare(
        &mut self,
        run: RunKey,
        ticket: &mut Arc<dyn AnyTicket>,
        sending: Sending,
        awaited: usize,
    ) -> Result<Encoded> {
        let ticket =
            Arc::get_mut(ticket).ok_or_else(|| Error::failed("the cue is already sent"))?;
        let mut context = self.cue_context(run)?;
        if let Sending::Restored(memo) = sending {
            (context.restored, context.memo) = (true, memo);
        }
        let slot = ticket.prepare(&mut context, awaited)?;
        let memo = context.memo;
        if let Some(slot) = slot {
            self.record_lasting(ticket, slot)?;
        }
        Ok(memo)
    }

    fn record_lasting(&mut self, ticket: &dyn AnyTicket, slot: String) -> Result {
        if !ticket.status().restored {
            let (stage, content) = (ticket.status().origin.stage.clone(), ticket.encode()?);
            self.lasting.insert(LastingCue { cue: ticket.name().to_owned(), slot, stage, content });
        }
        Ok(())
    }

    pub(super) fn tell(&mut self, run: RunId, mut ticket: Arc<dyn AnyTicket>) -> Result {
        let Some(&run) = self.run_keys.get(&run) else { return Ok(()) };
        self.prepare(run, &mut ticket, Sending::New, 0)?;
        self.tell_unless_skipped(run, &ticket, &self.audience_of(&ticket)?)
    }

    pub(super) fn ask(
        &mut self,
        key: StepKey,
        run: RunKey,
        mut ticket: Arc<dyn AnyTicket>,
        quorum: Quorum,
    ) -> Result {
        let audience = self.audience_of(&ticket)?;
        let roster = Roster::call(quorum, &*ticket, &audience)?;
        let memo = self.prepare(run, &mut ticket, Sending::New, roster.awaited())?;
        // It may end before it is sent, and observers must see it all the same.
        let may_end = quorum != Quorum::Handler || ticket.status().is_skipping();
        let kept = may_end.then(|| ticket.clone());
        self.await_replies(key, ticket, roster, memo, None)?;
        if may_end {
            self.conclude(key);
            self.offer_to_skip(key);
        }
        match self.open_cue(key) {
            Some(open) => open.send(key, &audience),
            None => kept.iter().for_each(|ticket| audience.notify(ticket)),
        }
        Ok(())
    }

    /// Opens a cue from a save. It is sent by [`resend`](Self::resend), once the load is certain.
    pub(super) fn restore_cue(
        &mut self,
        key: StepKey,
        run: RunKey,
        mut ticket: Arc<dyn AnyTicket>,
        quorum: Quorum,
        SavedCue { members, left, memo }: SavedCue,
    ) -> Result {
        let roster = Roster::restore(quorum, &*ticket, members)?;
        let awaited = roster.awaited();
        let memo = self.prepare(run, &mut ticket, Sending::Restored(memo), awaited)?;
        self.await_replies(key, ticket, roster, memo, left)
    }

    #[inline]
    fn await_replies(
        &mut self,
        key: StepKey,
        ticket: Arc<dyn AnyTicket>,
        roster: Roster,
        memo: Encoded,
        saved_left: Option<Duration>,
    ) -> Result {
        let (limit, default) = ticket.time_limit()?.unzip();
        let extras = (default.is_some() || !memo.is_null())
            .then(|| Box::new(CueExtras { default: default.unwrap_or_default(), memo }));
        let cue = OpenCue { ticket, roster, extras };
        self.set_wait(key, Wait::Cue(cue), limit.map(|limit| saved_left.unwrap_or(limit)));
        Ok(())
    }

    pub(super) fn open_cue(&self, key: StepKey) -> Option<&OpenCue> {
        match &self.steps.get(key)?.wait {
            Wait::Cue(cue) => Some(cue),
            _ => None,
        }
    }

    /// The members of a restored cue who have no listener to be asked again.
    pub(super) fn absent_members(&self, key: StepKey) -> Vec<usize> {
        let Some(cue) = self.open_cue(key) else { return Vec::new() };
        cue.roster.absent(&self.audience_of(&cue.ticket).unwrap_or_default())
    }

    pub(super) fn resend(&mut self, step: StepKey) {
        let Some(cue) = self.open_cue(step) else { return };
        match self.audience_of(&cue.ticket) {
            Ok(audience) => cue.send(step, &audience),
            Err(error) => self.settle(step, Err(error)),
        }
        for index in self.absent_members(step) {
            self.take_answer(Seat { step, index }, Answer::Dropped, Release::Soon);
        }
    }

    pub(super) fn collect_answers(&mut self) {
        if self.inbox.is_empty() {
            return;
        }
        let mut answers = mem::take(&mut self.answers);
        self.inbox.swap(&mut answers);
        for (seat, answer) in answers.drain(..) {
            self.take_answer(seat, answer, Release::Soon);
        }
        self.answers = answers;
    }

    /// Answers on behalf of every member who has not, for a time limit or for skip.
    pub(super) fn answer_for_all(&mut self, step: StepKey, reply: &Encoded, release: Release) {
        while let Some((index, _)) = self.open_cue(step).and_then(|cue| cue.roster.waiting().next())
        {
            self.take_answer(Seat { step, index }, Answer::Reply(reply.clone()), release);
        }
    }

    fn take_answer(&mut self, Seat { step: key, index }: Seat, answer: Answer, release: Release) {
        let Some(StepRecord { wait: Wait::Cue(open), run, .. }) = self.steps.get_mut(key) else {
            return;
        };
        let (cue, Some(run)) = (&*open.ticket, self.runs.get(*run)) else { return };
        let standing = match answer {
            Answer::Dropped => Ok(Standing::Dropped),
            Answer::Invalid(error) => Err(error),
            Answer::Reply(reply) => {
                let mut context = run.cue_context(&mut self.states, &self.limits);
                context.skip = context.skip.filter(|_| release == Release::Held);
                cue.on_reply(&reply, &mut context).map(|()| Standing::Replied(reply))
            }
        };
        match standing.map(|standing| open.roster.record(index, standing, cue)) {
            Ok(Some(result)) => self.settle_for(release, key, result),
            Ok(None) => {}
            Err(error) => self.settle(key, Err(error)),
        }
    }

    fn conclude(&mut self, key: StepKey) {
        let verdict = self.open_cue(key).and_then(|cue| cue.roster.verdict(&*cue.ticket));
        if let Some(result) = verdict {
            self.settle(key, result);
        }
    }
}
