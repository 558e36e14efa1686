//! The steps that a scene has in Bevy, beside those that it has anywhere.

pub(crate) mod actor;
pub(crate) mod hearing;

use std::any::type_name;
use std::cell::{OnceCell, RefCell};

use bevy_asset::{
    Asset, AssetPath, AssetServer, Handle, RecursiveDependencyLoadState as Readiness,
};
use bevy_ecs::prelude::*;
use bevy_ecs::system::{RunSystemError, RunSystemOnce};
use serde::Serialize;
use serde::de::DeserializeOwned;
use stagecue::{Error, Step};

use self::actor::SceneActor;
use crate::error::{REFUSED_PATH, system_failed};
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

    /// Loads an asset and its dependencies, calls `then` with its handle, and gives that result, or
    /// the reason why it cannot be loaded.
    ///
    /// No save can hold a handle, so `then` is the place to put it on an entity or in a resource.
    fn load_asset<A: Asset, T: Serialize + DeserializeOwned + 'static>(
        &self,
        path: impl Into<AssetPath<'static>>,
        then: impl Fn(Handle<A>, &mut World) -> T + 'static,
    ) -> Step<SceneResult<T>>;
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
        self.with(|world| world.run_system_once(system).map_err(scene_system_failed))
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
                Err(error) => Some(Err(scene_system_failed(error))),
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
    fn load_asset<A: Asset, T: Serialize + DeserializeOwned + 'static>(
        &self,
        path: impl Into<AssetPath<'static>>,
        then: impl Fn(Handle<A>, &mut World) -> T + 'static,
    ) -> Step<SceneResult<T>> {
        let (path, handle) = (path.into(), OnceCell::new());
        self.named(&path.to_string()).until_some(move |world| {
            let Some(server) = world.get_resource::<AssetServer>() else {
                return Some(Err(Error::failed("the app has no `AssetPlugin`")));
            };
            let handle: &Handle<A> = handle.get_or_init(|| server.load(path.clone()));
            let why = match server.get_recursive_dependency_load_state(handle) {
                Some(Readiness::Loaded) => return Some(Ok(then(handle.clone(), world))),
                Some(Readiness::NotLoaded | Readiness::Loading) => return None,
                Some(Readiness::Failed(error)) => error.to_string(),
                None => REFUSED_PATH.to_owned(),
            };
            Some(Err(Error::failed(format_args!("`{path}` did not load: {why}"))))
        })
    }
}

fn scene_system_failed(error: RunSystemError) -> Error {
    system_failed("a system of the scene failed", &error)
}
