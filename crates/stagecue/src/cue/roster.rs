//! Whom a cue waits for, and when it has heard enough.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::erased::AnyTicket;
use super::switchboard::{Audience, Role, Route};
use crate::codec::Encoded;
use crate::error::{Error, ErrorKind, Result};

/// Whose replies a cue needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quorum {
    Handler,
    All,
    First(usize),
}

impl Quorum {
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Member {
    pub(crate) listener: String,
    pub(crate) standing: Standing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Standing {
    Waiting,
    Replied(Encoded),
    Dropped,
}

impl Member {
    pub(crate) fn waiting(listener: &str) -> Self {
        Self { listener: listener.to_owned(), standing: Standing::Waiting }
    }

    fn is_waiting(&self) -> bool {
        matches!(self.standing, Standing::Waiting)
    }
}

pub(crate) enum Roster {
    /// Its name. Its one answer ends the step, so there is nothing more to keep.
    Handler(Rc<str>),
    Participants(Box<Participants>),
}

pub(crate) struct Participants {
    /// How many replies are enough, unless it takes them all.
    first: Option<usize>,
    members: Vec<Member>,
}

impl Roster {
    /// Fixes the members: those who can answer at this moment.
    #[inline]
    pub(crate) fn call(quorum: Quorum, cue: &dyn AnyTicket, audience: &Audience) -> Result<Self> {
        if quorum != Quorum::Handler {
            return Participants::call(quorum, cue, audience).map(Self::Participants);
        }
        let handler = audience.in_role(Role::Handler).next().ok_or_else(|| too_few(cue, 1, 0))?;
        Ok(Self::Handler(handler.listener.clone()))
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
                Some(Self::Handler((*one.listener).into()))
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
            Self::Handler(listener) => vec![Member::waiting(listener)],
            Self::Participants(all) => all.members.clone(),
        }
    }

    #[inline]
    pub(crate) fn awaited(&self) -> usize {
        if matches!(self, Self::Handler(_)) { 1 } else { self.waiting().count() }
    }

    /// The index and name of each who has yet to answer.
    #[inline]
    pub(crate) fn waiting(&self) -> impl Iterator<Item = (usize, &str)> {
        let (handler, members) = match self {
            Self::Handler(listener) => (Some((0, &**listener)), &[][..]),
            Self::Participants(all) => (None, &all.members[..]),
        };
        let members = members.iter().enumerate().filter(|(_, member)| member.is_waiting());
        handler.into_iter().chain(members.map(|(index, member)| (index, &*member.listener)))
    }

    /// Gives the [`verdict`](Self::verdict).
    #[inline]
    pub(crate) fn record(
        &mut self,
        index: usize,
        standing: Standing,
        cue: &dyn AnyTicket,
    ) -> Option<Result<Encoded>> {
        match (self, standing) {
            (Self::Handler(_), Standing::Replied(reply)) => Some(Ok(reply)),
            (Self::Handler(listener), _) => Some(Err(unanswered(cue, listener))),
            (Self::Participants(all), standing) => {
                all.members.get_mut(index)?.standing = standing;
                all.verdict(cue)
            }
        }
    }

    /// The member that `route` answers for. The handler may have been renamed since a save.
    #[inline]
    pub(crate) fn seat_of(&self, route: &Route) -> Option<usize> {
        match (self, route.role) {
            (Self::Handler(_), Role::Handler) => Some(0),
            (Self::Participants(all), Role::Participant) => {
                all.members.iter().position(|it| it.is_waiting() && it.listener == *route.listener)
            }
            _ => None,
        }
    }

    /// The members who are still awaited but are not in `audience`.
    pub(crate) fn absent(&self, audience: &Audience) -> Vec<usize> {
        let is_present = |index| audience.routes().any(|route| self.seat_of(route) == Some(index));
        self.waiting().map(|(index, _)| index).filter(|index| !is_present(*index)).collect()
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
        Box::new(Self { first, members })
    }

    fn call(quorum: Quorum, cue: &dyn AnyTicket, audience: &Audience) -> Result<Box<Self>> {
        let routes = audience.in_role(Role::Participant);
        let all = Self::new(quorum, routes.map(|route| Member::waiting(&route.listener)).collect());
        let (needed, found) = (all.needed(), all.members.len());
        if found < needed { Err(too_few(cue, needed, found)) } else { Ok(all) }
    }

    fn needed(&self) -> usize {
        self.first.unwrap_or(self.members.len())
    }

    fn verdict(&self, cue: &dyn AnyTicket) -> Option<Result<Encoded>> {
        let replies = self.members.iter().filter_map(|member| match &member.standing {
            Standing::Replied(reply) => Some((&*member.listener, reply)),
            _ => None,
        });
        let count = replies.clone().count();
        if count >= self.needed() {
            return Some(Ok(Encoded::list(replies.map(|(name, reply)| match self.first {
                Some(_) => Encoded::list([Encoded::text(name), reply.clone()]),
                None => reply.clone(),
            }))));
        }
        let waiting = self.members.iter().filter(|member| member.is_waiting()).count();
        (count + waiting < self.needed()).then(|| {
            let dropped = self.members.iter().find(|it| matches!(it.standing, Standing::Dropped));
            Err(unanswered(cue, dropped.map_or("", |member| &member.listener)))
        })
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
