//! Registering scenes, cues and stories on the `App`.

use std::rc::Rc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use stagecue::{Cue, SceneFn};

use crate::backstage::Backstage;
use crate::backstage::listening::Role;
use crate::{Director, Handler, Request, SceneResult, saving};

/// Setting up, as methods of `App`. Each panics if [`StagecuePlugin`](crate::StagecuePlugin) has not
/// been added, or if what it registers is taken.
pub trait StagecueApp {
    /// Makes a scene known by `name`, which saves use, so keep it for good.
    fn add_scene<A: DeserializeOwned + 'static, T: Serialize, Shape>(
        &mut self,
        name: &str,
        scene: impl SceneFn<World, A, T, Shape> + Clone,
    ) -> &mut Self;

    /// Like [`add_scene`](Self::add_scene), for a patched scene. See [`Cx::version`](crate::Cx).
    fn add_scene_versioned<A: DeserializeOwned + 'static, T: Serialize, Shape>(
        &mut self,
        name: &str,
        version: u32,
        scene: impl SceneFn<World, A, T, Shape> + Clone,
    ) -> &mut Self;

    /// Handles the cue `C`: each that a scene sends is spawned as a [`Request<C>`]. Adding it twice
    /// does nothing more.
    fn add_cue<C: Cue>(&mut self) -> &mut Self;

    /// Like [`add_cue`](Self::add_cue), and puts what `view` gives on each request's entity.
    fn add_cue_with<C: Cue, B: Bundle>(
        &mut self,
        view: impl Fn(&C) -> B + Send + Sync + 'static,
    ) -> &mut Self;

    /// Takes part when a scene sends `C` with `ask_all`, `ask_first` or `tell`: each is spawned as a
    /// [`Request<C, R>`], where `R` is any type that stands for this participant. Saves know it by
    /// `name`.
    fn add_participant<C: Cue, R: 'static>(&mut self, name: &str) -> &mut Self;

    /// Has every save and every point of rewind hold what the system `capture` gives, and has a load
    /// give that to the system `restore`. An app has one snapshot, and without it a save holds only
    /// what the director owns.
    ///
    /// Name things in it by their [`Actor`](crate::Actor): an `Entity` is refused. A load captures
    /// too, so that it can put the world back if `restore` fails.
    fn add_snapshot<S: Clone + Serialize + DeserializeOwned + 'static, M, N>(
        &mut self,
        capture: impl IntoSystem<(), S, M>,
        restore: impl IntoSystem<In<S>, (), N>,
    ) -> &mut Self;

    /// Sets anything else up on the director, such as a state slot or its limits.
    /// A harness calls it again for each director of its own.
    fn configure_director(
        &mut self,
        configure: impl Fn(&mut Director) -> SceneResult + 'static,
    ) -> &mut Self;

    /// Loads a story of any format through the asset server, with every file that it names. It is
    /// reloaded when they change, and its faults go to the log. Play it by this `path`.
    ///
    /// Its root is the nearest folder around it that has a `stagecue.json`, or else its own.
    /// Add Bevy's `AssetPlugin` first.
    #[cfg(feature = "stories")]
    fn add_story(&mut self, path: &str) -> &mut Self;

    /// Reads stories with a format that has the game's own commands, functions or blocks, such as
    /// `YarnFormat::new(library)`.
    #[cfg(feature = "stories")]
    fn add_story_format(
        &mut self,
        format: impl stagecue_story::StoryFormat<World> + 'static,
    ) -> &mut Self;
}

/// Marks that the app handles `C`.
pub(crate) struct Handles<C>(std::marker::PhantomData<C>);

impl StagecueApp for App {
    #[track_caller]
    fn add_scene<A: DeserializeOwned + 'static, T: Serialize, Shape>(
        &mut self,
        name: &str,
        scene: impl SceneFn<World, A, T, Shape> + Clone,
    ) -> &mut Self {
        self.add_scene_versioned(name, 1, scene)
    }

    #[track_caller]
    fn add_scene_versioned<A: DeserializeOwned + 'static, T: Serialize, Shape>(
        &mut self,
        name: &str,
        version: u32,
        scene: impl SceneFn<World, A, T, Shape> + Clone,
    ) -> &mut Self {
        let name = name.to_owned();
        self.configure_director(move |director| {
            director.register_versioned(&name, version, scene.clone()).map(drop)
        })
    }

    #[track_caller]
    fn add_cue<C: Cue>(&mut self) -> &mut Self {
        if !self.world().contains_non_send::<Handles<C>>() {
            Backstage::of(self.world_mut()).listeners.add(Role::handler::<C, Handler>());
            self.insert_non_send(Handles::<C>(std::marker::PhantomData));
        }
        self
    }

    #[track_caller]
    fn add_cue_with<C: Cue, B: Bundle>(
        &mut self,
        view: impl Fn(&C) -> B + Send + Sync + 'static,
    ) -> &mut Self {
        self.add_cue::<C>().add_observer(
            move |add: On<Add<Request<C>>>,
                  requests: Query<&Request<C>>,
                  mut commands: Commands| {
                if let Ok(request) = requests.get(add.entity) {
                    commands.entity(add.entity).try_insert(view(request));
                }
            },
        )
    }

    #[track_caller]
    fn add_participant<C: Cue, R: 'static>(&mut self, name: &str) -> &mut Self {
        Backstage::of(self.world_mut()).listeners.add(Role::participant::<C, R>(name));
        self
    }

    #[track_caller]
    fn add_snapshot<S: Clone + Serialize + DeserializeOwned + 'static, M, N>(
        &mut self,
        capture: impl IntoSystem<(), S, M>,
        restore: impl IntoSystem<In<S>, (), N>,
    ) -> &mut Self {
        let (capture, restore) =
            (IntoSystem::into_system(capture), IntoSystem::into_system(restore));
        saving::snapshot::add(self, Box::new(capture), Box::new(restore));
        self
    }

    #[track_caller]
    fn configure_director(
        &mut self,
        configure: impl Fn(&mut Director) -> SceneResult + 'static,
    ) -> &mut Self {
        let (configure, world) = (Rc::new(configure), self.world_mut());
        Backstage::of(world).registrations.push(configure.clone());
        if let Err(error) = configure(&mut world.non_send_mut::<Director>()) {
            panic!("{error}");
        }
        self
    }

    #[cfg(feature = "stories")]
    #[track_caller]
    fn add_story(&mut self, path: &str) -> &mut Self {
        crate::stories::reading::add_story(self, path);
        self
    }

    #[cfg(feature = "stories")]
    #[track_caller]
    fn add_story_format(
        &mut self,
        format: impl stagecue_story::StoryFormat<World> + 'static,
    ) -> &mut Self {
        crate::stories::reading::add_format(self, format);
        self
    }
}
