//! The plugin, and the clock by which it ticks.

use std::time::Duration;

use bevy_app::{App, Last, MainScheduleOrder, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::{Real, Time};
use stagecue::Stage;

use crate::backstage::{self, Backstage};
use crate::{Actor, Actors, Director, History};

/// Runs scenes. Add it before anything that registers one. It needs Bevy's `TimePlugin`.
#[derive(Clone, Debug)]
#[must_use = "add it to the app"]
pub struct StagecuePlugin {
    schedule: InternedScheduleLabel,
    clock: Clock,
    seed: u64,
    rewind: Option<(Stage, usize)>,
}

/// Where scenes run. After it, this frame's requests are spawned and its events have been triggered.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StagecueSystems;

/// What scenes count time by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Clock {
    /// The schedule's own `Time`, which is virtual or fixed. Pausing or slowing the game does the same
    /// to its scenes.
    #[default]
    Game,
    /// `Time<Real>`, for scenes that play over a paused game.
    Real,
}

/// After every system of the game, so that it knows what they have seen and whether the app exits.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct EndOfFrame;

/// A stall must not use up a whole pan or a choice's time limit. Bevy's virtual clock has this cap.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

impl Default for StagecuePlugin {
    fn default() -> Self {
        Self { schedule: Update.intern(), clock: Clock::Game, seed: 0, rewind: None }
    }
}

impl StagecuePlugin {
    /// Runs scenes in this schedule, such as `FixedUpdate`. The default is `Update`.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Counts time by this clock.
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// Seeds random draws. Without it, they are the same in every game.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Lets the player [rewind](crate::StagecueCommands::rewind) through the latest `capacity` lines
    /// and choices of `stage`. Each takes a [snapshot](crate::StagecueApp::add_snapshot).
    pub fn with_rewind(self, stage: impl Into<Stage>, capacity: usize) -> Self {
        Self { rewind: Some((stage.into(), capacity)), ..self }
    }
}

impl Plugin for StagecuePlugin {
    fn build(&self, app: &mut App) {
        stagecue::refuse_handle::<Entity>("give the entity an `Actor`, and use that");

        let mut director = Director::with_seed(self.seed);
        if let Some((stage, capacity)) = &self.rewind {
            app.insert_non_send(History::new(&mut director, stage, *capacity));
        }
        let clock = self.clock;
        let tick = move |world: &mut World, mut latest: Local<Option<Duration>>| {
            let dt = clock.since(&mut latest, world);
            backstage::tick(world, Some(dt));
        };
        app.insert_non_send(director)
            .init_non_send::<Backstage>()
            .init_resource::<Actors>()
            .register_type::<Actor>()
            .add_systems(self.schedule, tick.in_set(StagecueSystems))
            .add_systems(EndOfFrame, backstage::end_frame);
        app.world_mut().resource_mut::<MainScheduleOrder>().insert_after(Last, EndOfFrame);
    }
}

impl Clock {
    fn since(self, latest: &mut Option<Duration>, world: &World) -> Duration {
        match self {
            Self::Game => world.resource::<Time>().delta(),
            // Not its delta, as a fixed schedule may run twice in a frame, or not at all.
            Self::Real => {
                let now = world.resource::<Time<Real>>().elapsed();
                now.saturating_sub(latest.replace(now).unwrap_or(now)).min(LONGEST_FRAME)
            }
        }
    }
}
