//! Whom a cue waits for, and when it has heard enough.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::erased::AnyCue;
use super::switchboard::{Audience, Role, Route};
use crate::error::{Error, ErrorKind, Result};

/// Whose replies a cue needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quorum {
    Handler,
    All,
    First(usize),
}

impl Quorum {
    fn role(self) -> Role {
        match self {
            Self::Handler => Role::Handler,
            Self::All | Self::First(_) => Role::Participant,
        }
    }

    /// Whether the cue, as it is now, accepts every reply in a result from [`Roster::verdict`].
    pub(crate) fn accepts(self, cue: &dyn AnyCue, result: &Value) -> Result<bool> {
        let mut list = result.as_array().into_iter().flatten();
        match self {
            Self::Handler => cue.accepts(result),
            Self::All => list.try_fold(true, |all, reply| Ok(all && cue.accepts(reply)?)),
            Self::First(_) => list.try_fold(true, |all, pair| Ok(all && cue.accepts(&pair[1])?)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Member {
    pub(crate) listener: Arc<str>,
    pub(crate) standing: Standing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Standing {
    Waiting,
    Replied(Value),
    Dropped,
}

pub(crate) struct Roster {
    quorum: Quorum,
    members: Members,
}

/// Most cues have one, which then needs no allocation.
enum Members {
    One(Member),
    Many(Vec<Member>),
}

impl Members {
    #[inline]
    fn as_mut_slice(&mut self) -> &mut [Member] {
        match self {
            Self::One(member) => std::slice::from_mut(member),
            Self::Many(members) => members,
        }
    }
}

impl Roster {
    /// Fixes the members: those who can answer at this moment.
    #[inline]
    pub(crate) fn call(quorum: Quorum, cue: &str, audience: &Audience) -> Result<Self> {
        let member = |route: &Route| Member {
            listener: route.listener.clone(),
            standing: Standing::Waiting,
        };
        let mut routes = audience.in_role(quorum.role());
        let handler = (quorum == Quorum::Handler).then(|| routes.next()).flatten();
        let members = match handler {
            Some(handler) => Members::One(member(handler)),
            None => Members::Many(routes.map(member).collect()),
        };
        let roster = Self { quorum, members };
        let (needed, found) = (roster.needed(), roster.members().len());
        if found < needed {
            return Err(ErrorKind::NoListener { cue: cue.to_owned(), needed, found }.into());
        }
        Ok(roster)
    }

    /// Whoever gave a reply that the patched cue no longer accepts is asked again.
    pub(crate) fn restore(quorum: Quorum, cue: &dyn AnyCue, members: Vec<Member>) -> Result<Self> {
        let mut roster = Self { quorum, members: Members::Many(members) };
        for member in roster.members.as_mut_slice() {
            if let Standing::Replied(reply) = &member.standing
                && !cue.accepts(reply)?
            {
                member.standing = Standing::Waiting;
            }
        }
        if roster.verdict(cue.name()).is_some()
            || (quorum == Quorum::Handler && roster.members().len() > 1)
        {
            return Err(Error::mismatch("its listeners do not fit the number of replies it needs"));
        }
        Ok(roster)
    }

    #[inline]
    pub(crate) fn members(&self) -> &[Member] {
        match &self.members {
            Members::One(member) => std::slice::from_ref(member),
            Members::Many(members) => members,
        }
    }

    #[inline]
    fn needed(&self) -> usize {
        match self.quorum {
            Quorum::Handler => 1,
            Quorum::All => self.members().len(),
            Quorum::First(count) => count,
        }
    }

    pub(crate) fn waiting(&self) -> impl Iterator<Item = (usize, &Member)> {
        self.members()
            .iter()
            .enumerate()
            .filter(|(_, member)| matches!(member.standing, Standing::Waiting))
    }

    /// Gives the [`verdict`](Self::verdict).
    #[inline]
    pub(crate) fn record(
        &mut self,
        index: usize,
        standing: Standing,
        cue: &str,
    ) -> Option<Result<Value>> {
        match (self.quorum, standing) {
            (Quorum::Handler, Standing::Replied(reply)) => Some(Ok(reply)),
            (_, standing) => {
                self.members.as_mut_slice().get_mut(index)?.standing = standing;
                self.verdict(cue)
            }
        }
    }

    /// The member that `route` answers for. The handler may have been renamed since a save.
    #[inline]
    pub(crate) fn seat_of(&self, route: &Route) -> Option<usize> {
        let fits = |member: &Member| {
            route.role == self.quorum.role()
                && (route.role == Role::Handler || route.listener == member.listener)
        };
        self.waiting().find(|(_, member)| fits(member)).map(|(index, _)| index)
    }

    /// The members who are still awaited but are not in `audience`.
    pub(crate) fn absent(&self, audience: &Audience) -> Vec<usize> {
        let present: Vec<_> =
            audience.in_role(self.quorum.role()).filter_map(|route| self.seat_of(route)).collect();
        self.waiting().map(|(index, _)| index).filter(|index| !present.contains(index)).collect()
    }

    /// The step's result, once there are enough replies or there can no longer be.
    pub(crate) fn verdict(&self, cue: &str) -> Option<Result<Value>> {
        let mut replies = self.members().iter().filter_map(|member| match &member.standing {
            Standing::Replied(reply) => Some((&*member.listener, reply)),
            _ => None,
        });
        let count = replies.clone().count();
        if count >= self.needed() {
            return Some(Ok(match self.quorum {
                Quorum::Handler => replies.next()?.1.clone(),
                Quorum::All => replies.map(|(_, reply)| reply.clone()).collect(),
                Quorum::First(_) => {
                    replies.map(|(name, reply)| vec![name.into(), reply.clone()]).collect()
                }
            }));
        }
        (count + self.waiting().count() < self.needed()).then(|| {
            let dropped = self.members().iter().find(|member| member.standing == Standing::Dropped);
            let listener = dropped.map(|member| member.listener.to_string()).unwrap_or_default();
            Err(ErrorKind::Unanswered { cue: cue.to_owned(), listener }.into())
        })
    }
}
