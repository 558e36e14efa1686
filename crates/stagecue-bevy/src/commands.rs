//! What systems and observers can ask of the director.

#[cfg(feature = "stories")]
use std::path::PathBuf;

use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use stagecue::{OnMismatch, Save, Signal, Skip};
use tracing::error;

use crate::backstage::orders::Kind;
use crate::error::system_failed;
use crate::run::roll;
use crate::{Director, Runs, SceneResult, ToPlay, backstage, saving};

/// Playing and saving, as methods of `Commands`.
///
/// They work from any system or observer, and take effect in the order given. Those that a scene sets
/// off wait for the end of its tick, and all wait while a story is being read for the first time.
/// Errors go to the log.
pub trait StagecueCommands {
    /// Plays a scene or a story from the next tick on, and gives the entity of its [`Run`](crate::Run).
    ///
    /// Pass a scene's name, a story's path, or a [`Play`](stagecue::Play) with arguments and options. If the stage is
    /// taken, the entity gets [`RunRefused`](crate::RunRefused). If `Play::once` finds the scene
    /// playing, the entity is only despawned.
    fn play(&mut self, scene: impl Into<ToPlay>) -> EntityCommands<'_>;

    /// Ends runs: their requests are despawned and their cleanup runs.
    fn cancel(&mut self, runs: impl Into<Runs>) {
        steer(self, runs.into(), stagecue::Run::cancel);
    }

    /// Fast-forwards runs, leaving the world as watching would.
    fn skip(&mut self, runs: impl Into<Runs>, how: Skip) {
        steer(self, runs.into(), move |run| run.skip(how));
    }

    /// Takes runs back to normal speed.
    fn stop_skipping(&mut self, runs: impl Into<Runs>) {
        steer(self, runs.into(), stagecue::Run::stop_skipping);
    }

    /// Freezes runs. Their requests stay, and say `is_paused()`.
    fn pause(&mut self, runs: impl Into<Runs>) {
        steer(self, runs.into(), stagecue::Run::pause);
    }

    /// Undoes [`pause`](Self::pause).
    fn resume(&mut self, runs: impl Into<Runs>) {
        steer(self, runs.into(), stagecue::Run::resume);
    }

    /// Sends a signal to the scenes that await it.
    fn signal(&mut self, signal: impl Signal + Send);

    /// Saves every run with the game's [snapshot](crate::StagecueApp::add_snapshot), and gives that to
    /// the system `keep`. It triggers [`GameSaved`](crate::GameSaved) or
    /// [`SaveFailed`](crate::SaveFailed).
    ///
    /// If a cue has just been told, the save and the scenes wait until it is answered or every system
    /// has seen it. A save that has had to wait holds what was played or signalled meanwhile.
    fn save<M>(&mut self, keep: impl IntoSystem<In<Save>, (), M> + Send + 'static);

    /// Like [`save`](Self::save), to a file. That is replaced in one step, and only if it is a save.
    #[cfg(feature = "stories")]
    fn save_file(&mut self, file: impl Into<PathBuf>);

    /// Puts the runs and the snapshot of `save` in the place of today's, and triggers
    /// [`GameLoaded`](crate::GameLoaded). If the save is refused, the game goes on as it was, and it
    /// triggers [`LoadFailed`](crate::LoadFailed).
    fn load(&mut self, save: Save) {
        self.load_with(save, OnMismatch::Refuse);
    }

    /// Like [`load`](Self::load), but can restart or drop the runs that a patch has outdated.
    fn load_with(&mut self, save: Save, on_mismatch: OnMismatch);

    /// Like [`load`](Self::load), from a file. One that is missing or damaged is refused.
    #[cfg(feature = "stories")]
    fn load_file(&mut self, file: impl Into<PathBuf>);

    /// Goes back `count` lines and choices, or as far as it can, as a load does. It needs
    /// [`StagecuePlugin::with_rewind`](crate::StagecuePlugin::with_rewind).
    fn rewind(&mut self, count: usize);

    /// Does anything else with the director, such as `reset` for a new game.
    fn direct(
        &mut self,
        work: impl FnOnce(&mut Director, &mut World) -> SceneResult + Send + 'static,
    );
}

fn steer(
    commands: &mut (impl StagecueCommands + ?Sized),
    runs: Runs,
    wish: impl Fn(&stagecue::Run) + Send + 'static,
) {
    commands.direct(move |director, world| {
        runs.find(director, world).iter().for_each(wish);
        Ok(())
    });
}

fn order(commands: &mut Commands, kind: Kind, order: impl FnOnce(&mut World) + Send + 'static) {
    commands.queue(move |world: &mut World| backstage::order(world, kind, order));
}

fn order_save(
    commands: &mut Commands,
    keep: impl FnOnce(&mut World, Save) -> SceneResult + Send + 'static,
) {
    // Apart, so that the game can deal with what the scenes do in it.
    order(commands, Kind::Save, backstage::prepare_to_save);
    order(commands, Kind::Save, |world| saving::save(world, keep));
}

fn direct(world: &mut World, work: impl FnOnce(&mut Director, &mut World) -> SceneResult) {
    backstage::lend(world, work).unwrap_or_else(|error| error!("{error}"));
}

impl StagecueCommands for Commands<'_, '_> {
    fn play(&mut self, scene: impl Into<ToPlay>) -> EntityCommands<'_> {
        let (entity, scene) = (self.spawn_empty().id(), scene.into());
        order(self, Kind::Stimulus, move |world| roll::play(world, entity, &scene));
        self.entity(entity)
    }

    fn signal(&mut self, signal: impl Signal + Send) {
        order(self, Kind::Stimulus, |world| direct(world, |director, _| director.signal(signal)));
    }

    fn save<M>(&mut self, keep: impl IntoSystem<In<Save>, (), M> + Send + 'static) {
        order_save(self, |world, save| {
            let kept = world.run_system_once_with(keep, save);
            kept.map_err(|error| system_failed("the system that was given the save failed", &error))
        });
    }

    #[cfg(feature = "stories")]
    fn save_file(&mut self, file: impl Into<PathBuf>) {
        let file = file.into();
        order_save(self, move |world, save| saving::file::write(world, &file, &save));
    }

    fn load_with(&mut self, save: Save, on_mismatch: OnMismatch) {
        order(self, Kind::Other, move |world| {
            let loaded = saving::load(world, &save, on_mismatch);
            saving::report_load(world, "the save", loaded);
        });
    }

    #[cfg(feature = "stories")]
    fn load_file(&mut self, file: impl Into<PathBuf>) {
        let file = file.into();
        order(self, Kind::Other, move |world| saving::file::load(world, &file));
    }

    fn rewind(&mut self, count: usize) {
        order(self, Kind::Other, move |world| saving::history::rewind(world, count));
    }

    fn direct(
        &mut self,
        work: impl FnOnce(&mut Director, &mut World) -> SceneResult + Send + 'static,
    ) {
        order(self, Kind::Other, |world| direct(world, work));
    }
}
