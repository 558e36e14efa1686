//! The steps that a scene has in Bevy, beside those that it has anywhere.

pub(crate) mod actor;
pub(crate) mod assets;
pub(crate) mod hearing;

use std::any::type_name;
use std::cell::RefCell;

use bevy_asset::{Asset, AssetPath};
use bevy_ecs::prelude::*;
use bevy_ecs::system::{RunSystemError, RunSystemOnce};
use serde::Serialize;
use serde::de::DeserializeOwned;
use stagecue::{Error, Step};

use self::actor::SceneActor;
use crate::{Actor, Cx, SceneResult};

/// Bevy's own steps, as methods of [`Cx`]. Like any step, each begins when it is called, is withdrawn
/// when it is dropped, and can be open during a save.
///
/// A skip waits for a message, an event, an asset and `until_system`.
pub trait StagecueScene {
    /// The steps that act on one [`Actor`].
    fn actor(&self, id: impl Into<Actor>) -> SceneActor;

    /// Runs a system once, applies its commands, and gives its output. It costs no frame.
    ///
    /// A system that fails, or whose parameters are missing, gives an error.
    fn run_system<T: Serialize + DeserializeOwned + 'static, M>(
        &self,
        system: impl IntoSystem<(), T, M> + 'static,
    ) -> Step<SceneResult<T>>;

    /// Runs `condition` once a frame until it is true. As in a run condition, a `Single` that finds
    /// nothing counts as false. Its `Local`s are not saved.
    fn until_system<M>(
        &self,
        condition: impl IntoSystem<(), bool, M> + 'static,
    ) -> Step<SceneResult>;

    /// Waits for the next message `M`. A loop of these misses none, even if several come in a frame.
    ///
    /// It gives an error if the app has not added that message.
    #[track_caller]
    fn message<M: Message + Clone>(&self) -> Step<SceneResult> {
        self.message_map(|_: &M, _| Some(()))
    }

    /// Like [`message`](Self::message), for the first of which `map` gives something, and gives that.
    fn message_map<M: Message + Clone, T: Serialize + DeserializeOwned + 'static>(
        &self,
        map: impl Fn(&M, &World) -> Option<T> + 'static,
    ) -> Step<SceneResult<T>>;

    /// Waits until the event `E` is next triggered, on any entity. A loop of these misses none.
    #[track_caller]
    fn event<E: Event + Clone>(&self) -> Step<SceneResult> {
        self.event_map(|_: &E, _| Some(()))
    }

    /// Like [`event`](Self::event), for the first of which `map` gives something, and gives that. It is
    /// called as an observer is, so it can still look up an entity that is about to be despawned.
    fn event_map<E: Event + Clone, T: Serialize + DeserializeOwned + 'static>(
        &self,
        map: impl Fn(&E, &World) -> Option<T> + 'static,
    ) -> Step<SceneResult<T>>;

    /// Loads an asset and its dependencies, or gives the reason why it cannot be.
    ///
    /// It stays loaded until this run ends or a save is loaded. A handle cannot be saved, so get one
    /// from the asset server in the step that uses it.
    fn load_asset<A: Asset>(&self, path: impl Into<AssetPath<'static>>) -> Step<SceneResult>;
}

impl StagecueScene for Cx {
    fn actor(&self, id: impl Into<Actor>) -> SceneActor {
        SceneActor::new(self, id.into())
    }

    #[track_caller]
    fn run_system<T: Serialize + DeserializeOwned + 'static, M>(
        &self,
        system: impl IntoSystem<(), T, M> + 'static,
    ) -> Step<SceneResult<T>> {
        self.with(|world| world.run_system_once(system).map_err(system_failed))
    }

    #[track_caller]
    fn until_system<M>(
        &self,
        condition: impl IntoSystem<(), bool, M> + 'static,
    ) -> Step<SceneResult> {
        let state = RefCell::new((IntoSystem::into_system(condition), false));
        self.until_some(move |world| {
            let (system, is_initialized) = &mut *state.borrow_mut();
            if !std::mem::replace(is_initialized, true) {
                system.initialize(world);
            }
            match system.run((), world) {
                Ok(holds) => holds.then_some(Ok(())),
                Err(RunSystemError::Skipped(_)) => None,
                Err(error) => Some(Err(system_failed(error))),
            }
        })
    }

    #[track_caller]
    fn message_map<M: Message + Clone, T: Serialize + DeserializeOwned + 'static>(
        &self,
        map: impl Fn(&M, &World) -> Option<T> + 'static,
    ) -> Step<SceneResult<T>> {
        let run = self.run_id();
        self.named(type_name::<M>()).foreign_mut(move |world| {
            let ear = hearing::message_ear::<M>(world);
            let heard = ear.map(|ear| ear.borrow_mut().wait(run, map, world));
            async { heard?.await }
        })
    }

    #[track_caller]
    fn event_map<E: Event + Clone, T: Serialize + DeserializeOwned + 'static>(
        &self,
        map: impl Fn(&E, &World) -> Option<T> + 'static,
    ) -> Step<SceneResult<T>> {
        let run = self.run_id();
        self.named(type_name::<E>()).foreign_mut(move |world| {
            hearing::event_ear::<E>(world).borrow_mut().wait(run, map, world)
        })
    }

    #[track_caller]
    fn load_asset<A: Asset>(&self, path: impl Into<AssetPath<'static>>) -> Step<SceneResult> {
        let (run, path) = (self.run_id(), path.into());
        self.named(&path.to_string()).foreign_mut(move |world| assets::load::<A>(world, run, path))
    }
}

fn system_failed(error: RunSystemError) -> Error {
    Error::failed(error.to_string().trim_end())
}
