//! Which listener gets which cue.

use std::any::TypeId;
use std::rc::Rc;
use std::sync::Arc;

use super::erased::AnyTicket;
use super::mailbox::{Envelope, Mailbox, Role};
use super::ticket::{Seat, Status};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash::QuickMap;
use crate::base::ids::Stage;
use crate::base::shared::Name;
use crate::codec::Encoded;

#[derive(Clone, Copy)]
pub(crate) struct CueType {
    pub(crate) name: &'static str,
    pub(crate) id: TypeId,
    pub(crate) decode: fn(&Encoded, Status) -> Result<Arc<dyn AnyTicket>>,
}

/// A listener's place in the order of connection.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(u64);

/// How a save knows a listener that answers: a participant by its name, and the handler by none,
/// as it may have been renamed.
pub(crate) type Office = Option<Name>;

/// One listener's interest in one type of cue.
pub(crate) struct Route {
    pub(crate) cue: CueType,
    pub(crate) listener: Name,
    pub(crate) rank: Rank,
    pub(crate) role: Role,
    pub(crate) stage: Option<Stage>,
    pub(crate) mailbox: Rc<Mailbox>,
    pub(crate) opener: u32,
}

impl Route {
    /// An observer has none.
    pub(crate) fn office(&self) -> Option<Office> {
        self.role.office(&self.listener)
    }

    #[inline]
    fn is_live(&self) -> bool {
        !self.mailbox.is_closed()
    }

    fn is_local_handler(&self) -> bool {
        self.role == Role::Handler && self.stage.is_some()
    }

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
    by_stage: QuickMap<Stage, Vec<Rc<Route>>>,
    /// The latest holder of each office, on each stage.
    offices: QuickMap<Office, QuickMap<Option<Stage>, Rc<Route>>>,
}

impl Routes {
    fn clash(&self, route: &Route) -> Option<Error> {
        let holders = self.offices.get(&route.office()?)?;
        let clash = |other: &Rc<Route>| route.clash(other).filter(|_| other.is_live());
        match (route.role, &route.stage) {
            (Role::Participant, None) => holders.values().find_map(clash),
            (_, stage) => [stage, &None].into_iter().find_map(|on| clash(holders.get(on)?)),
        }
    }

    fn add(&mut self, route: Rc<Route>) {
        if let Some(office) = route.office() {
            self.offices.entry(office).or_default().insert(route.stage.clone(), route.clone());
        }
        match &route.stage {
            Some(stage) => self.by_stage.entry(stage.clone()).or_default(),
            None => Rc::make_mut(&mut self.everywhere),
        }
        .push(route);
    }

    /// Forgets dropped listeners, and counts the routes that are left.
    fn sweep(&mut self) -> usize {
        Rc::make_mut(&mut self.everywhere).retain(|route| route.is_live());
        self.by_stage.retain(|_, routes| {
            routes.retain(|route| route.is_live());
            !routes.is_empty()
        });
        self.offices.retain(|_, holders| {
            holders.retain(|_, route| route.is_live());
            !holders.is_empty()
        });
        self.everywhere.len() + self.by_stage.values().map(Vec::len).sum::<usize>()
    }

    /// Whether `stage` has a handler of its own, which comes before that of every stage.
    fn has_handler_on(&self, stage: &Stage) -> bool {
        let local = self.by_stage.get(stage).into_iter().flatten();
        local.into_iter().any(|route| route.is_local_handler() && route.is_live())
    }

    /// Those of `routes` that get a cue from `stage`, or from no stage, in the order of connection.
    fn select<'a>(
        &self,
        routes: impl Iterator<Item = &'a Rc<Route>>,
        stage: Option<&Stage>,
    ) -> Rc<Vec<Rc<Route>>> {
        let overridden = stage.is_some_and(|stage| self.has_handler_on(stage));
        let gets_it = |route: &&Rc<Route>| {
            route.is_live()
                && (!overridden || route.role != Role::Handler || route.is_local_handler())
        };
        let mut routes: Vec<_> = routes.filter(gets_it).cloned().collect();
        routes.sort_by_key(|route| (route.rank, route.role));
        routes.into()
    }

    #[inline]
    fn hearing(&mut self, stage: Option<&Stage>) -> Rc<Vec<Rc<Route>>> {
        if !self.everywhere.iter().all(|route| route.is_live()) {
            Rc::make_mut(&mut self.everywhere).retain(|route| route.is_live());
        }
        if self.by_stage.is_empty() {
            return self.everywhere.clone();
        }
        let everywhere = self.everywhere.iter();
        match stage.map(|stage| self.by_stage.get(stage)) {
            Some(None) => self.everywhere.clone(),
            Some(Some(local)) => self.select(everywhere.chain(local), stage),
            None => self.select(everywhere.chain(self.by_stage.values().flatten()), stage),
        }
    }
}

/// Whom a cue is for.
#[derive(Clone, Copy)]
pub(crate) enum To<'a> {
    Everyone,
    /// The routes of a listener that has just connected.
    Newcomer(&'a [Rc<Route>]),
}

