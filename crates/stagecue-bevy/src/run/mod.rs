//! A run as an entity.

pub(crate) mod events;
pub(crate) mod roll;
pub(crate) mod selection;
pub(crate) mod to_play;

use bevy_ecs::prelude::*;
use stagecue::{RunId, Stage};

/// One run of a scene, from when it is played until it has ended. Despawning it cancels the run.
///
/// A load puts new entities in the place of all of them. A rewind or a story's reload keeps those
/// whose runs go on.
#[derive(Component, Debug)]
#[component(immutable, on_remove = roll::cancel)]
pub struct Run {
    id: RunId,
    scene: String,
    stage: Stage,
}

impl Run {
    /// Its id, which stays the same across a save.
    pub fn id(&self) -> RunId {
        self.id
    }

    /// The name of its scene.
    pub fn scene(&self) -> &str {
        &self.scene
    }

    /// Its stage.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    fn of(run: &stagecue::Run) -> Self {
        Self { id: run.id(), scene: run.scene().to_owned(), stage: run.stage().clone() }
    }
}
