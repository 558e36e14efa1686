//! A run as an entity, and the events that it reports through.

use std::collections::BTreeMap;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use stagecue::{Error, ErrorKind, Notice, Outcome, RunId, RunStatus, Stage};
use tracing::{error, warn};

use crate::backstage::{self, Backstage};
use crate::request::despawn;
use crate::{Director, ToPlay};

/// One run of a scene, from when it is played until it has ended. Despawning it cancels the run.
///
/// A load puts new entities in the place of all of them. A rewind or a story's reload keeps those
/// whose runs go on.
#[derive(Component, Debug)]
#[component(immutable, on_remove = cancel)]
pub struct Run {
    id: RunId,
    scene: String,
    stage: Stage,
}

impl Run {
    /// Its id, which stays the same across a save.
    pub fn id(&self) -> RunId {
        self.id
    }

    /// The name of its scene.
    pub fn scene(&self) -> &str {
        &self.scene
    }

    /// Its stage.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    fn of(run: &stagecue::Run) -> Self {
        Self { id: run.id(), scene: run.scene().to_owned(), stage: run.stage().clone() }
    }
}

fn cancel(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(id) = world.get::<Run>(entity).map(Run::id) else { return };
    let cancel = move |world: &mut World| {
        // After a load, the id may be another run's.
        if Backstage::of(world).roll.entities.get(&id) == Some(&entity) {
            world.non_send::<Director>().run(id).inspect(|run| run.cancel());
        }
    };
    world.commands().queue(move |world: &mut World| backstage::order(world, cancel));
}

macro_rules! run_events {
    ($($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(EntityEvent, Clone, Debug)]
        #[non_exhaustive]
        pub struct $name {
            /// The entity of the [`Run`].
            pub entity: Entity,
            $($(#[$about])* pub $field: $type,)*
        }
    )*};
}

run_events! {
    /// A run has taken its stage. This comes before its first request.
    RunStarted {
        /// The name of its scene.
        scene: String,
    }
    /// A run has ended, its cleanup has run and its stage is free. Its entity is despawned next.
    RunEnded {
        /// The name of its scene.
        scene: String,
        /// How it ended. A failure is logged too.
        outcome: Outcome,
    }
    /// A run has been paused: by a command, with its parent, or as its stage is borrowed.
    RunPaused {
        /// The name of its scene.
        scene: String,
    }
    /// A paused run goes on.
    RunResumed {
        /// The name of its scene.
        scene: String,
    }
    /// What was [played](crate::StagecueCommands::play) did not become a run. Its entity is despawned
    /// next.
    RunRefused {
        /// Why, such as a stage that is taken. It is logged too.
        error: Error,
    }
}

/// The runs that a command is for. Where there are none, it does nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Runs {
    /// Every run, the queued and scheduled ones too.
    All,
    /// The one that has this stage.
    On(Stage),
    /// Every run of the scene with this name, or of the story with this path.
    Of(String),
    /// The one with this entity.
    Entity(Entity),
    /// The one with this id.
    Id(RunId),
}

macro_rules! runs_from {
    ($($from:ty => $variant:ident,)*) => {$(
        impl From<$from> for Runs {
            fn from(runs: $from) -> Self {
                Self::$variant(runs.into())
            }
        }
    )*};
}

runs_from! { Stage => On, &str => Of, String => Of, Entity => Entity, RunId => Id, }

impl Runs {
    pub(crate) fn find(self, director: &Director, world: &World) -> Vec<stagecue::Run> {
        match self {
            Self::All => director.runs(),
            Self::On(stage) => Vec::from_iter(holder(director, stage)),
            Self::Of(name) => {
                let Ok(start) = ToPlay::from(name).start(world) else { return Vec::new() };
                director.runs().into_iter().filter(|run| run.scene() == start.name()).collect()
            }
            Self::Entity(entity) => {
                Vec::from_iter(world.get::<Run>(entity).and_then(|run| director.run(run.id)))
            }
            Self::Id(id) => Vec::from_iter(director.run(id)),
        }
    }
}

