//! Waiting for the replies to a cue.

use std::sync::Arc;
use std::time::Duration;

use super::contract::{Change, Game, Reach, Verdict, WAITING, Wait, misfit};
use super::sending::{Sending, prepare, skip_answer, unsent};
use crate::base::error::Result;
use crate::base::time::{Mark, Nanos};
use crate::codec::Encoded;
use crate::cue::erased::AnyTicket;
use crate::cue::mailbox::Role;
use crate::cue::roster::{Member, Quorum, Roster, Seating, Standing};
use crate::cue::switchboard::To;
use crate::cue::ticket::{Answer, Seat, Stopwatch};
use crate::engine::parts::clocks::Alarm;
use crate::engine::parts::track::Nature;
use crate::inspect::report::WaitReport;
use crate::save::format::{Progress, SavedCue};

/// The scene's hold on its cue. Dropping it withdraws the cue.
pub(crate) struct Sent(Arc<dyn AnyTicket>);

pub(crate) struct Ask {
    ticket: Sent,
    quorum: Quorum,
    /// `None` until it is open.
    roster: Option<Roster>,
    extras: Option<Box<Extras>>,
}

/// What few cues have.
#[derive(Default)]
struct Extras {
    /// The reply to take when the time limit passes.
    default: Encoded,
    memo: Encoded,
    restored: Option<Restored>,
}

struct Restored {
    seating: Seating,
    /// Whether it has gone out to those who do not answer it.
    announced: bool,
}

/// Who gives a reply.
#[derive(PartialEq)]
enum By {
    Listener,
    Skip,
}

impl Ask {
    pub(crate) fn new(ticket: Arc<dyn AnyTicket>, quorum: Quorum) -> Self {
        Self { ticket: Sent(ticket), quorum, roster: None, extras: None }
    }

    /// Gives its cue, unless a listener still has that and must see it end.
    #[inline]
    pub(super) fn end(self) -> Option<Sent> {
        Some(self.ticket).filter(|ticket| !ticket.is_shared())
    }

    /// For a cue with a time limit or a memo, or whose stopwatch goes on from `saved`.
    fn equip(
        &mut self,
        (limit, memo): (Option<(Duration, Encoded)>, Encoded),
        saved: Stopwatch,
        reach: &mut Reach<'_>,
    ) -> Result {
        let ((limit, default), now) = (limit.unzip(), reach.parts.clocks.now());
        let left = limit.map(|limit| saved.deadline.map_or(limit.into(), |it| it.ahead_of(now)));
        if let Some(left) = left {
            reach.alarm.set(Alarm::Timer(Mark::Frozen(left)));
        }
        let default = default.unwrap_or_default();
        self.extras = Some(Box::new(Extras { default, memo, restored: None }));
        let status = unsent(&mut self.ticket.0)?.status_mut();
        status.paused.set(reach.run.cell.paused.get());
        status.time_by(stopwatch(saved.began, reach));
        Ok(())
    }

    #[inline]
    fn take(&mut self, index: u32, answer: Answer, by: &By, reach: &mut Reach<'_>) -> Verdict {
        let Some(roster) = self.roster.as_mut().filter(|it| it.awaits(index)) else {
            return WAITING;
        };
        let standing = match answer {
            Answer::Dropped => Standing::Dropped,
            Answer::Invalid(error) => return Err(error),
            Answer::Reply(reply) => {
                let parts = &mut *reach.parts;
                let mut context = reach.run.cue_context(&mut parts.states, &parts.limits);
                context.skip = context.skip.filter(|_| *by == By::Skip);
                context.last_reply = roster.is_one_reply_short();
                self.ticket.0.on_reply(&reply, &mut context)?;
                Standing::Replied(reply)
            }
        };
        roster.record(index, standing, &*self.ticket.0).transpose()
    }

    /// Gives each of `members` the same answer, until that is enough.
    fn take_for(
        &mut self,
        members: Vec<u32>,
        answer: impl Fn() -> Answer,
        by: &By,
        reach: &mut Reach<'_>,
    ) -> Verdict {
        let mut verdicts = members.into_iter().map(|index| self.take(index, answer(), by, reach));
        verdicts.find_map(Result::transpose).transpose()
    }

