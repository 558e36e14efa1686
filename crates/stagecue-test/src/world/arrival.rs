//! Cues of any type, as the harness's listeners receive them.

use std::any::Any;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use stagecue::{Choice, Cue, Event, Line, Notice, Request, RunId};

use crate::harness::transcript::Entry;

pub(crate) enum Arrival {
    Request(Box<dyn AnyRequest>),
    /// A cue that needs nothing from this listener. A restored one is in the transcript already.
    Seen(Option<Box<Entry>>),
    Event(Notice<Event>),
}

impl Arrival {
    pub(crate) fn request<C: Cue>(request: Request<C>) -> Self {
        Self::Request(Box::new(request))
    }

    pub(crate) fn seen<C: Cue>(notice: Notice<C>) -> Self {
        Self::Seen((!notice.is_restored()).then(|| Box::new(entry(notice.cue()))))
    }
}

pub(crate) trait AnyRequest: Any {
    fn name(&self) -> &'static str;
    fn entry(&self) -> Entry;
    fn run(&self) -> Option<RunId>;
    fn is_open(&self) -> bool;
    fn is_restored(&self) -> bool;
    fn time_left(&self) -> Option<Duration>;
}

impl<C: Cue> AnyRequest for Request<C> {
    fn name(&self) -> &'static str {
        C::NAME
    }

    fn entry(&self) -> Entry {
        entry(self.cue())
    }

    fn run(&self) -> Option<RunId> {
        Notice::run(self)
    }

    fn is_open(&self) -> bool {
        Notice::is_open(self)
    }

    fn is_restored(&self) -> bool {
        Notice::is_restored(self)
    }

    fn time_left(&self) -> Option<Duration> {
        Notice::time_left(self)
    }
}

impl dyn AnyRequest {
    pub(crate) fn of<C: Cue>(&self) -> Option<&Request<C>> {
        (self as &dyn Any).downcast_ref()
    }

    pub(crate) fn into_request<C: Cue>(self: Box<Self>) -> Option<Request<C>> {
        (self as Box<dyn Any>).downcast().ok().map(|request| *request)
    }
}

fn entry<C: Cue>(cue: &C) -> Entry {
    let any: &dyn Any = cue;

    if let Some(action) = any.downcast_ref::<stagecue_story::Action>() {
        return Entry::Cue { name: action.name().to_owned(), content: shown(&action.args()) };
    }
    if let Some(line) = any.downcast_ref::<Line>() {
        Entry::Line(line.clone())
    } else if let Some(choice) = any.downcast_ref::<Choice>() {
        Entry::Choice(choice.clone())
    } else {
        Entry::Cue { name: C::NAME.to_owned(), content: shown(cue) }
    }
}

/// A value for the transcript. The director can encode some that plain JSON cannot.
pub(crate) fn shown(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_else(|error| format!("(not JSON: {error})").into())
}