/// The run that has the stage, or takes it in the next tick.
fn holder(director: &Director, stage: Stage) -> Option<stagecue::Run> {
    let first = director.runs_on(stage).into_iter().next()?;
    let is_scheduled = director.upcoming().calendar.is_some() && {
        let mut runs = director.inspect().runs.into_iter();
        runs.any(|run| run.id == first.id() && matches!(run.status, RunStatus::Scheduled(_)))
    };
    (!is_scheduled).then_some(first)
}

#[derive(Default)]
pub(crate) struct Roll {
    entities: BTreeMap<RunId, Entity>,
    /// They wait for the next tick, so that whoever played has had time to add an observer.
    refusals: Vec<RunRefused>,
    /// Whether the coming load goes on with the same game, as a rewind does.
    pub(crate) keeps_entities: bool,
}

pub(crate) fn play(world: &mut World, entity: Entity, scene: &ToPlay) {
    if world.get_entity(entity).is_err() {
        return;
    }
    let played = scene.start(world).and_then(|it| world.non_send_mut::<Director>().play(it));
    let roll = &mut Backstage::of(world).roll;
    match played {
        // `Play::once` has found it playing.
        Ok(run) if roll.entities.contains_key(&run.id()) => despawn(world, entity),
        Ok(run) => {
            roll.entities.insert(run.id(), entity);
            world.entity_mut(entity).insert(Run::of(&run));
        }
        Err(error) => {
            match error.kind() {
                ErrorKind::Busy { .. } => warn!("{error}"),
                _ => error!("{error}"),
            }
            roll.refusals.push(RunRefused { entity, error });
        }
    }
}

pub(crate) fn report_refusals(world: &mut World) {
    for refusal in std::mem::take(&mut Backstage::of(world).roll.refusals) {
        let entity = refusal.entity;
        world.trigger(refusal);
        world.flush();
        despawn(world, entity);
    }
}

pub(crate) fn report(world: &mut World, event: &Notice<stagecue::Event>) {
    use stagecue::Event::{Ended, Paused, Resumed, Started};

    let mut entity_of = |id, scene: &String| {
        entity_of(world, Run { id, scene: scene.clone(), stage: event.stage().clone() })
    };
    match event.cue().clone() {
        Started { run, scene, .. } => {
            let entity = entity_of(run, &scene);
            world.trigger(RunStarted { entity, scene });
        }
        Paused { run, scene, .. } => {
            let entity = entity_of(run, &scene);
            world.trigger(RunPaused { entity, scene });
        }
        Resumed { run, scene, .. } => {
            let entity = entity_of(run, &scene);
            world.trigger(RunResumed { entity, scene });
        }
        Ended { run, scene, outcome, .. } => {
            let entity = entity_of(run, &scene);
            if let Outcome::Failed(error) = &outcome {
                error!("{error}");
            }
            world.trigger(RunEnded { entity, scene, outcome });
            world.flush();
            let backstage = Backstage::of(world);
            backstage.roll.entities.remove(&run);
            backstage.assets.release(run);
            despawn(world, entity);
        }
        warning => warn!("{warning}"),
    }
}

/// A run that a scene has played gets its entity when it is first heard of.
fn entity_of(world: &mut World, run: Run) -> Entity {
    let id = run.id;
    let known = Backstage::of(world).roll.entities.get(&id).copied();
    known.unwrap_or_else(|| {
        let entity = world.spawn(run).id();
        Backstage::of(world).roll.entities.insert(id, entity);
        entity
    })
}

/// Gives each of the director's runs an entity, and despawns the others.
pub(crate) fn match_director(world: &mut World) {
    let roll = &mut Backstage::of(world).roll;
    let (before, keeps) =
        (std::mem::take(&mut roll.entities), std::mem::take(&mut roll.keeps_entities));
    let mut kept = BTreeMap::new();
    for (id, entity) in before {
        let now = world.non_send::<Director>().run(id).zip(world.get::<Run>(entity));
        if keeps && now.is_some_and(|(now, before)| now.scene() == before.scene) {
            kept.insert(id, entity);
        } else {
            despawn(world, entity);
        }
    }
    let backstage = Backstage::of(world);
    backstage.assets.keep_only(|run| kept.contains_key(&run));
    backstage.roll.entities = kept;
    for run in world.non_send::<Director>().runs() {
        entity_of(world, Run::of(&run));
    }
}
