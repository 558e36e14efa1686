//! The way from scenes to listeners and back, and the cues that outlast their steps.

use std::mem;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use super::reprise::{Repeated, Reprise};
use crate::base::error::{Error, Result};
use crate::base::ids::{RunId, Stage};
use crate::base::shared::{Name, Shared};
use crate::base::time::Nanos;
use crate::codec::Encoded;
use crate::cue::erased::AnyTicket;
use crate::cue::event::Event;
use crate::cue::lasting::{LastingCue, LastingCues};
use crate::cue::mailbox::{Listener, Mailbox, Role};
use crate::cue::subscription::Subscription;
use crate::cue::switchboard::{Audience, Rank, Route, Switchboard, To};
use crate::cue::ticket::{Answer, Fate, Flag, Inbox, Keeping, Origin, Seat, Status, Ticket};
use crate::cue::traits::Cue;
use crate::save::format::UnreadCue;

type AnyCue = Arc<dyn AnyTicket>;

pub(crate) struct Post {
    switchboard: Switchboard,
    /// The mailboxes that may hold a told cue.
    told: Vec<Weak<Mailbox>>,
    inbox: Arc<Inbox>,
    /// Empty. It changes places with the inbox's list, so that neither is allocated again.
    spare: Vec<(Seat, Answer)>,
    lasting: LastingCues,
    /// From a load until its first tick.
    pub(crate) reprise: Option<Reprise>,
}

impl Post {
    pub(crate) fn new(now: Nanos) -> Self {
        let (switchboard, told, spare, lasting, reprise) = Default::default();
        Self { switchboard, told, inbox: Arc::new(Inbox::new(now)), spare, lasting, reprise }
    }

    #[inline]
    pub(crate) fn inbox(&self) -> &Arc<Inbox> {
        &self.inbox
    }

    /// For a load. What `old` has sent is out of date from now on.
    pub(crate) fn take_listeners_from(&mut self, old: &mut Self) {
        old.inbox.close(Fate::Replaced);
        (self.switchboard, self.told) = (mem::take(&mut old.switchboard), mem::take(&mut old.told));
        self.switchboard.next_round();
    }

    /// A load and its first tick are one round, as no listener need read between them.
    #[inline]
    pub(crate) fn begin_tick(&mut self) {
        if self.reprise.is_none() {
            self.switchboard.next_round();
        }
    }

    /// [`Give back`](Self::give_back) the list.
    #[inline]
    pub(crate) fn take_answers(&mut self) -> Vec<(Seat, Answer)> {
        let mut answers = mem::take(&mut self.spare);
        self.inbox.swap(&mut answers);
        answers
    }

    #[inline]
    pub(crate) fn give_back(&mut self, empty: Vec<(Seat, Answer)>) {
        self.spare = empty;
    }

