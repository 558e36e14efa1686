//! What a game implements to have cues and signals of its own.

use std::any::TypeId;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::erased::{AnyTicket, Eraser};
use super::hooks::{CueContext, OnSkip};
use super::ticket::{Keeping, Status, Ticket};
use crate::base::error::{Result, contain};
use crate::codec::{Encoded, decode, digest, encode};
use crate::journal::identity::Identity;

/// Something that a scene asks of the game: show a line, fade out, play a sound.
///
/// Only the name and the reply type are required, and [`cue!`](crate::cue!) gives them in a line.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct FadeOut {
///     seconds: f32,
/// }
///
/// impl stagecue::Cue for FadeOut {
///     const NAME: &str = "fade_out";
///     type Reply = ();
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a cue",
    note = "derive `Serialize` and `Deserialize` for it, and write `stagecue::cue!({Self} = \"name\");`"
)]
pub trait Cue: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Its name in saves and messages. Keep it for good.
    const NAME: &'static str;

    /// What a listener answers with.
    type Reply: Serialize + DeserializeOwned + 'static;

    /// What makes this the same cue when an old save is loaded. By default, its whole content.
    fn identity(&self) -> Identity {
        Identity::content(self)
    }

    /// Makes this a lasting cue, like music or a portrait. The latest of this type in each slot is
    /// saved, and is sent again after a load and to a listener that connects later.
    fn slot(&self) -> Option<String> {
        None
    }

    /// What happens when its run is being skipped. By default, it is still delivered.
    fn on_skip(&self, context: &CueContext<'_>) -> OnSkip<Self::Reply> {
        let _ = context;
        OnSkip::Deliver
    }

    /// How long listeners have, in game time, and the reply that is taken after that.
    fn time_limit(&self) -> Option<(Duration, Self::Reply)> {
        None
    }

    /// Whether `reply` is a valid answer. See [`Request::try_respond`](crate::Request::try_respond).
    fn accepts(&self, reply: &Self::Reply) -> bool {
        let _ = reply;
        true
    }

    /// Called before the cue goes out, even if skip then answers it, and again if a load finds it
    /// open. It is not called in replay, so it may keep records, as the backlog does.
    ///
    /// # Errors
    ///
    /// An error keeps the cue from being sent, and goes to the scene.
    fn on_send(&mut self, context: &mut CueContext<'_>) -> Result {
        let _ = context;
        Ok(())
    }

    /// Called once for each reply, whether it came from a listener, a time limit or skip.
    ///
    /// # Errors
    ///
    /// An error goes to the scene in place of the reply.
    fn on_reply(&self, reply: &Self::Reply, context: &mut CueContext<'_>) -> Result {
        let _ = (reply, context);
        Ok(())
    }

    // What the error for a refused reply adds.
    #[doc(hidden)]
    fn accepted_replies(&self) -> Option<String> {
        None
    }

    // This crate's own cues override it, so that their serde code is not compiled again in each game.
    #[doc(hidden)]
    #[inline]
    fn eraser() -> Eraser<Self> {
        Eraser::new()
    }
}

/// Something that has happened in the game, which a scene can await: a jump, a hit, a key.
///
/// The game sends it with [`Director::signal`](crate::Director::signal), and a scene awaits it with
/// [`Scene::signal`](crate::Scene::signal). [`signal!`](crate::signal!) declares one in a line.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a signal",
    note = "derive `Serialize` and `Deserialize` for it, and write `stagecue::signal!({Self} = \"name\");`"
)]
pub trait Signal: Serialize + DeserializeOwned + 'static {
    /// Its name in saves and messages. Keep it for good.
    const NAME: &'static str;
}

impl<C: Cue> Eraser<C> {
    /// Its code is compiled into the crate that calls this.
    #[inline]
    pub(crate) fn new() -> Self {
        Self {
            ticket: |cue, status| Arc::new(Ticket { cue, status }),
            decode: |value, status| {
                Ok(Arc::new(Ticket { cue: contain(|| decode::<C>(value))?, status }))
            },
        }
    }
}

impl<C: Cue> AnyTicket for Ticket<C> {
    fn status(&self) -> &Status {
        &self.status
    }

    fn status_mut(&mut self) -> &mut Status {
        &mut self.status
    }

    fn name(&self) -> &'static str {
        C::NAME
    }

    fn cue_type(&self) -> TypeId {
        TypeId::of::<C>()
    }

    fn digest(&self) -> u64 {
        contain(|| Ok(digest(&self.cue))).unwrap_or_default()
    }

    fn read_back(&self, content: &Encoded) -> Result {
        let read = contain(|| content.clone().readable_as::<C>());
        read.map(drop).map_err(|error| error.about(format_args!("the cue `{}`", C::NAME)))
    }

    fn encode(&self) -> Result<Encoded> {
        contain(|| encode(&self.cue))
    }

    fn on_skip(&self, context: &CueContext<'_>) -> Result<OnSkip<Encoded>> {
        contain(|| match self.cue.on_skip(context) {
            OnSkip::Answer(reply) => encode(&reply).map(OnSkip::Answer),
            OnSkip::Deliver => Ok(OnSkip::Deliver),
            OnSkip::Stop => Ok(OnSkip::Stop),
        })
    }

    fn time_limit(&self) -> Result<Option<(Duration, Encoded)>> {
        contain(|| {
            self.cue.time_limit().map(|(limit, reply)| Ok((limit, encode(&reply)?))).transpose()
        })
    }

    fn accepts(&self, reply: &Encoded) -> Result<bool> {
        contain(|| Ok(self.cue.accepts(&decode(reply)?)))
    }

    fn on_send(&mut self, context: &mut CueContext<'_>) -> Result<bool> {
        let slot = contain(|| self.cue.on_send(context).map(|()| self.cue.slot()))?;
        self.status.restored = context.restored;
        self.status.skipping.set(context.skip.is_some());
        Ok(slot.map(|slot| self.status.keeping = Keeping::Slot(slot)).is_some())
    }

    fn on_reply(&self, reply: &Encoded, context: &mut CueContext<'_>) -> Result {
        contain(|| self.cue.on_reply(&decode(reply)?, context))
    }
}
