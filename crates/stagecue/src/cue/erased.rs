//! A cue as the engine sees it: without its type, with replies as JSON and panics contained.

use std::any::{Any, TypeId};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::ticket::{Status, Ticket};
use super::{Cue, CueContext, OnSkip};
use crate::codec::{decode, encode};
use crate::error::{Result, contain};

pub(crate) trait AnyCue: Any + Send + Sync {
    fn name(&self) -> &'static str;
    fn cue_type(&self) -> TypeId;
    fn encode(&self) -> Result<Value>;
    fn slot(&self) -> Result<Option<String>>;
    fn on_skip(&self, context: &CueContext<'_>) -> Result<OnSkip<Value>>;
    fn time_limit(&self) -> Result<Option<(Duration, Value)>>;
    fn accepts(&self, reply: &Value) -> Result<bool>;
    fn on_send(&mut self, context: &mut CueContext<'_>) -> Result;
    fn on_reply(&self, reply: &Value, context: &mut CueContext<'_>) -> Result;
    fn seal(self: Box<Self>, status: Status) -> Arc<dyn AnyTicket>;
}

impl dyn AnyCue {
    /// The name and the start of the content, for a person to read.
    pub(crate) fn describe(&self) -> String {
        const LONGEST: usize = 100;
        let content = self.encode().ok().filter(|content| !content.is_null());
        let Some(content) = content.map(|content| content.to_string()) else {
            return self.name().to_owned();
        };
        match content.char_indices().nth(LONGEST) {
            Some((cut, _)) => format!("{} {}…", self.name(), &content[..cut]),
            None => format!("{} {content}", self.name()),
        }
    }
}

/// Wraps the cue so that these methods do not shadow those of [`Cue`].
pub(crate) struct Erased<C>(pub(crate) C);

impl<C: Cue> AnyCue for Erased<C> {
    fn name(&self) -> &'static str {
        C::NAME
    }

    fn cue_type(&self) -> TypeId {
        TypeId::of::<C>()
    }

    fn encode(&self) -> Result<Value> {
        contain(|| encode(&self.0))
    }

    fn slot(&self) -> Result<Option<String>> {
        contain(|| Ok(self.0.slot()))
    }

    fn on_skip(&self, context: &CueContext<'_>) -> Result<OnSkip<Value>> {
        contain(|| match self.0.on_skip(context) {
            OnSkip::Answer(reply) => encode(&reply).map(OnSkip::Answer),
            OnSkip::Deliver => Ok(OnSkip::Deliver),
            OnSkip::Stop => Ok(OnSkip::Stop),
        })
    }

    fn time_limit(&self) -> Result<Option<(Duration, Value)>> {
        contain(|| {
            self.0.time_limit().map(|(limit, reply)| Ok((limit, encode(&reply)?))).transpose()
        })
    }

    fn accepts(&self, reply: &Value) -> Result<bool> {
        contain(|| Ok(self.0.accepts(&decode(reply)?)))
    }

    fn on_send(&mut self, context: &mut CueContext<'_>) -> Result {
        contain(|| self.0.on_send(context))
    }

    fn on_reply(&self, reply: &Value, context: &mut CueContext<'_>) -> Result {
        contain(|| self.0.on_reply(&decode(reply)?, context))
    }

    fn seal(self: Box<Self>, status: Status) -> Arc<dyn AnyTicket> {
        Arc::new(Ticket { cue: *self, status })
    }
}

pub(crate) trait AnyTicket: Any + Send + Sync {
    fn cue(&self) -> &dyn AnyCue;
    fn status(&self) -> &Status;
}

impl<C: Cue> AnyTicket for Ticket<Erased<C>> {
    fn cue(&self) -> &dyn AnyCue {
        &self.cue
    }

    fn status(&self) -> &Status {
        &self.status
    }
}
