//! Sending cues.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::Scene;
use super::order::Work;
use super::step::{Step, fallible};
use crate::cue::Cue;
use crate::cue::erased::AnyTicket;
use crate::cue::roster::Quorum;
use crate::cue::ticket::{Status, Ticket};
use crate::error::Result;
use crate::identity::{Identity, Kind, StepName};

/// # Cues
///
/// Observers see every cue. A step that is dropped, as by a cancel or a timeout, withdraws its cue.
impl<G: 'static> Scene<G> {
    /// Sends `cue` to its handler and gives the reply.
    ///
    /// The output is an error if there is no handler, or if it drops the request.
    #[track_caller]
    pub fn ask<C: Cue>(&self, cue: C) -> Step<Result<C::Reply>> {
        self.ask_quorum(&Kind("ask", Some(C::NAME)), cue, Quorum::Handler)
    }

    /// Join-N: sends `cue` to each of its participants and waits for them all.
    ///
    /// The members are those connected when it is sent, and their replies come in the order in
    /// which they connected. With none there are no replies. The output is an error as soon as
    /// one drops the request. The cue's handler is not asked.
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
    /// It counts as done once sent, so a load does not send it again unless it is a
    /// [lasting](Cue::slot) one. Use [`ask`](Self::ask) for what a save must not miss.
    #[track_caller]
    pub fn tell<C: Cue>(&self, cue: C) {
        let name = StepName::new(&Kind("tell", Some(C::NAME)), cue.identity());
        self.issue(name, Work::Tell(self.ticket(cue)), None);
    }

    #[inline(always)]
    #[track_caller]
    fn ask_quorum<C: Cue, T: DeserializeOwned + 'static>(
        &self,
        kind: &'static Kind,
        cue: C,
        quorum: Quorum,
    ) -> Step<Result<T>> {
        // The engine asks the cue for its identity, unless the step is given an id.
        let name = StepName::new(kind, Identity::NONE);
        self.step(name, Work::Ask(self.ticket(cue), quorum), fallible)
    }

    #[inline(always)]
    fn ticket<C: Cue>(&self, cue: C) -> Arc<dyn AnyTicket> {
        Arc::new(Ticket { cue, status: Status::new(self.origin.clone()) })
    }
}