    fn waiting(&self) -> Vec<u32> {
        self.roster.iter().flat_map(Roster::waiting).map(|(index, _)| index).collect()
    }

    fn restored(&mut self) -> Option<&mut Restored> {
        self.extras.as_mut()?.restored.as_mut()
    }
}

#[inline]
fn stopwatch(began: Mark, reach: &Reach<'_>) -> Stopwatch {
    let (now, is_paused) = (reach.parts.clocks.now(), reach.run.cell.paused.get());
    let set = |mark: Mark| if is_paused { mark.frozen(now) } else { mark.thawed(now) };
    let deadline = if let Alarm::Timer(left) = reach.alarm.get() { Some(set(left)) } else { None };
    Stopwatch { began: set(began), deadline }
}

impl Wait for Ask {
    fn nature(&self) -> Nature {
        Nature::Outside
    }

    fn begin(&mut self, reach: &mut Reach<'_>, _: Game<'_>) -> Verdict {
        let audience = reach.parts.post.audience(&*self.ticket.0, To::Everyone)?;
        let roster = Roster::call(self.quorum, &*self.ticket.0, &audience)?;
        let ticket = unsent(&mut self.ticket.0)?;
        let needs_nobody = roster.verdict(ticket);
        let memo = prepare(reach.parts, reach.run, ticket, Sending::New(reach.serial))?;
        let limit = ticket.time_limit()?;
        ticket.status_mut().open(roster.awaited(), reach.parts.clocks.now());
        if limit.is_some() || !memo.is_null() || reach.run.cell.paused.get() {
            let fresh = Stopwatch { began: Mark::Frozen(Nanos::ZERO), deadline: None };
            self.equip((limit, memo), fresh, reach)?;
        }
        self.roster = Some(roster);
        if let Some(result) = needs_nobody.or_else(|| self.skip(reach).transpose()) {
            // It has ended before it was sent, and observers must see it all the same.
            self.ticket.0.status().close();
            audience.notify(&self.ticket.0);
            return result.map(Some);
        }
        let (step, role, mut indices) = (reach.step, self.quorum.role(), 0..);
        audience.ask(&self.ticket.0, |route| {
            (route.role == role).then(|| indices.next())?.map(|index| Seat { step, index, turn: 0 })
        });
        WAITING
    }

    fn save(&self, deadline: Option<Mark>) -> Result<Progress> {
        Ok(Progress::Cue(Box::new(SavedCue {
            members: self.roster.as_ref().ok_or_else(misfit)?.to_saved(),
            began: self.ticket.0.status().stopwatch().began,
            deadline,
            memo: self.extras.as_ref().map(|extras| extras.memo.clone()).unwrap_or_default(),
        })))
    }

    fn restore(&mut self, saved: &Progress, reach: &mut Reach<'_>) -> Result {
        let SavedCue { members, began, deadline, memo } = match (saved, self.quorum) {
            (Progress::Cue(saved), _) => SavedCue::clone(saved),
            // The scene never saw this reply, so a patch that refuses it can simply ask again.
            (Progress::Settled(..), Quorum::Handler) => SavedCue {
                members: vec![Member::waiting("handler".into())],
                began: Mark::Frozen(Nanos::ZERO),
                deadline: None,
                memo: Encoded::Null,
            },
            _ => return Err(misfit()),
        };
        let roster = Roster::restore(self.quorum, &*self.ticket.0, members)?;
        let restored = Restored { seating: Seating::new(&roster), announced: false };
        let ticket = unsent(&mut self.ticket.0)?;
        let memo = prepare(reach.parts, reach.run, ticket, Sending::Restored(memo))?;
        let limit = ticket.time_limit()?;
        ticket.status_mut().open(roster.awaited(), reach.parts.clocks.now());
        self.equip((limit, memo), Stopwatch { began, deadline }, reach)?;
        self.roster = Some(roster);
        self.extras.get_or_insert_default().restored = Some(restored);
        self.ticket.0.status().provisional.set(true);
        Ok(())
    }

