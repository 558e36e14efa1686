//! Which listener gets which cue.

use std::any::TypeId;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::erased::AnyTicket;
use super::mailbox::{Envelope, Mailbox};
use super::ticket::{Seat, Status};
use crate::codec::Encoded;
use crate::error::{Error, ErrorKind, Result};
use crate::ids::Stage;

/// In the order of precedence, for a listener that has several roles in one cue.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Handler,
    Participant,
    Observer,
}

#[derive(Clone, Copy)]
pub(crate) struct CueType {
    pub(crate) name: &'static str,
    pub(crate) id: TypeId,
    pub(crate) decode: fn(&Encoded, Status) -> Result<Arc<dyn AnyTicket>>,
}

/// One listener's interest in one type of cue.
pub(crate) struct Route {
    pub(crate) cue: CueType,
    pub(crate) listener: Rc<str>,
    /// The listener's place in the order of connection.
    pub(crate) rank: u64,
    pub(crate) role: Role,
    pub(crate) stage: Option<Stage>,
    pub(crate) mailbox: Rc<Mailbox>,
    pub(crate) opener: usize,
}

impl Route {
    fn clash(&self, other: &Self) -> Option<Error> {
        let (cue, holder) = (self.cue.name, &other.listener);
        let what = match (self.role, other.role) {
            _ if self.cue.name != other.cue.name => return None,
            _ if self.cue.id != other.cue.id => return Some(name_clash(cue)),
            (Role::Handler, Role::Handler) if self.stage == other.stage => format!(
                "the cue `{cue}` is already handled by `{holder}`; drop that listener, give one \
                 of them a stage, or observe the cue instead"
            ),
            (Role::Participant, Role::Participant) if self.listener == other.listener => format!(
                "the cue `{cue}` already has a participant named `{holder}`; saves tell \
                 participants apart by name, so give each its own"
            ),
            _ => return None,
        };
        Some(ErrorKind::Taken { what }.into())
    }
}

fn name_clash(cue: &str) -> Error {
    let what = format!("two cue types have the name `{cue}`; give each its own `Cue::NAME`");
    ErrorKind::Taken { what }.into()
}

struct Routes {
    cue: CueType,
    /// In the order of connection, and then of roles. Most audiences are just this list, shared.
    everywhere: Rc<Vec<Rc<Route>>>,
    by_stage: HashMap<Stage, Vec<Rc<Route>>>,
}

impl Routes {
    /// The live routes that hear `stage`, or any stage if it is `None`.
    fn hearing(&self, stage: Option<&Stage>) -> impl Iterator<Item = &Rc<Route>> {
        let one = stage.and_then(|stage| self.by_stage.get(stage));
        let all = stage.is_none().then(|| self.by_stage.values()).into_iter().flatten();
        let routes = self.everywhere.iter().chain(one.into_iter().chain(all).flatten());
        routes.filter(|route| !route.mailbox.is_closed())
    }

    /// Those of them that get a cue, in the order of connection.
    fn select(&self, stage: Option<&Stage>) -> Rc<Vec<Rc<Route>>> {
        let mut routes: Vec<_> = self.hearing(stage).cloned().collect();
        let is_local_handler = |route: &Route| route.role == Role::Handler && route.stage.is_some();
        if stage.is_some() && routes.iter().any(|route| is_local_handler(route)) {
            routes.retain(|route| route.role != Role::Handler || is_local_handler(route));
        }
        routes.sort_by_key(|route| (route.rank, route.role));
        routes.into()
    }
}

#[derive(Default)]
pub(crate) struct Switchboard {
    /// One for each type of cue. There are few, so a search is quicker than a hash.
    routes: Vec<Routes>,
    listeners_connected: u64,
    connections_until_sweep: usize,
    pub(crate) tick: u64,
}

impl Switchboard {
    pub(crate) fn next_rank(&mut self) -> u64 {
        self.listeners_connected += 1;
        self.listeners_connected
    }