    pub(crate) fn connect<M: 'static>(
        &mut self,
        new: Subscription<M>,
    ) -> Result<(Vec<Rc<Route>>, Listener<M>)> {
        let (routes, listener) = new.into_routes(self.switchboard.next_rank());
        self.switchboard.connect(&routes)?;
        Ok((routes, listener))
    }

    #[inline]
    pub(crate) fn audience(&mut self, cue: &dyn AnyTicket, to: To<'_>) -> Result<Audience> {
        self.switchboard.audience(cue, Some(&cue.status().origin.stage), to)
    }

    fn status(&self, run: Option<RunId>, stage: &Stage) -> Status {
        Status::new(Arc::new(Origin { run, stage: stage.clone(), inbox: self.inbox.clone() }))
    }

    /// An event of a run is heard on its stage.
    #[inline]
    pub(crate) fn announce(&mut self, run: RunId, stage: &Stage, event: impl FnOnce() -> Event) {
        if self.switchboard.cue_type(Event::NAME, To::Everyone).is_some() {
            self.send_event(event(), self.status(Some(run), stage), Some(stage));
        }
    }

    pub(crate) fn announce_load(&mut self) {
        // With a slot, a listener that falls behind still gets it.
        let mut status = self.status(None, &Stage::main());
        status.keeping = Keeping::Slot(String::new());
        self.send_event(Event::Loaded, status, None);
    }

    fn send_event(&mut self, cue: Event, status: Status, heard_on: Option<&Stage>) {
        let ticket: AnyCue = Arc::new(Ticket { cue, status });
        if let Ok(audience) = self.switchboard.audience(&*ticket, heard_on, To::Everyone) {
            audience.tell(&ticket);
        }
    }

    pub(crate) fn tell(&mut self, cue: &AnyCue, audience: &Audience) {
        audience.tell(cue);
        for route in audience.routes().filter(|route| route.role != Role::Observer) {
            if !route.mailbox.has_been_told.replace(true) {
                if self.told.len() == self.told.capacity() {
                    self.told.retain(|mailbox| mailbox.strong_count() > 0);
                }
                self.told.push(Rc::downgrade(&route.mailbox));
            }
        }
    }

    pub(crate) fn record_lasting(&mut self, serial: u64, cue: &dyn AnyTicket) -> Result {
        let Some(slot) = cue.status().slot() else { return Ok(()) };
        let (content, stage) = (cue.encode()?, cue.status().origin.stage.clone());
        let unreadable = cue.read_back(&content).err();
        let cue = LastingCue { serial, cue: cue.name().into(), slot: slot.into(), stage, content };
        self.lasting.insert(cue, unreadable);
        Ok(())
    }

    pub(crate) fn clear_slot(&mut self, cue: &str, slot: &str) {
        self.lasting.clear(&(cue.into(), slot.into()));
    }

    pub(crate) fn lasting_on(&self, stage: Option<&Stage>) -> Vec<u64> {
        self.lasting.serials(stage)
    }

    /// `None` if none of them listens for it.
    fn decode(
        &self,
        cue: &Name,
        content: &Encoded,
        to: To<'_>,
        status: impl FnOnce() -> Status,
    ) -> Option<Result<AnyCue>> {
        Some((self.switchboard.cue_type(cue, to)?.decode)(content, status()))
    }

    fn decode_lasting(&self, lasting: &LastingCue, to: To<'_>) -> Result<Option<AnyCue>> {
        let LastingCue { cue, slot, stage, content, .. } = lasting;
        let status = || {
            let mut status = self.status(None, stage);
            (status.restored, status.keeping) = (true, Keeping::Slot(slot.to_string()));
            status
        };
        self.decode(cue, content, to, status).transpose().map_err(|error| {
            Error::mismatch(format!("the lasting cue `{cue}` in slot `{slot}`: {error}"))
        })
    }

    fn decode_unread(&self, unread: &UnreadCue, to: To<'_>) -> Result<Option<AnyCue>> {
        let UnreadCue { serial, cue, run, stage, content, .. } = unread;
        let status = || {
            let mut status = self.status(*run, stage);
            status.keeping = Keeping::Retold(*serial, Flag::default());
            status
        };
        let decoded = self.decode(cue, content, to, status).transpose();
        decoded.map_err(|error| Error::mismatch(format!("the unread cue `{cue}`: {error}")))
    }

    /// Whether the listeners that are connected here could be sent these.
    pub(crate) fn check(&self, lasting: &[LastingCue], unread: &[UnreadCue]) -> Result {
        lasting.iter().try_for_each(|cue| self.decode_lasting(cue, To::Everyone).map(drop))?;
        unread.iter().try_for_each(|cue| self.decode_unread(cue, To::Everyone).map(drop))
    }

    pub(crate) fn restore_lasting(&mut self, saved: &[LastingCue]) {
        saved.iter().for_each(|cue| self.lasting.insert(cue.clone(), None));
    }

    pub(crate) fn repeat_lasting(&mut self, serial: u64, to: To<'_>) -> Result {
        let Some(lasting) = self.lasting.get(serial) else { return Ok(()) };
        let Some(cue) = self.decode_lasting(lasting, to)? else { return Ok(()) };
        self.audience(&*cue, to).map(|audience| audience.tell(&cue))
    }

    /// Sends it to whoever now has its reader's office, unless another has read it already.
    pub(crate) fn repeat_unread(
        &mut self,
        unread: &UnreadCue,
        sent: &mut Option<(Rank, AnyCue)>,
        to: To<'_>,
    ) -> Result {
        let Some(cue) = self.decode_unread(unread, to)? else { return Ok(()) };
        let audience = self.audience(&*cue, to)?;
        let reader = audience.routes().find(|it| it.office().as_ref() == Some(&unread.participant));
        let Some(reader) = reader else { return Ok(()) };
        let is_recalled = |(rank, cue): &(Rank, AnyCue)| {
            *rank != reader.rank && taken_flag(cue).is_some_and(Flag::raise)
        };
        if sent.as_ref().is_none_or(is_recalled) {
            self.tell(&cue, &audience.only(reader.rank));
            *sent = Some((reader.rank, cue));
        }
        Ok(())
    }

    pub(crate) fn save_lasting(&mut self) -> Result<Shared<Vec<LastingCue>>> {
        self.lasting.save()
    }

    /// Told cues that a handler or a participant has yet to read.
    pub(crate) fn save_unread(&mut self) -> Result<Vec<UnreadCue>> {
        if self.reprise.is_some() {
            return Ok(self.unread_of_reprise());
        }
        let mut found = Vec::new();
        self.told.retain(|mailbox| {
            let Some(mailbox) = mailbox.upgrade() else { return false };
            let before = found.len();
            mailbox.sift(|unread, _| {
                found.extend(unread.iter().filter_map(|envelope| {
                    let office = envelope.role.office(&mailbox.listener)?;
                    let (Keeping::Told(serial) | Keeping::Retold(serial, _)) =
                        envelope.ticket.status().keeping
                    else {
                        return None;
                    };
                    Some((serial, office, envelope.ticket.clone()))
                }));
            });
            mailbox.has_been_told.set(found.len() > before);
            found.len() > before
        });
        found.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        let save = |(serial, participant, cue): (_, _, AnyCue)| {
            let (content, Origin { run, stage, .. }) = (cue.encode()?, &*cue.status().origin);
            cue.read_back(&content)?;
            let (cue, stage) = (cue.name().into(), stage.clone());
            Ok(UnreadCue { serial, cue, run: *run, stage, participant, content })
        };
        found.into_iter().map(save).collect()
    }

    /// With those whose readers have yet to connect.
    fn unread_of_reprise(&self) -> Vec<UnreadCue> {
        let is_read = |(_, cue): &(Rank, AnyCue)| taken_flag(cue).is_some_and(Flag::get);
        let repeats = self.reprise.iter().flat_map(Reprise::list);
        let unread = repeats.filter_map(|repeat| match &repeat.what {
            Repeated::Unread(cue, sent) if !sent.as_ref().is_some_and(is_read) => Some(cue.clone()),
            _ => None,
        });
        unread.collect()
    }
}

fn taken_flag(cue: &AnyCue) -> Option<&Flag> {
    if let Keeping::Retold(_, taken) = &cue.status().keeping { Some(taken) } else { None }
}
