//! Describing a listener before it is connected.

use std::any::{Any, TypeId};
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use super::Cue;
use super::erased::{AnyTicket, Erased};
use super::mailbox::{self, Envelope, Listener, Mailbox};
use super::request::{Notice, Request};
use super::switchboard::{CueType, Outlet, Role, Route};
use super::ticket::{Seat, Ticket};
use crate::codec::decode;
use crate::error::contain;
use crate::ids::Stage;

/// The cues that one listener takes, and its role in each. Pass it to
/// [`Director::connect`](crate::Director::connect).
///
/// Each cue is wrapped in a message type of your own, so several kinds arrive in one order.
///
/// ```
/// use stagecue::{Choice, Director, Event, Line, Notice, Request, Subscription};
///
/// enum Ui {
///     Line(Request<Line>),
///     Choice(Request<Choice>),
///     Event(Notice<Event>),
/// }
///
/// let mut director = Director::<()>::new();
/// let ui = director.connect(
///     Subscription::new("ui").on("main").handle(Ui::Line).handle(Ui::Choice).observe(Ui::Event),
/// )?;
/// assert!(ui.try_next().is_none());
/// # stagecue::Result::<()>::Ok(())
/// ```
#[must_use = "a subscription does nothing until it is connected"]
pub struct Subscription<M> {
    name: Arc<str>,
    stage: Option<Stage>,
    interests: Vec<(CueType, Role, Box<dyn Outlet>)>,
    mailbox: Rc<Mailbox<M>>,
    listener: Listener<M>,
}

impl<M: 'static> Subscription<M> {
    /// A listener that takes nothing yet. Errors and [`inspect`](crate::Director::inspect) show
    /// its name, and a save knows a participant by it.
    pub fn new(name: &str) -> Self {
        let (mailbox, listener) = mailbox::channel();
        let mailbox = Rc::new(mailbox);
        Self { name: name.into(), stage: None, interests: Vec::new(), mailbox, listener }
    }

    /// Takes cues from this stage only. There, its handlers come before those of every stage.
    pub fn on(mut self, stage: impl Into<Stage>) -> Self {
        self.stage = Some(stage.into());
        self
    }

    /// Is the one listener that answers [`Scene::ask`](crate::Scene::ask) for `C`.
    pub fn handle<C: Cue>(self, wrap: fn(Request<C>) -> M) -> Self {
        self.take(Role::Handler, wrap)
    }

    /// Is one of those whom [`Scene::ask_all`](crate::Scene::ask_all) and
    /// [`Scene::ask_first`](crate::Scene::ask_first) wait for.
    pub fn participate<C: Cue>(self, wrap: fn(Request<C>) -> M) -> Self {
        self.take(Role::Participant, wrap)
    }

    /// Sees every `C`, and never holds a scene up.
    pub fn observe<C: Cue>(self, wrap: fn(Notice<C>) -> M) -> Self {
        self.take(Role::Observer, move |request: Request<C>| wrap(request.notice.clone()))
    }

    fn take<C: Cue>(mut self, role: Role, wrap: impl Fn(Request<C>) -> M + 'static) -> Self {
        let cue = CueType {
            name: C::NAME,
            id: TypeId::of::<C>(),
            decode: |value| Ok(Box::new(Erased(contain(|| decode::<C>(value))?))),
        };
        let outlet = Wrapping { mailbox: self.mailbox.clone(), wrap: Box::new(wrap) };
        self.interests.push((cue, role, Box::new(outlet)));
        self
    }

    pub(crate) fn into_routes(self, rank: u64) -> (Vec<Rc<Route>>, Listener<M>) {
        let routes = self.interests.into_iter().map(|(cue, role, outlet)| {
            let (listener, stage) = (self.name.clone(), self.stage.clone());
            Rc::new(Route { cue, listener, rank, role, stage, outlet })
        });
        (routes.collect(), self.listener)
    }
}

impl<M> fmt::Debug for Subscription<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Subscription").field("name", &self.name).finish_non_exhaustive()
    }
}

struct Wrapping<C, M> {
    mailbox: Rc<Mailbox<M>>,
    wrap: Box<dyn Fn(Request<C>) -> M>,
}

impl<C: Cue, M> Outlet for Wrapping<C, M> {
    fn is_closed(&self) -> bool {
        self.mailbox.is_closed()
    }

    fn send(&self, ticket: &Arc<dyn AnyTicket>, seat: Option<Seat>, tick: u64) {
        // The switchboard has checked the type.
        let any: Arc<dyn Any + Send + Sync> = ticket.clone();
        let Ok(typed) = any.downcast::<Ticket<Erased<C>>>() else { return };
        // If wrapping panics, the request is dropped, which tells the scene.
        let request = Request { notice: Notice(typed), seat };
        if let Ok(message) = contain(|| Ok((self.wrap)(request))) {
            let envelope = Envelope { message, ticket: ticket.clone(), awaited: seat.is_some() };
            self.mailbox.send(envelope, tick);
        }
    }
}
