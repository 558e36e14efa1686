//! Saving and loading the director together with the game's snapshot of its world.

#[cfg(feature = "stories")]
pub(crate) mod file;
pub(crate) mod history;
pub(crate) mod snapshot;

use std::fmt::Display;

use bevy_ecs::prelude::*;
use stagecue::{Error, Misfit, OnMismatch, Save};
use tracing::{error, warn};

use self::history::{Captured, History, Points};
use self::snapshot::Snapshot;
use crate::backstage::{self, Backstage, Continuity, lend, listening};
use crate::{Director, SceneResult};

/// A save has been written, or the system that was given it has succeeded.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct GameSaved;

/// The game could not be saved. An earlier file is as it was.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct SaveFailed {
    /// Why. It is logged too.
    pub error: Error,
}

/// A load or a rewind is complete: the world is restored, and the save's runs and requests are spawned.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct GameLoaded {
    /// The runs that [`load_with`](crate::StagecueCommands::load_with) restarted or dropped.
    pub misfits: Vec<Misfit>,
}

/// A load or a rewind was refused, and the game goes on as it was.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct LoadFailed {
    /// Why. It is logged too.
    pub error: Error,
}

pub(crate) fn save(world: &mut World, keep: impl FnOnce(&mut World, Save) -> SceneResult) {
    backstage::prepare_to_save(world);
    let save = snapshot::capture(world).and_then(|snapshot| {
        lend(world, |director, world| {
            snapshot::swap(director, world, snapshot);
            let save = director.save();
            snapshot::swap(director, world, None);
            save
        })
    });
    match save.and_then(|save| keep(world, save)) {
        Ok(()) => world.trigger(GameSaved),
        Err(error) => {
            error!("the game was not saved: {error}");
            world.trigger(SaveFailed { error });
        }
    }
    world.flush();
}

pub(crate) fn load(
    world: &mut World,
    save: &Save,
    on_mismatch: OnMismatch,
) -> SceneResult<Vec<Misfit>> {
    let present = Present::of(world);
    let mut misfits = Vec::new();
    present.give_way(world, Continuity::AnotherGame, |director, world, _| {
        misfits = director.load_with(save, on_mismatch)?;
        Ok(Some(Ok(snapshot::swap(director, world, None))))
    })?;
    misfits.iter().for_each(|misfit| warn!("{}", misfit.error));
    Ok(misfits)
}

/// The game before a load. Only its `restore` system can tell whether a snapshot fits the world, and
/// by then the director has been loaded.
struct Present {
    save: Option<Save>,
    /// A title screen may have nothing to capture.
    snapshot: Option<Snapshot>,
}

impl Present {
    fn of(world: &mut World) -> Self {
        backstage::prepare_to_save(world);
        listening::deliver(world);
        let snapshot = snapshot::capture(world).ok().flatten();
        Self { save: lend(world, |director, _| director.save().ok()), snapshot }
    }

    /// The world comes first, as the save's requests and runs will look for their actors.
    /// `load` gives the snapshot of what it has loaded, if anything. This tells whether it did.
    fn give_way(
        self,
        world: &mut World,
        continuity: Continuity,
        load: impl FnOnce(
            &mut Director,
            &mut World,
            Option<&mut Points>,
        ) -> SceneResult<Option<Captured>>,
    ) -> SceneResult<bool> {
        let (mut history, mut reached) = (world.remove_non_send::<History>(), None);
        let attempt = |points: Option<&mut Points>| {
            let loaded = lend(world, |director, world| load(director, world, points))?;
            let Some(snapshot) = loaded else { return Ok(()) };
            let restored = snapshot.and_then(|snapshot| snapshot::restore(world, snapshot));
            reached = Some(if restored.is_ok() { continuity } else { Continuity::SameMoment });
            restored.inspect_err(|_| {
                self.come_back(world)
                    .unwrap_or_else(|error| error!("nor was the load undone: {error}"));
            })
        };
        let done = match &mut history {
            Some(History(points)) => points.attempt(|points| attempt(Some(points))),
            None => attempt(None),
        };
        history.into_iter().for_each(|history| world.insert_non_send(history));
        reached.into_iter().for_each(|continuity| go_on(world, continuity));
        done.map(|()| reached.is_some())
    }

    fn come_back(self, world: &mut World) -> SceneResult {
        let save =
            self.save.ok_or_else(|| Error::failed("the game before it could not be saved"))?;
        listening::discard(world);
        lend(world, |director, _| director.load(&save))?;
        snapshot::restore(world, self.snapshot)
    }
}

/// Spawns the runs and the requests of a director that has just been loaded.
pub(crate) fn go_on(world: &mut World, continuity: Continuity) {
    Backstage::of(world).continuity = continuity;
    listening::deliver(world);
    backstage::run_scenes(world, None);
    listening::deliver(world);
    history::record(world);
}

pub(crate) fn report_load(world: &mut World, what: impl Display, loaded: SceneResult<Vec<Misfit>>) {
    match loaded {
        Ok(misfits) => world.trigger(GameLoaded { misfits }),
        Err(error) => {
            error!("{what} was not loaded: {error}");
            world.trigger(LoadFailed { error });
        }
    }
    world.flush();
}
