//! Keeping an entity for each of the director's runs.

use std::collections::BTreeMap;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use stagecue::{Error, ErrorKind, Notice, Outcome, RunId};
use tracing::{error, warn};

use crate::backstage::orders::Kind;
use crate::backstage::{self, Backstage, Continuity, despawn};
use crate::{Director, Run, RunEnded, RunPaused, RunRefused, RunResumed, RunStarted, ToPlay};

#[derive(Default)]
pub(crate) struct Roll {
    entities: BTreeMap<RunId, Entity>,
    /// Plays that became no run. They go in the next tick, so that whoever played can add an observer.
    unplayed: Vec<(Entity, Option<Error>)>,
}

pub(crate) fn play(world: &mut World, entity: Entity, scene: &ToPlay) {
    if world.get_entity(entity).is_err() {
        return;
    }
    let played = scene.start(world).and_then(|it| world.non_send_mut::<Director>().play(it));
    let roll = &mut Backstage::of(world).roll;
    match played {
        // `Play::once` has found it playing.
        Ok(run) if roll.entities.contains_key(&run.id()) => roll.unplayed.push((entity, None)),
        Ok(run) => {
            roll.entities.insert(run.id(), entity);
            world.entity_mut(entity).insert(Run::of(&run));
        }
        Err(error) => {
            match error.kind() {
                ErrorKind::Busy { .. } => warn!("{error}"),
                _ => error!("{error}"),
            }
            roll.unplayed.push((entity, Some(error)));
        }
    }
}

pub(crate) fn dismiss_unplayed(world: &mut World) {
    for (entity, error) in std::mem::take(&mut Backstage::of(world).roll.unplayed) {
        if let Some(error) = error {
            world.trigger(RunRefused { entity, error });
            world.flush();
        }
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
            Backstage::of(world).roll.entities.remove(&run);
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
pub(crate) fn match_director(world: &mut World, continuity: Continuity) {
    let keeps = continuity != Continuity::AnotherGame;
    let mut kept = BTreeMap::new();
    for (id, entity) in std::mem::take(&mut Backstage::of(world).roll.entities) {
        let now = world.non_send::<Director>().run(id).zip(world.get::<Run>(entity));
        if keeps && now.is_some_and(|(now, before)| now.scene() == before.scene) {
            kept.insert(id, entity);
        } else {
            despawn(world, entity);
        }
    }
    Backstage::of(world).roll.entities = kept;
    for run in world.non_send::<Director>().runs() {
        entity_of(world, Run::of(&run));
    }
}

pub(super) fn cancel(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(id) = world.get::<Run>(entity).map(Run::id) else { return };
    let cancel = move |world: &mut World| {
        // After a load, the id may be another run's.
        if Backstage::of(world).roll.entities.get(&id) == Some(&entity) {
            world.non_send::<Director>().run(id).inspect(|run| run.cancel());
        }
    };
    world.commands().queue(move |world: &mut World| backstage::order(world, Kind::Other, cancel));
}
