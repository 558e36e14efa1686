//! Passing messages and events to the steps that wait for them.
//!
//! A scene makes its next step only in the tick after it has caught one. So until then, those that
//! follow are kept for it.

use std::any::{Any, TypeId, type_name};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_platform::collections::HashMap;
use futures::channel::oneshot;
use stagecue::{Error, RunId};

use crate::SceneResult;
use crate::backstage::{self, Backstage};

/// One for each type that a scene has waited for. A clone shares them.
#[derive(Clone, Default)]
pub(crate) struct Ears(Rc<RefCell<Vec<TypedEar>>>);

type TypedEar = (TypeId, Rc<dyn AnyEar>);

trait AnyEar: Any {
    /// Takes in the messages that have been written.
    fn listen(&self, world: &World);
    fn catches(&self, visit: &mut dyn FnMut(&mut Catches));
    fn tidy(&self);
}

impl Ears {
    pub(crate) fn listen(&self, world: &World) {
        self.0.borrow().iter().for_each(|(_, ear)| ear.listen(world));
    }

    pub(crate) fn begin_tick(&self, world: &World) {
        self.listen(world);
        self.each(|catches| catches.values_mut().for_each(|catch| catch.is_given = true));
    }

    pub(crate) fn end_tick(&self) {
        self.each(|catches| catches.retain(|_, catch| !catch.is_given));
        self.0.borrow().iter().for_each(|(_, ear)| ear.tidy());
    }

    /// Whether a scene may have yet to be given something that it has caught.
    pub(crate) fn has_caught(&self) -> bool {
        let mut has_caught = false;
        self.each(|catches| has_caught |= !catches.is_empty());
        has_caught
    }

    /// After a load, run ids mean other runs.
    pub(crate) fn forget(&self) {
        self.each(Catches::clear);
    }

    fn each(&self, mut visit: impl FnMut(&mut Catches)) {
        self.0.borrow().iter().for_each(|(_, ear)| ear.catches(&mut visit));
    }

    /// `Key` tells a type's ear as a message from its ear as an event.
    fn get<Key: 'static, T: 'static>(&self) -> Option<Rc<RefCell<Ear<T>>>> {
        let ears = self.0.borrow();
        let ear: Rc<dyn Any> = ears.iter().find(|(key, _)| *key == TypeId::of::<Key>())?.1.clone();
        ear.downcast().ok()
    }

    fn add<Key: 'static, T: Clone + 'static>(&self, feed: Option<Feed<T>>) -> Rc<RefCell<Ear<T>>> {
        let (waiters, catches, kept) = Default::default();
        let ear = Rc::new(RefCell::new(Ear { feed, waiters, catches, kept, heard: 0 }));
        self.0.borrow_mut().push((TypeId::of::<Key>(), ear.clone()));
        ear
    }
}

type Feed<T> = Box<dyn FnMut(&World, &mut dyn FnMut(&T))>;
type Catches = HashMap<RunId, Catch>;

/// The latest one that a run has caught.
struct Catch {
    /// The number of the one after it.
    next: usize,
    /// Whether the tick that gives it to the scene has begun.
    is_given: bool,
}

pub(super) struct Ear<T> {
    /// Events have none, as an observer brings them.
    feed: Option<Feed<T>>,
    waiters: Vec<(RunId, Box<dyn Waiter<T>>)>,
    catches: Catches,
    /// The latest of those that have been heard, as far back as a catch.
    kept: VecDeque<T>,
    heard: usize,
}

trait Waiter<T> {
    fn catches(&mut self, heard: &T, world: &World) -> bool;
    fn is_waiting(&self) -> bool;
}

struct Mapping<F, U>(F, Option<oneshot::Sender<U>>);

