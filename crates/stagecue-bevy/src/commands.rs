//! What systems and observers can ask of the director.

use bevy_ecs::prelude::*;
use stagecue::{OnMismatch, Play, Save, Signal, Skip};
use tracing::error;

use crate::{Director, Runs, SceneResult, backstage, run, saving};

/// Playing and saving, as methods of `Commands`.
///
/// They work from any system or observer, and take effect in the order given. Those that a scene sets
/// off wait for the end of its tick, and all wait while a story is being read for the first time.
/// Errors go to the log.
pub trait StagecueCommands {
    /// Plays a scene or a story from the next tick on, and gives the entity of its [`Run`](crate::Run).
    ///
    /// Pass a scene's name, a story's path, or a [`Play`] with arguments and options. If the stage is
    /// taken, the entity gets [`RunRefused`](crate::RunRefused). If [`Play::once`] finds the scene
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
    fn signal(&mut self, signal: impl Signal + Send) {
        self.direct(|director, _| director.signal(signal));
    }

    /// Saves every run with the game's [snapshot](crate::StagecueApp::add_snapshot), and gives that to
    /// the system `then`.
    fn save_game<M>(
        &mut self,
        then: impl IntoSystem<In<SceneResult<Save>>, (), M> + Send + 'static,
    );

    /// Puts the runs and the snapshot of `save` in the place of today's, and triggers
    /// [`GameLoaded`](crate::GameLoaded). If the save is refused, nothing changes, and it triggers
    /// [`LoadFailed`](crate::LoadFailed).
    fn load_game(&mut self, save: Save) {
        self.load_game_with(save, OnMismatch::Refuse);
    }

    /// Like [`load_game`](Self::load_game), but can restart or drop the runs that a patch has outdated.
    fn load_game_with(&mut self, save: Save, on_mismatch: OnMismatch);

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

fn order(commands: &mut Commands, order: impl FnOnce(&mut World) + Send + 'static) {
    commands.queue(|world: &mut World| backstage::order(world, order));
}

impl StagecueCommands for Commands<'_, '_> {
    fn play(&mut self, scene: impl Into<ToPlay>) -> EntityCommands<'_> {
        let (entity, scene) = (self.spawn_empty().id(), scene.into());
        order(self, move |world| run::play(world, entity, &scene));
        self.entity(entity)
    }

    fn save_game<M>(
        &mut self,
        then: impl IntoSystem<In<SceneResult<Save>>, (), M> + Send + 'static,
    ) {
        order(self, |world| saving::save(world, IntoSystem::into_system(then)));
    }

    fn load_game_with(&mut self, save: Save, on_mismatch: OnMismatch) {
        order(self, move |world| saving::load(world, &save, on_mismatch));
    }

    fn rewind(&mut self, count: usize) {
        order(self, move |world| saving::rewind(world, count));
    }

    fn direct(
        &mut self,
        work: impl FnOnce(&mut Director, &mut World) -> SceneResult + Send + 'static,
    ) {
        order(self, |world| backstage::lend(world, work).unwrap_or_else(|error| error!("{error}")));
    }
}

/// What [`play`](StagecueCommands::play) takes: a name, a [`Play`] or a `Story`.
#[derive(Clone, Debug)]
pub struct ToPlay(pub(crate) What);

#[derive(Clone, Debug)]
pub(crate) enum What {
    /// A story's path, or else a scene's name.
    Named(String),
    Play(Play),
    #[cfg(feature = "stories")]
    Story(crate::Story),
}

impl ToPlay {
    #[cfg(all(feature = "stories", feature = "harness"))]
    pub(crate) fn story(&self, world: &World) -> Option<crate::Story> {
        match &self.0 {
            What::Named(name) if crate::Stories::has(world, name) => Some(crate::Story::new(name)),
            What::Story(story) => Some(story.clone()),
            _ => None,
        }
    }

    #[cfg_attr(not(feature = "stories"), expect(unused_variables))]
    pub(crate) fn start(&self, world: &World) -> SceneResult<Play> {
        match &self.0 {
            #[cfg(feature = "stories")]
            What::Named(name) if crate::Stories::has(world, name) => {
                crate::Story::new(name).start(world)
            }
            #[cfg(feature = "stories")]
            What::Story(story) => story.start(world),
            What::Named(name) => Ok(Play::named(name, ())),
            What::Play(play) => Ok(play.clone()),
        }
    }
}

impl From<&str> for ToPlay {
    fn from(name: &str) -> Self {
        name.to_owned().into()
    }
}

impl From<String> for ToPlay {
    fn from(name: String) -> Self {
        Self(What::Named(name))
    }
}

impl<T> From<Play<T>> for ToPlay {
    fn from(play: Play<T>) -> Self {
        Self(What::Play(play.returning()))
    }
}
