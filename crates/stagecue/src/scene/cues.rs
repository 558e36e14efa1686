//! Sending cues.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::handle::Scene;
use super::step::{Fallible, Step};
use crate::base::error::Result;
use crate::cue::erased::AnyTicket;
use crate::cue::roster::Quorum;
use crate::cue::ticket::Status;
use crate::cue::traits::Cue;
use crate::engine::order::Effect;
use crate::engine::wait::any::AnyWait;
use crate::engine::wait::ask::Ask;
use crate::journal::identity::{Identity, Kind, StepName};

/// # Cues
///
/// Observers see every cue. A step that is dropped, as by a cancel or a timeout, withdraws its cue.
impl<G: 'static> Scene<G> {
    /// Sends `cue` to its handler and gives the reply.
    ///
    /// The output is an error if there is no handler, or if it drops the request.
    #[inline]
    #[track_caller]
    pub fn ask<C: Cue>(&self, cue: C) -> Step<Result<C::Reply>> {
        self.ask_quorum(&Kind("ask", Some(C::NAME)), cue, Quorum::Handler)
    }

    /// Join-N: sends `cue` to each of its participants and waits for them all.
    ///
    /// The members are those connected when it is sent, and their replies come in the order in
    /// which they connected. The output is an error as soon as one drops the request.
    ///
    /// The cue's handler is not asked. With no participants there are no replies, unless there is
    /// a handler: passing over the only listener is [an error](crate::ErrorKind::NoParticipant).
    #[track_caller]
    pub fn ask_all<C: Cue>(&self, cue: C) -> Step<Result<Vec<C::Reply>>> {
        self.ask_quorum(&Kind("ask_all", Some(C::NAME)), cue, Quorum::All)
    }

    /// Like [`ask_all`](Self::ask_all), but goes on after `count` replies and withdraws the cue
    /// from the rest. Each reply comes with its participant's name.
    ///
    /// The output is an error once too few are left to make up the count.
    #[track_caller]
    #[expect(clippy::type_complexity, reason = "an alias would hide what the caller gets")]
    pub fn ask_first<C: Cue>(&self, count: usize, cue: C) -> Step<Result<Vec<(String, C::Reply)>>> {
        self.ask_quorum(&Kind("ask_first", Some(C::NAME)), cue, Quorum::First(count))
    }

    /// Sends `cue` to whoever listens, in any role, and does not wait.
    ///
    /// A load sends it again only if it is a [lasting](Cue::slot) one, or to a handler or a
    /// participant that had yet to read it at the save.
    #[track_caller]
    pub fn tell<C: Cue>(&self, cue: C) {
        let name = StepName::new(&Kind("tell", Some(C::NAME)), cue.identity());
        self.effect(name, Effect::Tell(self.ticket(cue)));
    }

    /// Forgets the [lasting](Cue::slot) `C` in `slot`, as when its actor has left the game, so that
    /// it is no longer saved or sent again. Listeners are not told.
    #[track_caller]
    pub fn clear_slot<C: Cue>(&self, slot: impl Into<String>) {
        let name = StepName::new(&Kind("clear_slot", Some(C::NAME)), Identity::NONE);
        self.effect(name, Effect::ClearSlot(Box::new((C::NAME, slot.into()))));
    }

    #[inline]
    #[track_caller]
    fn ask_quorum<C: Cue, T: DeserializeOwned + 'static>(
        &self,
        kind: &'static Kind,
        cue: C,
        quorum: Quorum,
    ) -> Step<Result<T>> {
        let name = StepName::new(kind, cue.identity());
        self.awaiting::<_, Fallible>(name, AnyWait::Ask(Ask::new(self.ticket(cue), quorum)))
    }

    #[inline]
    fn ticket<C: Cue>(&self, cue: C) -> Arc<dyn AnyTicket> {
        (C::eraser().ticket)(cue, Status::new(self.context.origin()))
    }
}