    fn repeat(&mut self, to: To<'_>, reach: &mut Reach<'_>) -> Verdict {
        let (ticket, role) = (self.ticket.0.clone(), self.quorum.role());
        let audience = reach.parts.post.audience(&*ticket, to)?;
        let Some(restored) = self.restored() else { return WAITING };
        let is_news = !std::mem::replace(&mut restored.announced, true) || to.is_newcomer();
        for routes in audience.listeners() {
            let answering = routes.iter().find(|route| route.role == role);
            let seat = answering.and_then(|route| restored.seating.seat(route, reach.step));
            let looking = match ticket.status().slot() {
                Some(_) => routes.first(),
                None => routes.last().filter(|route| route.role == Role::Observer),
            };
            if let Some(seat) = seat.filter(|_| role == Role::Handler) {
                ticket.status().give_away(seat.turn);
            }
            let route = seat.and(answering).or(looking.filter(|_| is_news));
            route.inspect(|route| audience.send(route, &ticket, seat));
        }
        WAITING
    }

    fn revive(&mut self, reach: &mut Reach<'_>, _: Game<'_>) -> Verdict {
        self.ticket.0.status().provisional.set(false);
        let restored = self.extras.as_mut().and_then(|extras| extras.restored.take());
        let Some(Restored { seating, .. }) = restored else { return WAITING };
        self.take_for(seating.empty(), || Answer::Dropped, &By::Listener, reach)
    }

    fn ring(&mut self, reach: &mut Reach<'_>) -> Verdict {
        let default = self.extras.as_ref().map(|extras| extras.default.clone()).unwrap_or_default();
        self.take_for(self.waiting(), || Answer::Reply(default.clone()), &By::Listener, reach)
    }

    fn answer(&mut self, seat: Seat, answer: Answer, reach: &mut Reach<'_>) -> Verdict {
        if let (Answer::Dropped, Some(restored)) = (&answer, self.restored()) {
            // Until the first tick, another listener may take the seat.
            if !restored.seating.let_go(seat) || reach.parts.post.reprise.is_some() {
                return WAITING;
            }
        }
        self.take(seat.index, answer, &By::Listener, reach)
    }

    fn adapt(&mut self, _: Change, reach: &mut Reach<'_>, _: Game<'_>) -> Result {
        let status = self.ticket.0.status();
        status.paused.set(reach.run.cell.paused.get());
        status.skipping.set(reach.run.skip().is_some());
        status.set_stopwatch(stopwatch(status.stopwatch().began, reach));
        Ok(())
    }

    fn retime(&self, deadline: Mark) {
        let status = self.ticket.0.status();
        status.set_stopwatch(Stopwatch { deadline: Some(deadline), ..status.stopwatch() });
    }

    #[inline]
    fn skip(&mut self, reach: &mut Reach<'_>) -> Verdict {
        let Some(reply) = skip_answer(reach.parts, reach.run, &*self.ticket.0)? else {
            return WAITING;
        };
        reach.release = reach.run.hold();
        self.take_for(self.waiting(), || Answer::Reply(reply.clone()), &By::Skip, reach)
    }

    fn accepts(&self, result: &Encoded) -> Result<bool> {
        self.quorum.accepts(&*self.ticket.0, result)
    }

    fn content(&self) -> u64 {
        self.ticket.0.digest()
    }

    fn cue(&self) -> Option<&dyn AnyTicket> {
        Some(&*self.ticket.0)
    }

    fn report(&self, report: &mut WaitReport) {
        let waiting = self.roster.iter().flat_map(Roster::waiting);
        report.listeners = waiting.map(|(_, listener)| listener.to_string()).collect();
    }
}

impl Sent {
    /// Usually the listener has answered and let go.
    #[inline]
    fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

impl Drop for Sent {
    #[inline]
    fn drop(&mut self) {
        if self.is_shared() {
            self.0.status().close();
        }
    }
}
