//! Listeners that stand in for the game's.

use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use serde_json::Value;
use stagecue::{Cue, Request, Subscription};

use crate::world::arrival::{AnyRequest, Arrival, shown};

/// How a listener behaves when it gets the cue `C`. Give it to
/// [`Harness::handler`](crate::Harness::handler) or
/// [`Harness::participant`](crate::Harness::participant).
#[must_use = "give it to a harness"]
pub struct Script<C, G = ()> {
    conduct: Conduct<G>,
    delay: Duration,
    cue: PhantomData<fn(C)>,
}

pub(crate) enum Conduct<G> {
    Manual,
    Silent,
    Responds(Box<dyn Respond<G>>),
}

pub(crate) trait Respond<G> {
    /// How many replies it may give.
    fn count(&self, _: &dyn AnyRequest) -> usize {
        1
    }

    /// Gives the reply with this index, and returns it for the transcript. `None` means dropped.
    fn respond(&self, request: Box<dyn AnyRequest>, index: usize, game: &mut G) -> Option<Value>;
}

struct Listing<C: Cue>(Box<List<C>>);
type List<C> = dyn Fn(&C) -> Vec<<C as Cue>::Reply>;

impl<C: Cue, G> Respond<G> for Listing<C> {
    fn count(&self, request: &dyn AnyRequest) -> usize {
        request.of::<C>().map_or(0, |request| self.0(request).len())
    }

    fn respond(&self, request: Box<dyn AnyRequest>, index: usize, _: &mut G) -> Option<Value> {
        let request = request.into_request::<C>()?;
        let reply = self.0(&request).into_iter().nth(index)?;
        Some(answer(request, reply))
    }
}

struct Acting<C: Cue, G>(Box<Act<C, G>>);
type Act<C, G> = dyn Fn(&C, &mut G) -> <C as Cue>::Reply;

impl<C: Cue, G> Respond<G> for Acting<C, G> {
    fn respond(&self, request: Box<dyn AnyRequest>, _: usize, game: &mut G) -> Option<Value> {
        let request = request.into_request::<C>()?;
        let reply = self.0(&request, game);
        Some(answer(request, reply))
    }
}

struct Dropping;

impl<G> Respond<G> for Dropping {
    fn respond(&self, _: Box<dyn AnyRequest>, _: usize, _: &mut G) -> Option<Value> {
        None
    }
}

/// Responds, and gives the reply for the transcript.
pub(crate) fn answer<C: Cue>(request: Request<C>, reply: C::Reply) -> Value {
    let shown = shown(&reply);
    request.respond(reply);
    shown
}

impl<C: Cue, G: 'static> Script<C, G> {
    /// Answers with `reply`.
    pub fn reply(reply: C::Reply) -> Self
    where
        C::Reply: Clone,
    {
        Self::replies([reply])
    }

    /// May answer with any of `replies`. A test gets the first, the checks take turns, and the
    /// explorer tries them all.
    pub fn replies(replies: impl IntoIterator<Item = C::Reply>) -> Self
    where
        C::Reply: Clone,
    {
        let replies = Vec::from_iter(replies);
        Self::replies_to(move |_| replies.clone())
    }

    /// Like [`replies`](Self::replies), with a list that depends on the cue. To a cue whose list is
    /// empty it is silent.
    pub fn replies_to(list: impl Fn(&C) -> Vec<C::Reply> + 'static) -> Self {
        Self::new(Conduct::Responds(Box::new(Listing(Box::new(list)))))
    }

    /// Acts on the game as the real listener would, and answers with what `act` returns.
    pub fn with(act: impl Fn(&C, &mut G) -> C::Reply + 'static) -> Self {
        Self::new(Conduct::Responds(Box::new(Acting(Box::new(act)))))
    }

    /// Keeps each request and never answers.
    pub fn silent() -> Self {
        Self::new(Conduct::Silent)
    }

    /// Drops each request unanswered.
    pub fn dropping() -> Self {
        Self::new(Conduct::Responds(Box::new(Dropping)))
    }

    /// Leaves the cue to the test's body. See [`Test::answer`](crate::Test::answer).
    pub fn manual() -> Self {
        Self::new(Conduct::Manual)
    }

    /// Takes this much game time first. The explorer ignores it, as it tries every order anyway.
    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    fn new(conduct: Conduct<G>) -> Self {
        Self { conduct, delay: Duration::ZERO, cue: PhantomData }
    }

    pub(crate) fn cast(self, participant: Option<&str>) -> Role<G> {
        Role {
            cue: C::NAME,
            participant: participant.map(str::to_owned),
            conduct: self.conduct,
            delay: self.delay,
            subscribe: match participant {
                Some(_) => |listener| listener.participate(Arrival::request::<C>),
                None => |listener| listener.handle(Arrival::request::<C>),
            },
            observe: |listener| listener.observe(Arrival::seen::<C>),
        }
    }
}

impl<C: Cue, G> fmt::Debug for Script<C, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut script = f.debug_struct("Script");
        script.field("cue", &C::NAME).field("delay", &self.delay).finish_non_exhaustive()
    }
}

type Subscribe = fn(Subscription<Arrival>) -> Subscription<Arrival>;

/// A script without its cue's type, and who plays it.
pub(crate) struct Role<G> {
    pub(crate) cue: &'static str,
    /// `None` for the handler.
    pub(crate) participant: Option<String>,
    pub(crate) conduct: Conduct<G>,
    pub(crate) delay: Duration,
    pub(crate) subscribe: Subscribe,
    pub(crate) observe: Subscribe,
}

impl<G> Role<G> {
    pub(crate) fn name(&self) -> &str {
        self.participant.as_deref().unwrap_or(self.cue)
    }

    pub(crate) fn is_manual(&self) -> bool {
        matches!(self.conduct, Conduct::Manual)
    }
}
