//! Spawning requests, and despawning each when its time has come.

use std::any::TypeId;
use std::marker::PhantomData;
use std::mem;
use std::time::Duration;

use bevy_app::AppExit;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_platform::collections::HashMap;
use bevy_time::{Fixed, Time, Virtual};
use stagecue::{Cue, Notice};

use crate::backstage::orders::Kind;
use crate::backstage::{self, Backstage, Continuity, despawn};
use crate::{Director, Handler, Request};

/// The requests that have entities.
#[derive(Default)]
pub(crate) struct Shown {
    asked: Vec<Entry>,
    told: Vec<Told>,
    lasting: HashMap<Slot, Entry>,
}

/// The type of a lasting request, and the name of its slot.
type Slot = (TypeId, String);

struct Entry {
    entity: Entity,
    /// Whether the game has nothing more to do about it.
    is_over: fn(&World, Entity) -> bool,
}

/// The director counts it as read, so no save holds it.
struct Told {
    entry: Entry,
    /// The systems that had already run when it came get the next frame.
    frames_left: u8,
    /// The fixed clock when it came, as many frames may pass before that schedule runs again.
    fixed_time: Duration,
    is_seen: bool,
}

impl Entry {
    fn is_over(&self, world: &World) -> bool {
        (self.is_over)(world, self.entity)
    }
}

impl Told {
    fn is_over(&self, world: &World) -> bool {
        self.is_seen || self.entry.is_over(world)
    }
}

fn is_answered<C: Cue, R: 'static>(world: &World, entity: Entity) -> bool {
    world.get::<Request<C, R>>(entity).is_none_or(Request::is_answered)
}

fn is_closed<C: Cue, R: 'static>(world: &World, entity: Entity) -> bool {
    let request = world.get::<Request<C, R>>(entity).and_then(|it| it.unanswered.as_ref());
    request.is_none_or(|request| !request.is_open() || request.is_withdrawn())
}

pub(crate) fn spawn<C: Cue, R: 'static>(world: &mut World, request: stagecue::Request<C>) {
    let entity = world.spawn_empty().id();
    let entry = Entry { entity, is_over: is_closed::<C, R> };
    if let Some(name) = request.cue().slot() {
        let slot = (TypeId::of::<Request<C, R>>(), name);
        if TypeId::of::<R>() == TypeId::of::<Handler>() {
            let holder = SlotHolder { slot: slot.clone(), clear: Director::clear_slot::<C> };
            world.entity_mut(entity).insert(holder);
        }
        match Backstage::of(world).shown.lasting.insert(slot, entry) {
            Some(before) if before.is_over(world) => despawn(world, before.entity),
            before => Backstage::of(world).shown.asked.extend(before),
        }
    } else if request.is_open() {
        Backstage::of(world).shown.asked.push(entry);
    } else {
        let entry = Entry { entity, is_over: is_answered::<C, R> };
        let fixed_time = world.resource::<Time<Fixed>>().elapsed();
        let told = Told { entry, frames_left: 2, fixed_time, is_seen: false };
        Backstage::of(world).shown.told.push(told);
    }
    let (notice, unanswered) = (Notice::clone(&request), Some(request));
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        entity.insert(Request::<C, R> { notice, unanswered, role: PhantomData });
    }
}

/// Has the director forget a lasting cue whose entity the game despawns.
#[derive(Component, Clone)]
#[component(immutable, on_remove = clear_slot)]
struct SlotHolder {
    slot: Slot,
    clear: fn(&mut Director, &str),
}

fn clear_slot(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(SlotHolder { slot, clear }) = world.get(entity).cloned() else { return };
    let clear = move |world: &mut World| {
        let lasting = &mut Backstage::of(world).shown.lasting;
        // The slot may have gone to a later cue.
        if lasting.get(&slot).is_some_and(|latest| latest.entity == entity) {
            lasting.remove(&slot);
            clear(&mut world.non_send_mut::<Director>(), &slot.1);
        }
    };
    world.commands().queue(move |world: &mut World| backstage::order(world, Kind::Other, clear));
}

/// Whether a system may have yet to act on a told cue, which a save would then lose.
pub(crate) fn has_unseen(world: &World) -> bool {
    world.non_send::<Backstage>().shown.told.iter().any(|told| !told.is_over(world))
}

pub(crate) fn end_frame(world: &mut World) {
    let fixed_time = world.resource::<Time<Fixed>>().elapsed();
    let stands_still = world.resource::<Time<Virtual>>().delta().is_zero();
    let is_last = world.get_resource::<Messages<AppExit>>().is_some_and(|exits| !exits.is_empty());
    for told in &mut Backstage::of(world).shown.told {
        told.frames_left = told.frames_left.saturating_sub(1);
        let awaits_fixed_step = told.fixed_time == fixed_time && !stands_still;
        told.is_seen |= is_last || told.frames_left == 0 && !awaits_fixed_step;
    }
}

pub(crate) fn despawn_finished(world: &mut World) {
    let shown = &mut Backstage::of(world).shown;
    let (mut asked, mut told) = (mem::take(&mut shown.asked), mem::take(&mut shown.told));
    let asked_over = asked.extract_if(.., |entry| entry.is_over(world));
    let told_over = told.extract_if(.., |told| told.is_over(world)).map(|told| told.entry);
    let finished = Vec::from_iter(asked_over.chain(told_over));
    let shown = &mut Backstage::of(world).shown;
    (shown.asked, shown.told) = (asked, told);
    finished.into_iter().for_each(|entry| despawn(world, entry.entity));
}

/// Makes way for the requests that a load sends.
pub(crate) fn despawn_outdated(world: &mut World, continuity: Continuity) {
    let shown = &mut Backstage::of(world).shown;
    let mut outdated = mem::take(&mut shown.asked);
    outdated.extend(shown.lasting.drain().map(|(_, entry)| entry));
    if continuity != Continuity::SameMoment {
        outdated.extend(shown.told.drain(..).map(|told| told.entry));
    }
    // So that observers hear of them in one order, whatever the map's.
    outdated.sort_by_key(|entry| entry.entity);
    outdated.into_iter().for_each(|entry| despawn(world, entry.entity));
}
