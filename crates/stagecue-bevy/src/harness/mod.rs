//! The harness, its checks and the explorer, on an `App`.

#[cfg(feature = "stories")]
mod stories;

use std::any::type_name;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::time::Duration;

use bevy_app::{App, Main};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimeUpdateStrategy};
use stagecue::Upcoming;
use stagecue_test::{Harness, Rebuilt};

use crate::backstage::orders::Orders;
use crate::backstage::{self, Backstage};
use crate::request::shown;
use crate::saving::snapshot::{self, Snapshot};
use crate::{Director, History, ToPlay};

/// What [`harness`] gives. Its game is the app's `World`, and its copies are snapshots `S`.
pub type AppHarness<S> = Harness<World, serde_json::Value, Rebuilt<World, S>>;

/// Ten minutes of frames. An app can always have another, so this is how a stuck test ends.
const TICK_LIMIT: u64 = 36_000;

/// Tests a scene or a story in the headless app that `make_app` builds. `S` is the type of the app's
/// [snapshot](crate::StagecueApp::add_snapshot), or `()` if it has none.
///
/// The app's systems and observers run in every frame, and answer the cues that it has added. Lines
/// and choices go to the test, and so does any cue that you give a script. Each load builds a new app
/// and restores the snapshot into it, so the checks also find what the snapshot leaves out.
///
/// What the app plays in its first frame is left out, and its fixed timestep becomes the harness's
/// frame.
///
/// # Panics
///
/// If the app lacks the plugin, has another type of snapshot, or the story does not load.
pub fn harness<S: Clone + 'static>(
    make_app: impl Fn() -> App + 'static,
    scene: impl Into<ToPlay>,
) -> AppHarness<S> {
    let mut model = finished(make_app());
    let registrations = Backstage::of(&mut model).registrations.clone();
    #[cfg(feature = "stories")]
    let (harness, stories) = stories::harness(model, scene.into());
    #[cfg(not(feature = "stories"))]
    let harness = of_scene(model, scene.into());

    let make = move || {
        let mut world = finished(make_app());
        #[cfg(feature = "stories")]
        stories::share(&stories, &mut world);
        start(&mut world);
        world
    };
    harness
        .rebuilt_by(make, capture::<S>, restore::<S>)
        .register(move |director| registrations.iter().try_for_each(|register| register(director)))
        .ticked_by(tick)
        .tick_limit(TICK_LIMIT)
}

fn of_scene(model: World, scene: ToPlay) -> Harness<World, serde_json::Value> {
    match scene.start(&model) {
        Ok(start) => Harness::with_setup(model, move |_| Ok(start.clone())),
        Err(error) => panic!("{error}"),
    }
}

fn finished(mut app: App) -> World {
    app.finish();
    app.cleanup();
    mem::take(app.world_mut())
}

fn start(world: &mut World) {
    world.remove_non_send::<History>();
    // What is left over of a fixed step is in no snapshot, so there must be none.
    world.resource_mut::<Time<Fixed>>().set_timestep(Upcoming::FRAME);
    frame_without_scenes(world);
    let backstage = Backstage::of(world);
    backstage.orders = Orders::default();
    backstage.listeners.gives_way = true;
}

fn frame(world: &mut World, dt: Duration) {
    world.insert_resource(TimeUpdateStrategy::ManualDuration(dt));
    world.run_schedule(Main);
    world.clear_trackers();
}

fn frame_without_scenes(world: &mut World) {
    Backstage::of(world).is_busy = true;
    frame(world, Duration::ZERO);
    Backstage::of(world).is_busy = false;
}

/// Has the harness's director stand in for the app's own.
fn tick(director: &mut Director, world: &mut World, dt: Option<Duration>) {
    mem::swap(director, &mut world.non_send_mut());
    let ticked = catch_unwind(AssertUnwindSafe(|| {
        match dt.filter(|dt| !dt.is_zero()) {
            Some(dt) => frame(world, dt),
            // In a game the systems would see what the scenes have done before anyone could save.
            None => {
                backstage::tick(world, None);
                frame_without_scenes(world);
            }
        }
        // A game's save would wait for this too.
        while shown::has_unseen(world) {
            frame_without_scenes(world);
        }
        backstage::catch_up(world);
    }));
    mem::swap(director, &mut world.non_send_mut());
    ticked.unwrap_or_else(|panic| resume_unwind(panic));
}

fn capture<S: Clone + 'static>(world: &mut World) -> S {
    let snapshot = snapshot::capture(world);
    let snapshot: Snapshot =
        snapshot.unwrap_or_else(|error| panic!("{error}")).unwrap_or(Rc::new(()));
    let snapshot = snapshot.downcast();
    Rc::unwrap_or_clone(
        snapshot.unwrap_or_else(|_| panic!("the app's snapshot is not a `{}`", type_name::<S>())),
    )
}

fn restore<S: Clone + 'static>(world: &mut World, snapshot: &S) {
    if let Err(error) = snapshot::restore(world, Some(Rc::new(snapshot.clone()))) {
        panic!("{error}");
    }
}
