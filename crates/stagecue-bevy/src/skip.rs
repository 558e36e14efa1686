//! What the rest of the game must do while a skip runs ahead.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy_time::Time;
use bevy_transform::systems::{
    StaticTransformOptimizations, mark_dirty_trees, propagate_parent_transforms,
    sync_simple_transforms,
};

use crate::Director;
use crate::backstage::Backstage;

/// The schedule that skip runs before each of its virtual frames, with `Time` giving that frame's
/// length. Add to it the systems that a scene's outcome depends on, such as one that walks a character.
///
/// Global transforms are kept up to date without it.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SkippedFrame;

/// Which of its hooks the director has been given.
#[derive(Default)]
pub(crate) struct Hooks {
    has_propagation: bool,
    has_frames: bool,
}

pub(crate) fn install_hooks(world: &mut World) {
    if !std::mem::replace(&mut Backstage::of(world).hooks.has_propagation, true) {
        world.non_send_mut::<Director>().on_skip_step(propagate_transforms);
    }
    // Only on demand, as skip then takes every frame where it would jump to the end of a wait.
    if world.resource::<Schedules>().contains(SkippedFrame)
        && !std::mem::replace(&mut Backstage::of(world).hooks.has_frames, true)
    {
        world.non_send_mut::<Director>().on_virtual_frame(run_skipped_frame);
    }
}

fn run_skipped_frame(world: &mut World, dt: Duration) {
    let before = *world.resource::<Time>();
    world.resource_mut::<Time>().advance_by(dt);
    world.run_schedule(SkippedFrame);
    *world.resource_mut::<Time>() = before;
}

#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Propagate;

/// Does what `TransformPlugin` does at the end of a frame, if the app has it.
pub(crate) fn propagate_transforms(world: &mut World) {
    world.flush();
    if !world.contains_resource::<StaticTransformOptimizations>() {
        return;
    }
    if !world.resource::<Schedules>().contains(Propagate) {
        let mut schedule = Schedule::new(Propagate);
        schedule.set_executor(SingleThreadedExecutor::new()).add_systems(
            (mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms).chain(),
        );
        world.add_schedule(schedule);
    }
    world.run_schedule(Propagate);
}
