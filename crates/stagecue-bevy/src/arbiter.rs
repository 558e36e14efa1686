//! The arbiter as a component.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bevy_app::{App, Plugin, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_transform::TransformSystems;
use serde::{Deserialize, Serialize};
use stagecue::{Change, Priority};

use crate::StagecueSystems;

/// Decides between the systems and scenes that write one thing of an entity, such as its pose `T`.
///
/// It dereferences to [`stagecue::Arbiter`], where systems `submit`. Scenes use
/// [`hold`](crate::SceneActor::hold) and [`command`](crate::SceneActor::command). [`ArbiterPlugin`]
/// resolves it, and tells what has won through [`ArbiterChanged`].
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(serialize = "T: Serialize", deserialize = "T: Deserialize<'de>"))]
pub struct Arbiter<T, P = Priority>(stagecue::Arbiter<T, P>);

impl<T, P> Default for Arbiter<T, P> {
    fn default() -> Self {
        Self(stagecue::Arbiter::default())
    }
}

impl<T, P> Deref for Arbiter<T, P> {
    type Target = stagecue::Arbiter<T, P>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T, P> DerefMut for Arbiter<T, P> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Something else has won an entity's [`Arbiter`].
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ArbiterChanged<T: Send + Sync + 'static> {
    /// The entity with the arbiter.
    pub entity: Entity,
    /// What to show. At the end of a `Change::Play`, call the arbiter's `complete`.
    pub change: Change<T>,
}

/// Resolves every [`Arbiter<T, P>`] once a frame, in `PostUpdate`, so the order in which the systems
/// of `Update` submit does not matter.
pub struct ArbiterPlugin<T, P = Priority> {
    schedule: InternedScheduleLabel,
    arbiter: PhantomData<fn(T, P)>,
}

impl<T, P> Default for ArbiterPlugin<T, P> {
    fn default() -> Self {
        Self { schedule: PostUpdate.intern(), arbiter: PhantomData }
    }
}

impl<T, P> ArbiterPlugin<T, P> {
    /// Resolves in this schedule, such as `FixedPostUpdate` for systems that submit in `FixedUpdate`.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }
}

impl<T, P> fmt::Debug for ArbiterPlugin<T, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ArbiterPlugin").field(&self.schedule).finish()
    }
}

impl<T, P> Plugin for ArbiterPlugin<T, P>
where
    T: Clone + PartialEq + Send + Sync + 'static,
    P: Ord + Copy + Send + Sync + 'static,
{
    fn build(&self, app: &mut App) {
        let resolve = resolve::<T, P>.after(StagecueSystems).before(TransformSystems::Propagate);
        app.insert_resource(Understudy::<T, P>(Arbiter::default()))
            .add_systems(self.schedule, resolve);
    }
}

/// Takes a scene's claim on an actor that is missing, and rescinds it within the frame.
#[derive(Resource)]
pub(crate) struct Understudy<T, P>(pub(crate) Arbiter<T, P>);

fn resolve<T, P>(
    mut arbiters: Query<(Entity, &mut Arbiter<T, P>)>,
    mut understudy: ResMut<Understudy<T, P>>,
    mut commands: Commands,
) where
    T: Clone + PartialEq + Send + Sync + 'static,
    P: Ord + Copy + Send + Sync + 'static,
{
    understudy.0 = Arbiter::default();
    for (entity, mut arbiter) in &mut arbiters {
        let change = match arbiter.bypass_change_detection().resolve() {
            Some(Change::Set(value)) => Change::Set(value.clone()),
            Some(Change::Play(value)) => Change::Play(value.clone()),
            Some(Change::Clear) => Change::Clear,
            None => continue,
        };
        arbiter.set_changed();
        commands.trigger(ArbiterChanged { entity, change });
    }
}
