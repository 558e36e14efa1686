//! The game's snapshot of its world, and its place in a save.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::BoxedSystem;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use stagecue::State;

use crate::error::system_failed;
use crate::{Director, SceneResult, StagecueApp, skip};

pub(crate) type Snapshot = Rc<dyn Any>;

/// The game's two systems, without the type of its snapshot.
trait AnySystems {
    fn capture(&self, world: &mut World) -> SceneResult<Snapshot>;
    fn restore(&self, world: &mut World, snapshot: Snapshot) -> SceneResult;
    /// Puts a snapshot in the director's slot, and gives the one that was there.
    fn swap(&self, director: &mut Director, snapshot: Option<Snapshot>) -> Option<Snapshot>;
}

struct Systems<S: 'static> {
    capture: RefCell<BoxedSystem<(), S>>,
    restore: RefCell<BoxedSystem<In<S>>>,
}

/// Filled only during a save or a load. As a state slot, the snapshot shares the save's checksum, and
/// one that does not fit is refused before anything has changed.
#[derive(Serialize, Deserialize)]
struct Slot<S>(Option<S>);

impl<S> Default for Slot<S> {
    fn default() -> Self {
        Self(None)
    }
}

impl<S: Serialize + DeserializeOwned + 'static> State for Slot<S> {
    const NAME: &str = "stagecue.bevy.world";
}

fn typed<S: Clone + 'static>(snapshot: Snapshot) -> S {
    Rc::unwrap_or_clone(snapshot.downcast().expect("an app has one type of snapshot"))
}

impl<S: Clone + Serialize + DeserializeOwned + 'static> AnySystems for Systems<S> {
    fn capture(&self, world: &mut World) -> SceneResult<Snapshot> {
        match self.capture.borrow_mut().run((), world) {
            Ok(snapshot) => Ok(Rc::new(snapshot)),
            Err(error) => Err(system_failed("the world was not captured", &error)),
        }
    }

    fn restore(&self, world: &mut World, snapshot: Snapshot) -> SceneResult {
        let restored = self.restore.borrow_mut().run(typed(snapshot), world);
        world.flush();
        skip::propagate_transforms(world);
        restored.map_err(|error| system_failed("the world was not restored", &error))
    }

    fn swap(&self, director: &mut Director, snapshot: Option<Snapshot>) -> Option<Snapshot> {
        let Slot(slot) = director.states_mut().get_mut::<Slot<S>>().ok()?;
        Some(Rc::new(std::mem::replace(slot, snapshot.map(typed))?))
    }
}

#[track_caller]
pub(crate) fn add<S: Clone + Serialize + DeserializeOwned + 'static>(
    app: &mut App,
    mut capture: BoxedSystem<(), S>,
    mut restore: BoxedSystem<In<S>>,
) {
    assert!(systems(app.world()).is_none(), "an app has one snapshot; put all of it in one type");
    capture.initialize(app.world_mut());
    restore.initialize(app.world_mut());
    let both = Systems { capture: capture.into(), restore: restore.into() };
    app.insert_non_send::<Rc<dyn AnySystems>>(Rc::new(both))
        .configure_director(Director::register_state::<Slot<S>>);
}

fn systems(world: &World) -> Option<Rc<dyn AnySystems>> {
    world.get_non_send().cloned()
}

/// Nothing, in an app that has no snapshot.
pub(crate) fn capture(world: &mut World) -> SceneResult<Option<Snapshot>> {
    systems(world).map(|systems| systems.capture(world)).transpose()
}

pub(crate) fn restore(world: &mut World, snapshot: Option<Snapshot>) -> SceneResult {
    systems(world).zip(snapshot).map_or(Ok(()), |(systems, it)| systems.restore(world, it))
}

pub(super) fn swap(
    director: &mut Director,
    world: &World,
    snapshot: Option<Snapshot>,
) -> Option<Snapshot> {
    systems(world)?.swap(director, snapshot)
}
