//! Whom a cue waits for, and when it has heard enough.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::erased::AnyTicket;
use super::mailbox::Role;
use super::switchboard::{Audience, Office, Rank, Route};
use super::ticket::Seat;
use crate::base::arena::StepKey;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash::QuickMap;
use crate::base::shared::Name;
use crate::codec::Encoded;

/// Whose replies a cue needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quorum {
    Handler,
    All,
    First(usize),
}

impl Quorum {
    #[inline]
    pub(crate) fn role(self) -> Role {
        if self == Self::Handler { Role::Handler } else { Role::Participant }
    }

    /// Whether the cue, as it is now, accepts every reply in a result from [`Roster::record`].
    pub(crate) fn accepts(self, cue: &dyn AnyTicket, result: &Encoded) -> Result<bool> {
        let mut list = result.node().items();
        match self {
            Self::Handler => cue.accepts(result),
            Self::All => list.try_fold(true, |all, reply| Ok(all && cue.accepts(&reply.into())?)),
            Self::First(_) => {
                let mut replies = list.filter_map(|pair| pair.items().nth(1));
                replies.try_fold(true, |all, reply| Ok(all && cue.accepts(&reply.into())?))
            }
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Member {
    pub(crate) listener: Name,
    pub(crate) standing: Standing,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Standing {
    Waiting,
    Replied(Encoded),
    Dropped,
}

impl Member {
    pub(crate) fn waiting(listener: Name) -> Self {
        Self { listener, standing: Standing::Waiting }
    }

    fn is_waiting(&self) -> bool {
        matches!(self.standing, Standing::Waiting)
    }
}

pub(crate) enum Roster {
    /// Its name. Its one answer ends the step, so there is nothing more to keep.
    Handler(Name),
    Participants(Box<Participants>),
}

pub(crate) struct Participants {
    /// How many replies are enough, unless it takes them all.
    first: Option<usize>,
    members: Vec<Member>,
    replied: usize,
    waiting: usize,
}

impl Roster {
    /// Fixes the members: those who can answer at this moment, in the audience's order.
    #[inline]
    pub(crate) fn call(quorum: Quorum, cue: &dyn AnyTicket, audience: &Audience) -> Result<Self> {
        let handler = audience.in_role(Role::Handler).next();
        if quorum == Quorum::Handler {
            return Ok(Self::Handler(handler.ok_or_else(|| too_few(cue, 1, 0))?.listener.clone()));
        }
        let routes = audience.in_role(Role::Participant);
        let members = routes.map(|route| Member::waiting(route.listener.clone()));
        let all = Participants::new(quorum, members.collect());
        match (all.members.len(), handler) {
            (found, _) if found < all.needed() => Err(too_few(cue, all.needed(), found)),
            (0, Some(handler)) if quorum == Quorum::All => {
                let (cue, handler) = (cue.name().to_owned(), handler.listener.to_string());
                Err(ErrorKind::NoParticipant { cue, handler }.into())
            }
            _ => Ok(Self::Participants(all)),
        }
    }

    /// Whoever gave a reply that the patched cue no longer accepts is asked again.
    pub(crate) fn restore(
        quorum: Quorum,
        cue: &dyn AnyTicket,
        mut members: Vec<Member>,
    ) -> Result<Self> {
        for member in &mut members {
            if let Standing::Replied(reply) = &member.standing
                && !cue.accepts(reply)?
            {
                member.standing = Standing::Waiting;
            }
        }
        let roster = match (quorum, &members[..]) {
            (Quorum::Handler, [one]) if one.is_waiting() => {
                Some(Self::Handler(one.listener.clone()))
            }
            (Quorum::Handler, _) => None,
            _ => Some(Self::Participants(Participants::new(quorum, members))),
        };
        roster.filter(|roster| roster.verdict(cue).is_none()).ok_or_else(|| {
            Error::mismatch("its listeners do not fit the number of replies it needs")
        })
    }

    pub(crate) fn to_saved(&self) -> Vec<Member> {
        match self {
            Self::Handler(listener) => vec![Member::waiting(listener.clone())],
            Self::Participants(all) => all.members.clone(),
        }
    }

    #[inline]
    pub(crate) fn awaited(&self) -> usize {
        match self {
            Self::Handler(_) => 1,
            Self::Participants(all) => all.waiting,
        }
    }

    /// The index and name of each who has yet to answer.
    pub(crate) fn waiting(&self) -> impl Iterator<Item = (u32, &Name)> {
        let (handler, members) = match self {
            Self::Handler(listener) => (Some((0, listener)), &[][..]),
            Self::Participants(all) => (None, &all.members[..]),
        };
        let members = (0..).zip(members).filter(|(_, member)| member.is_waiting());
        handler.into_iter().chain(members.map(|(index, member)| (index, &member.listener)))
    }

    #[inline]
    pub(crate) fn awaits(&self, index: u32) -> bool {
        match self {
            Self::Handler(_) => true,
            Self::Participants(all) => {
                all.members.get(index as usize).is_some_and(Member::is_waiting)
            }
        }
    }

    #[inline]
    pub(crate) fn is_one_reply_short(&self) -> bool {
        match self {
            Self::Handler(_) => true,
            Self::Participants(all) => all.replied + 1 >= all.needed(),
        }
    }

    /// For a member whom it [awaits](Self::awaits). Gives the [`verdict`](Self::verdict).
    #[inline]
    pub(crate) fn record(
        &mut self,
        index: u32,
        standing: Standing,
        cue: &dyn AnyTicket,
    ) -> Option<Result<Encoded>> {
        match (self, standing) {
            (Self::Handler(_), Standing::Replied(reply)) => Some(Ok(reply)),
            (Self::Handler(listener), _) => Some(Err(unanswered(cue, listener))),
            (Self::Participants(all), standing) => {
                all.replied += usize::from(matches!(standing, Standing::Replied(_)));
                all.waiting -= 1;
                all.members.get_mut(index as usize)?.standing = standing;
                all.verdict(cue)
            }
        }
    }

    /// The step's result, once there are enough replies or there can no longer be.
    #[inline]
    pub(crate) fn verdict(&self, cue: &dyn AnyTicket) -> Option<Result<Encoded>> {
        match self {
            Self::Handler(_) => None,
            Self::Participants(all) => all.verdict(cue),
        }
    }
}

impl Participants {
    fn new(quorum: Quorum, members: Vec<Member>) -> Box<Self> {
        let first = if let Quorum::First(count) = quorum { Some(count) } else { None };
        let waiting = members.iter().filter(|member| member.is_waiting()).count();
        let mut all = Box::new(Self { first, members, replied: 0, waiting });
        all.replied = all.replies().count();
        all
    }

    fn needed(&self) -> usize {
        self.first.unwrap_or(self.members.len())
    }

    fn replies(&self) -> impl Iterator<Item = (&str, &Encoded)> {
        self.members.iter().filter_map(|member| match &member.standing {
            Standing::Replied(reply) => Some((&*member.listener, reply)),
            _ => None,
        })
    }

    fn verdict(&self, cue: &dyn AnyTicket) -> Option<Result<Encoded>> {
        if self.replied >= self.needed() {
            return Some(Ok(Encoded::list(self.replies().map(|(name, reply)| match self.first {
                Some(_) => Encoded::list([Encoded::text(name), reply.clone()]),
                None => reply.clone(),
            }))));
        }
        (self.replied + self.waiting < self.needed()).then(|| {
            let dropped = self.members.iter().find(|it| matches!(it.standing, Standing::Dropped));
            Err(unanswered(cue, dropped.map_or("", |member| &member.listener)))
        })
    }
}

/// Which listener has each open seat of a restored cue. Until the first tick, that may change.
pub(crate) struct Seating {
    indices: QuickMap<Office, u32>,
    chairs: BTreeMap<u32, Chair>,
}

#[derive(Default)]
struct Chair {
    turn: u32,
    taken_by: Option<Rank>,
    /// Whether its latest holder has dropped the request.
    is_let_go: bool,
}

impl Seating {
    pub(crate) fn new(roster: &Roster) -> Self {
        let office = |name: &Name| matches!(roster, Roster::Participants(_)).then(|| name.clone());
        Self {
            indices: roster.waiting().map(|(index, name)| (office(name), index)).collect(),
            chairs: roster.waiting().map(|(index, _)| (index, Chair::default())).collect(),
        }
    }

    /// Gives `route` the seat of its office, unless it has that already.
    pub(crate) fn seat(&mut self, route: &Route, step: StepKey) -> Option<Seat> {
        let index = *self.indices.get(&route.office()?)?;
        let chair = self.chairs.get_mut(&index).filter(|it| it.taken_by != Some(route.rank))?;
        chair.turn += u32::from(chair.taken_by.replace(route.rank).is_some());
        chair.is_let_go = false;
        Some(Seat { step, index, turn: chair.turn })
    }

    /// Gives `false` if the seat has changed hands since.
    pub(crate) fn let_go(&mut self, seat: Seat) -> bool {
        let chair = self.chairs.get_mut(&seat.index).filter(|chair| chair.turn == seat.turn);
        chair.map(|chair| chair.is_let_go = true).is_some()
    }

    /// The indices of the seats that nobody took, or that were let go.
    pub(crate) fn empty(&self) -> Vec<u32> {
        let empty = self.chairs.iter().filter(|(_, it)| it.taken_by.is_none() || it.is_let_go);
        empty.map(|(index, _)| *index).collect()
    }
}

#[cold]
fn too_few(cue: &dyn AnyTicket, needed: usize, found: usize) -> Error {
    ErrorKind::NoListener { cue: cue.name().to_owned(), needed, found }.into()
}

#[cold]
fn unanswered(cue: &dyn AnyTicket, listener: &str) -> Error {
    ErrorKind::Unanswered { cue: cue.name().to_owned(), listener: listener.to_owned() }.into()
}
