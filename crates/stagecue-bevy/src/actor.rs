//! Naming entities in a way that outlives a save.

use std::borrow::{Borrow, Cow};
use std::fmt;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_platform::collections::HashMap;
use bevy_reflect::Reflect;
use serde::{Deserialize, Serialize};
use stagecue::{Error, ErrorKind};

use crate::SceneResult;

/// The id by which scenes name an entity. It is looked up at each use, so after a load or a respawn it
/// means whichever entity has it then.
///
/// Use it wherever a scene would hold an `Entity`: in arguments, cues and results. An `Entity` that
/// would enter a save is an error, as it could be another entity's after a load.
#[derive(
    Component, Reflect, Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[component(immutable, on_insert = enter, on_discard = leave)]
#[reflect(Component, Clone, Debug, PartialEq, Hash)]
pub struct Actor(Cow<'static, str>);

impl Actor {
    /// An id, which only one entity should have at a time.
    pub fn new(id: impl Into<Cow<'static, str>>) -> Self {
        Self(id.into())
    }

    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&'static str> for Actor {
    fn from(id: &'static str) -> Self {
        Self::new(id)
    }
}

impl From<String> for Actor {
    fn from(id: String) -> Self {
        Self::new(id)
    }
}

impl From<&Actor> for Actor {
    fn from(actor: &Actor) -> Self {
        actor.clone()
    }
}

impl Borrow<str> for Actor {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Which entity has each [`Actor`].
#[derive(Resource, Debug)]
pub struct Actors(HashMap<Actor, Bearers>);

/// There are two for a moment if a game spawns the new before it despawns the old.
#[derive(Debug)]
enum Bearers {
    One(Entity),
    Several(Vec<Entity>),
}

impl Actors {
    /// The entity with this id.
    ///
    /// # Errors
    ///
    /// `ErrorKind::Missing` if there is none, and `ErrorKind::Taken` if there are several.
    pub fn get(&self, id: &str) -> SceneResult<Entity> {
        match self.0.get(id) {
            Some(Bearers::One(entity)) => Ok(*entity),
            Some(Bearers::Several(entities)) => {
                let what = format!(
                    "{} entities are the actor `{id}`; give each its own id",
                    entities.len()
                );
                Err(ErrorKind::Taken { what }.into())
            }
            None => Err(ErrorKind::Missing { what: format!("the actor `{id}`") }.into()),
        }
    }

    fn add(&mut self, actor: Actor, entity: Entity) {
        let bearers = match self.0.remove(&actor) {
            None => Bearers::One(entity),
            Some(Bearers::One(first)) => Bearers::Several(vec![first, entity]),
            Some(Bearers::Several(mut entities)) => {
                entities.push(entity);
                Bearers::Several(entities)
            }
        };
        self.0.insert(actor, bearers);
    }

    fn remove(&mut self, actor: Actor, entity: Entity) {
        if let Some(Bearers::Several(mut rest)) = self.0.remove(&actor) {
            rest.retain(|other| *other != entity);
            let bearers =
                if let [only] = rest[..] { Bearers::One(only) } else { Bearers::Several(rest) };
            self.0.insert(actor, bearers);
        }
    }
}

/// It takes in the actors that were spawned before the plugin was added.
impl FromWorld for Actors {
    fn from_world(world: &mut World) -> Self {
        let mut actors = Self(HashMap::new());
        for (entity, actor) in world.query::<(Entity, &Actor)>().iter(world) {
            actors.add(actor.clone(), entity);
        }
        actors
    }
}

fn enter(world: DeferredWorld, context: HookContext) {
    note(world, context.entity, Actors::add);
}

fn leave(world: DeferredWorld, context: HookContext) {
    note(world, context.entity, Actors::remove);
}

fn note(mut world: DeferredWorld, entity: Entity, change: fn(&mut Actors, Actor, Entity)) {
    if let Some(actor) = world.get::<Actor>(entity).cloned()
        && let Some(mut actors) = world.get_resource_mut::<Actors>()
    {
        change(&mut actors, actor, entity);
    }
}

impl Actor {
    pub(crate) fn find(&self, world: &World) -> SceneResult<Entity> {
        world.resource::<Actors>().get(self.as_str())
    }

    pub(crate) fn lacks<C>(&self) -> Error {
        let what = format!("the `{}` of the actor `{self}`", std::any::type_name::<C>());
        ErrorKind::Missing { what }.into()
    }
}
