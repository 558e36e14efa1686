//! A cue that has reached the game, as an entity.

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use bevy_ecs::prelude::*;
use bevy_platform::collections::HashMap;
use stagecue::{Choice, Cue, Error, Notice, Refused};

use crate::SceneResult;
use crate::backstage::Backstage;

/// A cue that a scene has sent. It dereferences to a [`Notice`], and so to the cue.
///
/// Hang its user interface on its entity, which is despawned with its children:
///
/// | The cue was | Its entity goes |
/// |---|---|
/// | Asked | In the tick after it is answered, or as it is withdrawn by a cancel, timeout or skip |
/// | Told | When it is answered, or once every system has had a frame to see it |
/// | Either, and is lasting | When the next one in its slot comes |
///
/// A load despawns them all, and spawns those of the save. Despawning one yourself before it is
/// answered gives its scene `ErrorKind::Unanswered`.
///
/// `R` tells a [participant's](crate::StagecueApp::add_participant) request from the handler's.
#[derive(Component)]
pub struct Request<C: Cue, R: 'static = Handler> {
    notice: Notice<C>,
    unanswered: Option<stagecue::Request<C>>,
    role: PhantomData<fn(R)>,
}

/// The role of a [`Request`] that comes through [`add_cue`](crate::StagecueApp::add_cue).
#[derive(Debug)]
pub enum Handler {}

impl<C: Cue, R> Request<C, R> {
    /// Answers, so that the scene goes on in the next tick. A second answer does nothing.
    pub fn respond(&mut self, reply: C::Reply) {
        if let Some(request) = self.unanswered.take() {
            request.respond(reply);
        }
    }

    /// Whether it has been answered, and only waits to be despawned.
    pub fn is_answered(&self) -> bool {
        self.unanswered.is_none()
    }
}

impl<R> Request<Choice, R> {
    /// Answers with the option that has this key.
    ///
    /// # Errors
    ///
    /// If there is none, or it is disabled. The choice then stays open.
    pub fn pick(&mut self, key: &str) -> SceneResult {
        self.try_answer(|choice| choice.pick(key))
    }

    /// Answers with `options[index]`.
    ///
    /// # Errors
    ///
    /// As for [`pick`](Self::pick).
    pub fn pick_index(&mut self, index: usize) -> SceneResult {
        self.try_answer(|choice| choice.pick_index(index))
    }

    fn try_answer(
        &mut self,
        answer: impl FnOnce(stagecue::Request<Choice>) -> Result<(), Refused<Choice>>,
    ) -> SceneResult {
        let Some(Err(refused)) = self.unanswered.take().map(answer) else { return Ok(()) };
        let error = Error::failed(&refused);
        self.unanswered = Some(refused.0);
        Err(error)
    }
}

impl<C: Cue, R> Deref for Request<C, R> {
    type Target = Notice<C>;

    fn deref(&self) -> &Notice<C> {
        &self.notice
    }
}

impl<C: Cue + fmt::Debug, R> fmt::Debug for Request<C, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.notice.fmt(f)
    }
}

/// The requests that have entities, oldest first.
#[derive(Default)]
pub(crate) struct Shown {
    requests: Vec<Entry>,
    /// The latest lasting cue of each component type and slot.
    slots: HashMap<(TypeId, String), Entity>,
    frame: u64,
}

struct Entry {
    entity: Entity,
    /// Whether it has been answered or withdrawn.
    is_over: fn(&World, Entity) -> bool,
    /// For a cue that no scene waits for, the frame in which it goes.
    expiry: Option<u64>,
    holds_slot: bool,
}

impl Shown {
    pub(crate) fn end_frame(&mut self) {
        self.frame += 1;
    }
}

fn is_over<C: Cue, R: 'static>(world: &World, entity: Entity) -> bool {
    let request = world.get::<Request<C, R>>(entity).and_then(|it| it.unanswered.as_ref());
    request.is_none_or(stagecue::Request::is_withdrawn)
}

pub(crate) fn spawn<C: Cue, R: 'static>(world: &mut World, request: stagecue::Request<C>) {
    let (entity, slot) = (world.spawn_empty().id(), request.cue().slot());
    let shown = &mut Backstage::of(world).shown;
    // The systems that have already run in this frame get the next one.
    let unawaited_until = if slot.is_some() { shown.frame } else { shown.frame + 2 };
    let expiry = (!request.is_open()).then_some(unawaited_until);
    let holds_slot = slot.is_some();
    shown.requests.push(Entry { entity, is_over: is_over::<C, R>, expiry, holds_slot });

    let key = slot.map(|slot| (TypeId::of::<Request<C, R>>(), slot));
    if let Some(before) = key.and_then(|key| shown.slots.insert(key, entity)) {
        let before = shown.requests.iter_mut().find(|entry| entry.entity == before);
        before.into_iter().for_each(|entry| entry.holds_slot = false);
        despawn_finished(world);
    }
    let (notice, unanswered) = (Notice::clone(&request), Some(request));
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        entity.insert(Request::<C, R> { notice, unanswered, role: PhantomData });
    }
}

pub(crate) fn despawn_finished(world: &mut World) {
    let shown = &mut Backstage::of(world).shown;
    let (mut requests, frame) = (std::mem::take(&mut shown.requests), shown.frame);
    requests.retain(|&Entry { entity, is_over, expiry, holds_slot }| {
        let has_expired = expiry.is_some_and(|expiry| expiry <= frame);
        let is_finished = !holds_slot && (has_expired || is_over(world, entity));
        if is_finished {
            despawn(world, entity);
        }
        !is_finished
    });
    Backstage::of(world).shown.requests = requests;
}

pub(crate) fn despawn_all(world: &mut World) {
    let shown = &mut Backstage::of(world).shown;
    shown.slots.clear();
    for entry in std::mem::take(&mut shown.requests) {
        despawn(world, entry.entity);
    }
}

/// The game is free to have despawned it first.
pub(crate) fn despawn(world: &mut World, entity: Entity) {
    if let Ok(entity) = world.get_entity_mut(entity) {
        entity.despawn();
    }
}
