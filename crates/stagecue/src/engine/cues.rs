//! Sending cues and taking in their answers.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::Engine;
use super::records::{OpenCue, StepRecord, Wait};
use super::steps::Release;
use crate::arena::{RunKey, StepKey};
use crate::cue::CueContext;
use crate::cue::erased::{AnyCue, AnyTicket, Erased};
use crate::cue::lasting::LastingCue;
use crate::cue::mailbox::Listener;
use crate::cue::roster::{Quorum, Roster, Standing};
use crate::cue::subscription::Subscription;
use crate::cue::switchboard::{Audience, CueType};
use crate::cue::ticket::{Answer, Origin, Seat, Status};
use crate::error::{Error, Result};
use crate::event::Event;
use crate::ids::{RunId, Stage};
use crate::save::format::SavedCue;

/// Whether a cue is going out for the first time, or was open in a save with this memo.
enum Sending {
    New,
    Restored(Value),
}

struct Sealed {
    ticket: Arc<dyn AnyTicket>,
    memo: Option<Box<Value>>,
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
            let decoded = (cue_type(cue)?.decode)(content).map_err(|error| {
                Error::mismatch(format!("the lasting cue `{cue}` in slot `{slot}`: {error}"))
            });
            let origin =
                Origin { restored: true, lasting: true, ..Origin::new(None, stage.clone()) };
            Some(decoded.map(|cue| cue.seal(Status::new(origin, &self.inbox, 0))))
        };
        self.lasting.iter().filter_map(restore).collect()
    }

    pub(super) fn audience_of(&self, ticket: &Arc<dyn AnyTicket>) -> Result<Audience> {
        self.switchboard.audience(ticket.cue(), Some(&ticket.status().origin.stage))
    }

    pub(super) fn announce(&self, stage: &Stage, event: impl FnOnce() -> Event) {
        if self.switchboard.cue_type(<Event as crate::Cue>::NAME).is_none() {
            return;
        }
        let event = event();
        let (run, heard_on) = (event.run(), event.run().map(|_| stage));
        let origin = Origin::new(run, stage.clone());
        let ticket = Box::new(Erased(event)).seal(Status::new(origin, &self.inbox, 0));
        if let Ok(audience) = self.switchboard.audience(ticket.cue(), heard_on) {
            audience.tell(&ticket);
        }
    }

    pub(super) fn cue_context(&mut self, run: RunKey) -> Result<CueContext<'_>> {
        let run = self.runs.get(run).ok_or_else(|| Error::failed("the cue's run has ended"))?;
        Ok(run.cue_context(&mut self.states, &self.limits))
    }

    /// Runs the cue's hook, records it if it lasts, and makes what listeners will share.
    fn seal(
        &mut self,
        run: RunKey,
        mut cue: Box<dyn AnyCue>,
        sending: Sending,
        awaited: usize,
    ) -> Result<Sealed> {
        let mut context = self.cue_context(run)?;
        if let Sending::Restored(memo) = sending {
            (context.restored, context.memo) = (true, memo);
        }
        cue.on_send(&mut context)?;
        let CueContext { run, stage, skip, restored, memo, .. } = context;
        let (stage, slot) = (stage.clone(), cue.slot()?);
        let origin = Origin { run: Some(run), stage, restored, lasting: slot.is_some() };
        if let Some(slot) = slot.filter(|_| !restored) {
            let (stage, content) = (origin.stage.clone(), cue.encode()?);
            self.lasting.insert(LastingCue { cue: cue.name().to_owned(), slot, stage, content });
        }
        let status = Status::new(origin, &self.inbox, awaited);
        status.set_skipping(skip.is_some());
        Ok(Sealed { ticket: cue.seal(status), memo: (!memo.is_null()).then(|| Box::new(memo)) })
    }

    pub(super) fn tell(&mut self, run: RunId, cue: Box<dyn AnyCue>) -> Result {
        let Some(&run) = self.run_keys.get(&run) else { return Ok(()) };
        let ticket = self.seal(run, cue, Sending::New, 0)?.ticket;
        self.tell_unless_skipped(run, &ticket, &self.audience_of(&ticket)?)
    }

    pub(super) fn ask(
        &mut self,
        key: StepKey,
        run: RunKey,
        cue: Box<dyn AnyCue>,
        quorum: Quorum,
    ) -> Result {
        let stage = self.runs.get(run).map(|run| &run.cell.stage);
        let audience = self.switchboard.audience(&*cue, stage)?;
        let roster = Roster::call(quorum, cue.name(), &audience)?;
        let sealed = self.seal(run, cue, Sending::New, roster.members().len())?;
        let ticket = sealed.ticket.clone();
        self.await_replies(key, sealed, roster, None)?;
        self.conclude(key);
        self.offer_to_skip(key);
        self.send(key, &ticket, &audience);
        Ok(())
    }

    /// Opens a cue from a save. It is sent by [`resend`](Self::resend), once the load is certain.
    pub(super) fn restore_cue(
        &mut self,
        key: StepKey,
        run: RunKey,
        cue: Box<dyn AnyCue>,
        quorum: Quorum,
        SavedCue { members, left, memo }: SavedCue,
    ) -> Result {
        let roster = Roster::restore(quorum, &*cue, members)?;
        let sealed = self.seal(run, cue, Sending::Restored(memo), roster.waiting().count())?;
        self.await_replies(key, sealed, roster, left)
    }

    fn await_replies(
        &mut self,
        key: StepKey,
        Sealed { ticket, memo }: Sealed,
        roster: Roster,
        saved_left: Option<Duration>,
    ) -> Result {
        let (limit, default) = ticket.cue().time_limit()?.unzip();
        let cue = OpenCue { ticket, roster, default: default.map(Box::new), memo };
        self.set_wait(key, Wait::Cue(cue), limit.map(|limit| saved_left.unwrap_or(limit)));
        Ok(())
    }

    pub(super) fn open_cue(&self, key: StepKey) -> Option<&OpenCue> {
        match &self.steps.get(key)?.wait {
            Wait::Cue(cue) => Some(cue),
            _ => None,
        }
    }

    fn send(&self, step: StepKey, ticket: &Arc<dyn AnyTicket>, audience: &Audience) {
        match self.open_cue(step) {
            Some(OpenCue { roster, .. }) => {
                audience.ask(ticket, |route| Some(Seat { step, index: roster.seat_of(route)? }));
            }
            None => audience.notify(ticket),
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
            Ok(audience) => self.send(step, &cue.ticket, &audience),
            Err(error) => self.settle(step, Err(error)),
        }
        for index in self.absent_members(step) {
            self.take_answer(Seat { step, index }, Answer::Dropped, Release::Soon);
        }
    }

    pub(super) fn collect_answers(&mut self) {
        let mut answers = mem::take(&mut self.answers);
        self.inbox.swap(&mut answers);
        for (seat, answer) in answers.drain(..) {
            self.take_answer(seat, answer, Release::Soon);
        }
        self.answers = answers;
    }

    /// Answers on behalf of every member who has not, for a time limit or for skip.
    pub(super) fn answer_for_all(&mut self, step: StepKey, reply: &Value, release: Release) {
        while let Some((index, _)) = self.open_cue(step).and_then(|cue| cue.roster.waiting().next())
        {
            self.take_answer(Seat { step, index }, Answer::Reply(reply.clone()), release);
        }
    }

    fn take_answer(&mut self, Seat { step: key, index }: Seat, answer: Answer, release: Release) {
        let Some(StepRecord { wait: Wait::Cue(open), run, .. }) = self.steps.get_mut(key) else {
            return;
        };
        let (cue, Some(run)) = (open.ticket.cue(), self.runs.get(*run)) else { return };
        let standing = match answer {
            Answer::Dropped => Ok(Standing::Dropped),
            Answer::Invalid(error) => Err(error),
            Answer::Reply(reply) => {
                let mut context = run.cue_context(&mut self.states, &self.limits);
                context.skip = context.skip.filter(|_| release == Release::Held);
                cue.on_reply(&reply, &mut context).map(|()| Standing::Replied(reply))
            }
        };
        match standing.map(|standing| open.roster.record(index, standing, cue.name())) {
            Ok(Some(result)) => self.settle_for(release, key, result),
            Ok(None) => {}
            Err(error) => self.settle(key, Err(error)),
        }
    }

    fn conclude(&mut self, key: StepKey) {
        let verdict =
            self.open_cue(key).and_then(|cue| cue.roster.verdict(cue.ticket.cue().name()));
        if let Some(result) = verdict {
            self.settle(key, result);
        }
    }
}
