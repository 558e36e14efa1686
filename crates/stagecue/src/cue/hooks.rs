//! What the hooks of a cue are given, and what they give.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::Result;
use crate::base::ids::{RunId, Skip, Stage};
use crate::base::limits::Limits;
use crate::codec::{Encoded, decode, encode};
use crate::state::slots::States;

/// What skipping does with a cue.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnSkip<Reply> {
    /// Take this reply and go on. Only observers see the cue, unless it is a lasting one.
    Answer(Reply),
    /// Send it, marked as [being skipped](crate::Notice::is_skipping), and wait for its reply.
    Deliver,
    /// Stop skipping, and send it as usual.
    Stop,
}

/// What the hooks of a [`Cue`](crate::Cue) can see.
#[derive(Debug)]
#[non_exhaustive]
pub struct CueContext<'a> {
    /// The director's state slots.
    pub states: &'a mut States,
    /// The director's limits.
    pub limits: &'a Limits,
    /// The run that sent the cue.
    pub run: RunId,
    /// That run's stage.
    pub stage: &'a Stage,
    /// How that run is being skipped, if it is. In [`Cue::on_reply`](crate::Cue::on_reply), set only if skip gave the reply.
    pub skip: Option<Skip>,
    /// Whether the cue was first sent before the save that is being loaded.
    pub restored: bool,
    /// In [`Cue::on_reply`](crate::Cue::on_reply), whether this is the last reply that the scene waits for.
    pub(crate) last_reply: bool,
    pub(crate) memo: Encoded,
}

impl CueContext<'_> {
    /// In [`Cue::on_send`](crate::Cue::on_send), leaves a value to be saved with the open cue.
    ///
    /// # Errors
    ///
    /// If it fails to serialise.
    pub fn set_memo(&mut self, memo: &impl Serialize) -> Result {
        encode(&Some(memo)).map(|memo| self.memo = memo)
    }

    /// In [`Cue::on_send`](crate::Cue::on_send) of a [restored](Self::restored) cue, the value that was left with
    /// [`set_memo`](Self::set_memo), if any.
    ///
    /// # Errors
    ///
    /// If that is not a `T`.
    pub fn memo<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        decode(&self.memo)
    }
}
