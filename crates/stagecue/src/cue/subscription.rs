//! Describing a listener before it is connected.

use std::any::{Any, TypeId};
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use super::mailbox::{self, Envelope, Listener, Mailbox, Role};
use super::request::{Notice, Request};
use super::switchboard::{CueType, Rank, Route};
use super::traits::Cue;
use crate::base::ids::Stage;

/// The cues that one listener takes, and its role in each. Pass it to
/// [`Director::connect`](crate::Director::connect).
///
/// Each cue is wrapped in a message type of your own as it is read, so several kinds arrive in one
/// order.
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
    stage: Option<Stage>,
    /// Each with the index of its opener.
    interests: Vec<(CueType, Role, u32)>,
    mailbox: Rc<Mailbox>,
    listener: Listener<M>,
}

impl<M: 'static> Subscription<M> {
    /// A listener that takes nothing yet. Errors and [`inspect`](crate::Director::inspect) show
    /// its name, and a save knows a participant by it.
    pub fn new(name: &str) -> Self {
        let (mailbox, listener) = mailbox::channel(name.into());
        let mailbox = Rc::new(mailbox);
        Self { stage: None, interests: Vec::new(), mailbox, listener }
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

    fn take<C: Cue>(
        mut self,
        role: Role,
        wrap: impl Fn(Request<C>) -> M + Send + Sync + 'static,
    ) -> Self {
        let cue = CueType { name: C::NAME, id: TypeId::of::<C>(), decode: C::eraser().decode };
        let opener =
            self.listener.add_opener(Box::new(move |Envelope { ticket, seat, .. }| {
                // The switchboard has checked the type.
                let any: Arc<dyn Any + Send + Sync> = ticket;
                Some(wrap(Request { notice: Notice(any.downcast().ok()?), seat }))
            }));
        self.interests.push((cue, role, opener));
        self
    }

    pub(crate) fn into_routes(self, rank: Rank) -> (Vec<Rc<Route>>, Listener<M>) {
        let routes = self.interests.into_iter().map(|(cue, role, opener)| {
            let (listener, stage) = (self.mailbox.listener.clone(), self.stage.clone());
            Rc::new(Route {
                cue,
                listener,
                rank,
                role,
                stage,
                mailbox: self.mailbox.clone(),
                opener,
            })
        });
        (routes.collect(), self.listener)
    }
}

impl<M> fmt::Debug for Subscription<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Subscription").field("name", &self.mailbox.listener).finish_non_exhaustive()
    }
}
