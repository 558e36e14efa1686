//! Connecting to the director, and turning what it sends into entities and events.

use bevy_ecs::prelude::*;
use stagecue::{Cue, ErrorKind, Event, Listener, Notice, Subscription};
use tracing::error;

use super::{Backstage, Continuity};
use crate::Director;
use crate::request::shown;
use crate::run::roll;

enum Arrival {
    Event(Notice<Event>),
    Request(Box<dyn FnOnce(&mut World) + Send>),
}

type Subscribe = fn(Subscription<Arrival>) -> Subscription<Arrival>;

/// What the app does for one type of cue.
pub(crate) struct Role {
    /// `None` for the handler.
    participant: Option<String>,
    subscribe: Subscribe,
}

impl Role {
    pub(crate) fn handler<C: Cue, R: 'static>() -> Self {
        Self { participant: None, subscribe: |it| it.handle(arrival::<C, R>) }
    }

    pub(crate) fn participant<C: Cue, R: 'static>(name: &str) -> Self {
        Self { participant: Some(name.to_owned()), subscribe: |it| it.participate(arrival::<C, R>) }
    }
}

fn arrival<C: Cue, R: 'static>(request: stagecue::Request<C>) -> Arrival {
    Arrival::Request(Box::new(|world| shown::spawn::<C, R>(world, request)))
}

pub(crate) struct Listeners {
    /// They are connected together at the director's next use, so that their cues come in one order.
    unconnected: Vec<Role>,
    connected: Vec<Listener<Arrival>>,
    /// Whether another listener may have taken a role, as a harness's script does.
    pub(crate) gives_way: bool,
}

impl Default for Listeners {
    fn default() -> Self {
        let events = Role { participant: None, subscribe: |it| it.observe(Arrival::Event) };
        Self { unconnected: vec![events], connected: Vec::new(), gives_way: false }
    }
}

impl Listeners {
    pub(crate) fn add(&mut self, role: Role) {
        self.unconnected.push(role);
    }
}

const LISTENER: &str = "bevy";

pub(super) fn connect(world: &mut World) {
    let listeners = &mut Backstage::of(world).listeners;
    if listeners.unconnected.is_empty() {
        return;
    }
    let (gives_way, is_first) = (listeners.gives_way, listeners.connected.is_empty());
    let (handlers, mut apart): (Vec<_>, Vec<_>) =
        listeners.unconnected.drain(..).partition(|role| role.participant.is_none());

    let mut director = world.non_send_mut::<Director>();
    let all = handlers.iter().fold(Subscription::new(LISTENER), |it, role| (role.subscribe)(it));
    let mut connected = Vec::from_iter(director.connect(all));
    if connected.is_empty() {
        // One role that is taken must not cost the others theirs.
        apart.splice(..0, handlers);
    }
    for Role { participant, subscribe } in apart {
        let name = participant.as_deref().unwrap_or(LISTENER);
        match director.connect(subscribe(Subscription::new(name))) {
            Ok(listener) => connected.push(listener),
            Err(error) if gives_way && matches!(error.kind(), ErrorKind::Taken { .. }) => {}
            Err(error) => error!("{error}"),
        }
    }
    Backstage::of(world).listeners.connected.append(&mut connected);
    if is_first {
        roll::match_director(world, Continuity::AnotherGame);
    }
}

fn next_arrival(world: &mut World) -> Option<Arrival> {
    Backstage::of(world).listeners.connected.iter().find_map(Listener::try_next)
}

/// Drops what a load has sent, when that load is taken back.
pub(crate) fn discard(world: &mut World) {
    while next_arrival(world).is_some() {}
}

pub(crate) fn deliver(world: &mut World) {
    loop {
        match next_arrival(world) {
            Some(Arrival::Request(spawn)) => spawn(world),
            Some(Arrival::Event(event)) if *event == Event::Loaded => {
                let backstage = Backstage::of(world);
                let continuity = std::mem::take(&mut backstage.continuity);
                backstage.ears.forget();
                shown::despawn_outdated(world, continuity);
                roll::match_director(world, continuity);
            }
            Some(Arrival::Event(event)) => roll::report(world, &event),
            None => return,
        }
        world.flush();
    }
}
