//! A claim on an arbiter: whose it is, and how it ends.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, ready};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use stagecue_executor::Reply;

use crate::base::shared::Name;

/// Shares or borrows its text, so that a steady frame allocates nothing.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    Fixed(&'static str),
    Shared(Name),
}

impl std::ops::Deref for Source {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Fixed(name) => name,
            Self::Shared(name) => name,
        }
    }
}

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Source {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Name::deserialize(deserializer).map(Self::Shared)
    }
}

/// How long a claim lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClaimKind {
    /// For one frame: [`Arbiter::submit`](crate::Arbiter::submit).
    Submission,
    /// Until it is dropped: [`Arbiter::hold`](crate::Arbiter::hold).
    Hold,
    /// Until it completes or loses: [`Arbiter::command`](crate::Arbiter::command).
    Command,
}

/// One contender in the latest resolve.
#[derive(Clone, Debug)]
pub struct Standing<P> {
    pub(crate) source: Source,
    pub(crate) priority: P,
    pub(crate) kind: ClaimKind,
}

impl<P: Copy> Standing<P> {
    /// The system, or the scene, that made the claim.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The claim's priority.
    pub fn priority(&self) -> P {
        self.priority
    }

    /// What kind of claim it was.
    pub fn kind(&self) -> ClaimKind {
        self.kind
    }
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CommandEnd {
    /// It played to its end.
    Completed,
    /// It was [rescinded](crate::Arbiter::rescind), or the arbiter was dropped.
    Rescinded,
    /// Another claim outranked it, before it began or while it played.
    PushedOff,
}

/// Whether a command has won a resolve.
#[derive(Clone, Debug, Default)]
pub(crate) struct Playing(Arc<AtomicBool>);

impl Playing {
    pub(crate) fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// A hold or a command on an [`Arbiter`](crate::Arbiter). Await it, or poll its [`outcome`](Self::outcome).
#[must_use = "dropping a claim takes it back"]
pub struct Claim {
    reply: Reply<CommandEnd>,
    end: Option<CommandEnd>,
}

impl Claim {
    pub(super) fn new(reply: Reply<CommandEnd>) -> Self {
        Self { reply, end: None }
    }

    /// How it ended, or `None` while it stands.
    pub fn outcome(&mut self) -> Option<CommandEnd> {
        let fresh = || Some(self.reply.try_take()?.unwrap_or(CommandEnd::Rescinded));
        self.end = self.end.or_else(fresh);
        self.end
    }
}

impl Future for Claim {
    type Output = CommandEnd;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<CommandEnd> {
        let end = match self.end {
            Some(end) => end,
            None => ready!(Pin::new(&mut self.reply).poll(cx)).unwrap_or(CommandEnd::Rescinded),
        };
        Poll::Ready(*self.end.insert(end))
    }
}

impl fmt::Debug for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Claim").finish_non_exhaustive()
    }
}
