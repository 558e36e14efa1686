//! Saving, loading and rewinding the director together with the game's snapshot of its world.

use std::any::Any;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::BoxedSystem;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use stagecue::{Error, History, Misfit, Moment, OnMismatch, Save, Stage, State};
use tracing::{error, warn};

use crate::backstage::{self, Backstage, lend, listening};
use crate::{Director, SceneResult, StagecueApp, skip};

/// A load or a rewind is complete: the world is restored, and the save's runs and requests are spawned.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct GameLoaded {
    /// The runs that [`load_game_with`](crate::StagecueCommands::load_game_with) restarted or dropped.
    pub misfits: Vec<Misfit>,
}

/// A load or a rewind was refused, and the game goes on as it was. The one exception is a `restore`
/// system that fails, as the runs have been replaced by then.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct LoadFailed {
    /// Why. It is logged too.
    pub error: Error,
}

/// What [`rewind`](crate::StagecueCommands::rewind) can go back to. Read it as `NonSend<Rewind>`.
pub struct Rewind(History<SceneResult<Option<Snapshot>>>);

impl Rewind {
    pub(crate) fn new(director: &mut Director, stage: &Stage, capacity: usize) -> Self {
        Self(History::new(director, stage, capacity).expect("a new director has no role taken"))
    }

    /// The earlier lines and choices, latest first.
    pub fn moments(&self) -> impl Iterator<Item = &Moment> {
        self.0.moments()
    }
}

impl fmt::Debug for Rewind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub(crate) type Snapshot = Rc<dyn Any>;

/// The game's two systems, without the type of its snapshot.
pub(crate) trait Hooks {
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

impl<S: Clone + Serialize + DeserializeOwned + 'static> Hooks for Systems<S> {
    fn capture(&self, world: &mut World) -> SceneResult<Snapshot> {
        match self.capture.borrow_mut().run((), world) {
            Ok(snapshot) => Ok(Rc::new(snapshot)),
            Err(error) => Err(Error::failed(format!("the world was not captured: {error}"))),
        }
    }

    fn restore(&self, world: &mut World, snapshot: Snapshot) -> SceneResult {
        let restored = self.restore.borrow_mut().run(typed(snapshot), world);
        world.flush();
        skip::propagate_transforms(world);
        restored.map_err(|error| Error::failed(format!("the world was not restored: {error}")))
    }

    fn swap(&self, director: &mut Director, snapshot: Option<Snapshot>) -> Option<Snapshot> {
        let Slot(slot) = director.states_mut().get_mut::<Slot<S>>().ok()?;
        Some(Rc::new(std::mem::replace(slot, snapshot.map(typed))?))
    }
}

#[track_caller]
pub(crate) fn add_snapshot<S: Clone + Serialize + DeserializeOwned + 'static>(
    app: &mut App,
    mut capture: BoxedSystem<(), S>,
    mut restore: BoxedSystem<In<S>>,
) {
    assert!(hooks(app.world()).is_none(), "an app has one snapshot; put all of it in one type");
    capture.initialize(app.world_mut());
    restore.initialize(app.world_mut());
    let systems = Systems { capture: capture.into(), restore: restore.into() };
    app.insert_non_send::<Rc<dyn Hooks>>(Rc::new(systems))
        .configure_director(Director::register_state::<Slot<S>>);
}

pub(crate) fn hooks(world: &World) -> Option<Rc<dyn Hooks>> {
    world.get_non_send().cloned()
}

fn capture(world: &mut World) -> SceneResult<Option<Snapshot>> {
    hooks(world).map(|hooks| hooks.capture(world)).transpose()
}

fn swap(director: &mut Director, world: &World, snapshot: Option<Snapshot>) -> Option<Snapshot> {
    hooks(world)?.swap(director, snapshot)
}

pub(crate) fn save(world: &mut World, mut then: impl System<In = In<SceneResult<Save>>, Out = ()>) {
    backstage::prepare_to_save(world);
    let save = capture(world).and_then(|snapshot| {
        lend(world, |director, world| {
            swap(director, world, snapshot);
            let save = director.save();
            swap(director, world, None);
            save
        })
    });
    if let Err(error) = &save {
        error!("the game was not saved: {error}");
    }
    then.initialize(world);
    if let Err(error) = then.run(save, world) {
        error!("the system that was given the save failed: {error}");
    }
}

pub(crate) fn load(world: &mut World, save: &Save, on_mismatch: OnMismatch) {
    let loaded = lend(world, |director, world| {
        let misfits = director.load_with(save, on_mismatch)?;
        Ok((swap(director, world, None), misfits))
    });
    let done = loaded.and_then(|(snapshot, misfits)| {
        misfits.iter().for_each(|misfit| warn!("{}", misfit.error));
        go_on(world, snapshot).map(|()| misfits)
    });
    report(world, done);
}

pub(crate) fn rewind(world: &mut World, count: usize) {
    let rewound = lend(world, |director, world| match world.get_non_send_mut::<Rewind>() {
        Some(mut rewind) => rewind.0.rewind(director, count),
        None => Err(Error::failed("to rewind, add `StagecuePlugin::default().with_rewind(…)`")),
    });
    let Some(rewound) = rewound.transpose() else { return };
    let done = rewound.and_then(|snapshot| {
        Backstage::of(world).roll.keeps_entities = true;
        go_on(world, snapshot?).map(|()| Vec::new())
    });
    report(world, done);
}

/// The world comes first, as the save's requests and runs will look for their actors.
pub(crate) fn go_on(world: &mut World, snapshot: Option<Snapshot>) -> SceneResult {
    let restored = hooks(world).zip(snapshot).map(|(hooks, it)| hooks.restore(world, it));
    listening::deliver(world);
    backstage::run_scenes(world, None);
    restored.unwrap_or(Ok(()))
}

fn report(world: &mut World, loaded: SceneResult<Vec<Misfit>>) {
    match loaded {
        Ok(misfits) => world.trigger(GameLoaded { misfits }),
        Err(error) => {
            error!("the game was not loaded: {error}");
            world.trigger(LoadFailed { error });
        }
    }
    world.flush();
}

pub(crate) fn record_moment(director: &mut Director, world: &mut World) {
    let Some(mut rewind) = world.remove_non_send::<Rewind>() else { return };
    let recorded = rewind.0.record(director, || capture(world));
    world.insert_non_send(rewind);
    if let Err(error) = recorded {
        error!("there is no rewinding to this line: {error}");
    }
}
