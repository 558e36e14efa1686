//! What a game implements to have cues and signals of its own.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::Result;
use crate::base::ids::{RunId, Skip, Stage};
use crate::base::limits::Limits;
use crate::codec::{Encoded, decode, encode};
use crate::journal::identity::Identity;
use crate::state::slots::States;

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

/// What the hooks of a [`Cue`] can see.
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
    /// How that run is being skipped, if it is. In [`Cue::on_reply`], set only if skip gave the reply.
    pub skip: Option<Skip>,
    /// Whether the cue was first sent before the save that is being loaded.
    pub restored: bool,
    /// In [`Cue::on_reply`], whether this is the last reply that the scene waits for.
    pub last_reply: bool,
    pub(crate) memo: Encoded,
}

impl CueContext<'_> {
    /// In [`Cue::on_send`], leaves a value to be saved with the open cue.
    ///
    /// # Errors
    ///
    /// If it fails to serialise.
    pub fn set_memo(&mut self, memo: &impl Serialize) -> Result {
        encode(&Some(memo)).map(|memo| self.memo = memo)
    }

    /// In [`Cue::on_send`] of a [restored](Self::restored) cue, the value that was left with
    /// [`set_memo`](Self::set_memo), if any.
    ///
    /// # Errors
    ///
    /// If that is not a `T`.
    pub fn memo<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        decode(&self.memo)
    }
}