impl<T, U, F: Fn(&T, &World) -> Option<U>> Waiter<T> for Mapping<F, U> {
    fn catches(&mut self, heard: &T, world: &World) -> bool {
        let caught = Waiter::<T>::is_waiting(self).then(|| self.0(heard, world)).flatten();
        caught.is_some_and(|it| self.1.take().is_some_and(|step| step.send(it).is_ok()))
    }

    fn is_waiting(&self) -> bool {
        self.1.as_ref().is_some_and(|step| !step.is_canceled())
    }
}

impl<T: Clone> Ear<T> {
    pub(super) fn wait<U: 'static, F: Fn(&T, &World) -> Option<U> + 'static>(
        &mut self,
        run: RunId,
        map: F,
        world: &World,
    ) -> impl Future<Output = SceneResult<U>> + use<T, U, F> {
        // What was written before this step is not for it.
        self.listen(world);
        let (sender, receiver) = oneshot::channel();
        let mut waiter = Mapping(map, Some(sender));
        let from = self.catches.get(&run).map_or(self.heard, |catch| catch.next);
        let mut missed = self.kept.range(self.kept.len() - (self.heard - from)..);
        match missed.position(|heard| waiter.catches(heard, world)) {
            Some(index) => {
                self.catches.insert(run, Catch { next: from + index + 1, is_given: false });
            }
            None => self.waiters.push((run, Box::new(waiter))),
        }
        async { receiver.await.map_err(|_| Error::failed("the world that it listened to is gone")) }
    }

    fn listen(&mut self, world: &World) {
        if let Some(mut feed) = self.feed.take() {
            feed(world, &mut |message| self.hear(message, world));
            self.feed = Some(feed);
        }
    }

    fn hear(&mut self, heard: &T, world: &World) {
        self.heard += 1;
        if !self.catches.is_empty() {
            self.kept.push_back(heard.clone());
        }
        for (run, waiter) in &mut self.waiters {
            if waiter.catches(heard, world) {
                self.catches.insert(*run, Catch { next: self.heard, is_given: false });
            }
        }
    }
}

impl<T: Clone + 'static> AnyEar for RefCell<Ear<T>> {
    fn listen(&self, world: &World) {
        self.borrow_mut().listen(world);
    }

    fn catches(&self, visit: &mut dyn FnMut(&mut Catches)) {
        visit(&mut self.borrow_mut().catches);
    }

    fn tidy(&self) {
        let Ear { waiters, catches, kept, heard, .. } = &mut *self.borrow_mut();
        waiters.retain(|(_, waiter)| waiter.is_waiting());
        let wanted = catches.values().map(|catch| *heard - catch.next).max().unwrap_or(0);
        kept.drain(..kept.len() - wanted);
    }
}

pub(super) fn message_ear<M: Message + Clone>(
    world: &mut World,
) -> SceneResult<Rc<RefCell<Ear<M>>>> {
    let ears = backstage::ears(world);
    if let Some(ear) = ears.get::<Messages<M>, M>() {
        return Ok(ear);
    }
    let messages = world.get_resource::<Messages<M>>().ok_or_else(|| {
        Error::failed(format!("the app has not called `add_message::<{}>()`", type_name::<M>()))
    })?;
    let mut cursor: MessageCursor<M> = messages.get_cursor_current();
    let feed: Feed<M> = Box::new(move |world, hear| {
        if let Some(messages) = world.get_resource::<Messages<M>>() {
            cursor.read(messages).for_each(hear);
        }
    });
    Ok(ears.add::<Messages<M>, M>(Some(feed)))
}

pub(super) fn event_ear<E: Event + Clone>(world: &mut World) -> Rc<RefCell<Ear<E>>> {
    let ears = backstage::ears(world);
    ears.get::<E, E>().unwrap_or_else(|| {
        world.add_observer(|event: On<E>, world: &World| {
            if let Some(ear) = world.non_send::<Backstage>().ears.get::<E, E>() {
                ear.borrow_mut().hear(event.event(), world);
            }
        });
        world.flush();
        ears.add::<E, E>(None)
    })
}
