//! What a session keeps beside the director, and how that gets into a save.

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use stagecue::{Director, Error, Result, RunId, Save, State, Timestamp};

/// A game that a [`Session`](crate::Session) can save and rewind together with the story.
pub trait Game: Clone + Serialize + DeserializeOwned + 'static {}

impl<G: Clone + Serialize + DeserializeOwned + 'static> Game for G {}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Progress<G> {
    #[serde(deserialize_with = "own_game", bound(deserialize = "G: Deserialize<'de>"))]
    pub(crate) game: G,
    pub(crate) calendar: Timestamp,
    pub(crate) main_run: RunId,
    /// What the main run returned, while runs that it began are still going.
    pub(crate) result: Value,
}

fn own_game<'de, G: Deserialize<'de>, D: Deserializer<'de>>(saved: D) -> Result<G, D::Error> {
    G::deserialize(saved).map_err(|error| {
        de::Error::custom(format!("its game is of another story, or another version ({error})"))
    })
}

/// Carries the progress through a save. As a state slot it is under the save's checksum, and a
/// load takes all or nothing. Rewinds and reloads leave it empty.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Slot<G> {
    progress: Option<Progress<G>>,
    #[serde(skip)]
    awaits_progress: bool,
}

impl<G> Default for Slot<G> {
    fn default() -> Self {
        Self { progress: None, awaits_progress: false }
    }
}

impl<G: Game> State for Slot<G> {
    const NAME: &str = "stagecue.player";

    fn loaded(&mut self, previous: &Self) -> Result {
        if previous.awaits_progress && self.progress.is_none() {
            return Err(Error::failed("it holds no game, so this player did not write it"));
        }
        Ok(())
    }
}

fn slot<G: Game>(director: &mut Director<G>) -> Result<&mut Slot<G>> {
    director.register_state::<Slot<G>>()?;
    director.states_mut().get_mut()
}

impl<G: Game> Progress<G> {
    pub(crate) fn new(game: G, main_run: RunId) -> Self {
        Self { game, calendar: Timestamp::default(), main_run, result: Value::Null }
    }

    pub(crate) fn save(&self, director: &mut Director<G>) -> Result<Save> {
        slot(director)?.progress = Some(self.clone());
        let save = director.save();
        slot(director)?.progress = None;
        save
    }

    pub(crate) fn load(&mut self, director: &mut Director<G>, save: &Save) -> Result {
        slot(director)?.awaits_progress = true;
        let loaded = director.load(save);
        if let Some(progress) = std::mem::take(slot(director)?).progress {
            *self = progress;
        }
        loaded.map(drop)
    }
}