impl To<'_> {
    pub(crate) fn is_newcomer(self) -> bool {
        matches!(self, Self::Newcomer(_))
    }
}

#[derive(Default)]
pub(crate) struct Switchboard {
    /// One for each type of cue. There are few, so a search is quicker than a hash.
    routes: Vec<Routes>,
    latest: Rank,
    connections_until_sweep: usize,
    /// Counts ticks. A mailbox keeps all that is sent to it within one.
    round: u64,
}

impl Switchboard {
    #[inline]
    pub(crate) fn next_round(&mut self) {
        self.round += 1;
    }

    pub(crate) fn next_rank(&mut self) -> Rank {
        self.latest.0 += 1;
        self.latest
    }

    /// Adds all of a listener's routes, or none.
    pub(crate) fn connect(&mut self, new: &[Rc<Route>]) -> Result {
        for (index, route) in new.iter().enumerate() {
            let clash = match self.named(route.cue.name) {
                Some(known) if known.cue.id != route.cue.id => Some(name_clash(route.cue.name)),
                known => known.and_then(|known| known.clash(route)),
            };
            let own = || new[..index].iter().find_map(|other| route.clash(other));
            clash.or_else(own).map_or(Ok(()), Err)?;
        }
        // Rarely enough that a connection costs constant time on average.
        let sweep = || self.routes.iter_mut().map(Routes::sweep).sum();
        self.connections_until_sweep =
            self.connections_until_sweep.checked_sub(1).unwrap_or_else(sweep);
        let mut new = Vec::from(new);
        new.sort_by_key(|route| route.role);
        for route in new {
            let known = self.routes.iter().position(|known| known.cue.id == route.cue.id);
            let index = known.unwrap_or_else(|| {
                let (everywhere, by_stage, offices) = Default::default();
                self.routes.push(Routes { cue: route.cue, everywhere, by_stage, offices });
                self.routes.len() - 1
            });
            self.routes[index].add(route);
        }
        Ok(())
    }

    fn named(&self, name: &str) -> Option<&Routes> {
        self.routes.iter().find(|routes| routes.cue.name == name)
    }

    /// The type of the cue with this name, if any of them has ever listened for it.
    pub(crate) fn cue_type(&self, name: &str, among: To<'_>) -> Option<CueType> {
        match among {
            To::Everyone => self.named(name).map(|routes| routes.cue),
            To::Newcomer(routes) => routes.iter().map(|it| it.cue).find(|cue| cue.name == name),
        }
    }

    /// Those who hear `cue` on `stage`, or on any stage, in the order of connection.
    #[inline]
    pub(crate) fn audience(
        &mut self,
        cue: &dyn AnyTicket,
        stage: Option<&Stage>,
        among: To<'_>,
    ) -> Result<Audience> {
        let id = cue.cue_type();
        let Some(known) = self.routes.iter_mut().find(|routes| routes.cue.id == id) else {
            let namesake = self.named(cue.name());
            return namesake
                .map_or_else(|| Ok(Audience::default()), |_| Err(name_clash(cue.name())));
        };
        let routes = match among {
            To::Everyone => known.hearing(stage),
            To::Newcomer(routes) => known.select(routes.iter().filter(|it| it.cue.id == id), stage),
        };
        Ok(Audience { routes, round: self.round })
    }
}

#[derive(Default)]
pub(crate) struct Audience {
    routes: Rc<Vec<Rc<Route>>>,
    round: u64,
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

    pub(crate) fn only(&self, rank: Rank) -> Self {
        let routes = self.routes.iter().filter(|route| route.rank == rank).cloned();
        Self { routes: Rc::new(routes.collect()), round: self.round }
    }

    /// The routes of each listener, with the one that observes last.
    #[inline]
    pub(crate) fn listeners(&self) -> impl Iterator<Item = &[Rc<Route>]> {
        self.routes.chunk_by(|a, b| a.rank == b.rank)
    }

    #[inline]
    pub(crate) fn send(&self, route: &Route, ticket: &Arc<dyn AnyTicket>, seat: Option<Seat>) {
        let Route { opener, role, .. } = *route;
        route.mailbox.send(Envelope { ticket: ticket.clone(), seat, opener, role }, self.round);
    }

    /// Sends a cue that nobody waits for to every listener, once each.
    pub(crate) fn tell(&self, ticket: &Arc<dyn AnyTicket>) {
        self.listeners().for_each(|routes| self.send(&routes[0], ticket, None));
    }

    /// Sends a cue that was answered without its listeners. Only observers need it, unless it lasts.
    pub(crate) fn notify(&self, ticket: &Arc<dyn AnyTicket>) {
        match ticket.status().slot() {
            Some(_) => self.tell(ticket),
            None => self.ask(ticket, |_| None),
        }
    }

    /// Sends a cue to those who have a seat, and to every other listener that observes it.
    #[inline]
    pub(crate) fn ask(
        &self,
        ticket: &Arc<dyn AnyTicket>,
        mut seat: impl FnMut(&Route) -> Option<Seat>,
    ) {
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
