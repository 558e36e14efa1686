//! Saying which runs a command is for.

use bevy_ecs::prelude::*;
use stagecue::{RunId, RunStatus, Stage};

use crate::{Director, Run, ToPlay};

/// The runs that a command is for. Where there are none, it does nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Runs {
    /// Every run, the queued and scheduled ones too.
    All,
    /// The one that has this stage.
    On(Stage),
    /// Every run of the scene with this name, or of the story with this path.
    Of(String),
    /// The one with this entity.
    Entity(Entity),
    /// The one with this id.
    Id(RunId),
}

macro_rules! runs_from {
    ($($from:ty => $variant:ident,)*) => {$(
        impl From<$from> for Runs {
            fn from(runs: $from) -> Self {
                Self::$variant(runs.into())
            }
        }
    )*};
}

runs_from! { Stage => On, &str => Of, String => Of, Entity => Entity, RunId => Id, }

impl Runs {
    pub(crate) fn find(self, director: &Director, world: &World) -> Vec<stagecue::Run> {
        match self {
            Self::All => director.runs(),
            Self::On(stage) => Vec::from_iter(holder(director, stage)),
            Self::Of(name) => {
                let Ok(start) = ToPlay::from(name).start(world) else { return Vec::new() };
                director.runs().into_iter().filter(|run| run.scene() == start.scene()).collect()
            }
            Self::Entity(entity) => {
                Vec::from_iter(world.get::<Run>(entity).and_then(|run| director.run(run.id)))
            }
            Self::Id(id) => Vec::from_iter(director.run(id)),
        }
    }
}

/// The run that has the stage, or takes it in the next tick.
fn holder(director: &Director, stage: Stage) -> Option<stagecue::Run> {
    let first = director.runs_on(stage).into_iter().next()?;
    let is_scheduled = director.upcoming().calendar.is_some() && {
        let mut runs = director.inspect().runs.into_iter();
        runs.any(|run| run.id == first.id() && matches!(run.status, RunStatus::Scheduled(_)))
    };
    (!is_scheduled).then_some(first)
}