    /// Adds all of a listener's routes, or none.
    pub(crate) fn connect(&mut self, new: &[Rc<Route>]) -> Result {
        for (index, route) in new.iter().enumerate() {
            let known = self.named(route.cue.name);
            if known.is_some_and(|known| known.cue.id != route.cue.id) {
                return Err(name_clash(route.cue.name));
            }
            let others = known.into_iter().flat_map(|known| known.hearing(route.stage.as_ref()));
            if let Some(error) = others.chain(&new[..index]).find_map(|other| route.clash(other)) {
                return Err(error);
            }
        }
        self.sweep_now_and_then();
        let mut new = Vec::from(new);
        new.sort_by_key(|route| route.role);
        for route in new {
            let known = self.routes.iter().position(|known| known.cue.id == route.cue.id);
            let index = known.unwrap_or_else(|| {
                let (everywhere, by_stage) = Default::default();
                self.routes.push(Routes { cue: route.cue, everywhere, by_stage });
                self.routes.len() - 1
            });
            let routes = &mut self.routes[index];
            match &route.stage {
                Some(stage) => routes.by_stage.entry(stage.clone()).or_default(),
                None => Rc::make_mut(&mut routes.everywhere),
            }
            .push(route);
        }
        Ok(())
    }

    /// Forgets dropped listeners, rarely enough that a connection costs constant time on average.
    fn sweep_now_and_then(&mut self) {
        if let Some(fewer) = self.connections_until_sweep.checked_sub(1) {
            self.connections_until_sweep = fewer;
            return;
        }
        let mut sweep = |routes: &mut Vec<Rc<Route>>| {
            routes.retain(|route| !route.mailbox.is_closed());
            self.connections_until_sweep += routes.len();
            !routes.is_empty()
        };
        for routes in &mut self.routes {
            sweep(Rc::make_mut(&mut routes.everywhere));
            routes.by_stage.retain(|_, routes| sweep(routes));
        }
    }

    fn named(&self, name: &str) -> Option<&Routes> {
        self.routes.iter().find(|routes| routes.cue.name == name)
    }

    pub(crate) fn cue_type(&self, name: &str) -> Option<CueType> {
        self.named(name).map(|routes| routes.cue)
    }

    /// Everyone who hears `cue` on `stage` (or on any stage), in the order of connection.
    #[inline]
    pub(crate) fn audience(&self, cue: &dyn AnyTicket, stage: Option<&Stage>) -> Result<Audience> {
        let id = cue.cue_type();
        let Some(known) = self.routes.iter().find(|routes| routes.cue.id == id) else {
            let namesake = self.named(cue.name());
            return namesake
                .map_or_else(|| Ok(Audience::default()), |_| Err(name_clash(cue.name())));
        };
        let is_everywhere = stage.is_some_and(|stage| !known.by_stage.contains_key(stage))
            && !known.everywhere.iter().any(|route| route.mailbox.is_closed());
        let routes = if is_everywhere { known.everywhere.clone() } else { known.select(stage) };
        Ok(Audience { routes, tick: self.tick })
    }
}

#[derive(Default)]
pub(crate) struct Audience {
    routes: Rc<Vec<Rc<Route>>>,
    tick: u64,
}

impl Audience {
    #[inline]
    pub(crate) fn routes(&self) -> impl Iterator<Item = &Route> {
        self.routes.iter().map(|route| &**route)
    }

    #[inline]
    pub(crate) fn in_role(&self, role: Role) -> impl Iterator<Item = &Route> {
        self.routes().filter(move |route| route.role == role)
    }

    #[inline]
    fn send(&self, route: &Route, ticket: &Arc<dyn AnyTicket>, seat: Option<Seat>) {
        route
            .mailbox
            .send(Envelope { ticket: ticket.clone(), seat, opener: route.opener }, self.tick);
    }

    pub(crate) fn only(mut self, rank: u64) -> Self {
        Rc::make_mut(&mut self.routes).retain(|route| route.rank == rank);
        self
    }

    /// Sends a cue that nobody waits for to every listener, once each.
    pub(crate) fn tell(&self, ticket: &Arc<dyn AnyTicket>) {
        for listener in self.routes.chunk_by(|a, b| a.rank == b.rank) {
            self.send(&listener[0], ticket, None);
        }
    }

    /// Sends a cue that was answered without its listeners. Only observers need it, unless it lasts.
    pub(crate) fn notify(&self, ticket: &Arc<dyn AnyTicket>) {
        match ticket.status().lasting {
            true => self.tell(ticket),
            false => self.ask(ticket, |_| None),
        }
    }

    /// Sends a cue to those who have a seat, and to every other listener that observes it.
    pub(crate) fn ask(&self, ticket: &Arc<dyn AnyTicket>, seat: impl Fn(&Route) -> Option<Seat>) {
        // A listener's routes lie together, with the one that observes last.
        let mut served = None;
        for route in self.routes() {
            let seat = seat(route);
            if (seat.is_some() || route.role == Role::Observer) && served != Some(route.rank) {
                served = Some(route.rank);
                self.send(route, ticket, seat);
            }
        }
    }
}
