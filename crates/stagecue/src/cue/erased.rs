//! A cue as the engine sees it: without its type, with replies encoded and panics contained.

use std::any::{Any, TypeId};
use std::time::Duration;

use super::ticket::{Keeping, Status, Ticket};
use super::traits::{Cue, CueContext, OnSkip};
use crate::base::error::{Result, contain};
use crate::codec::{Encoded, decode, digest, encode};

pub(crate) trait AnyTicket: Any + Send + Sync {
    fn status(&self) -> &Status;
    fn status_mut(&mut self) -> &mut Status;
    fn name(&self) -> &'static str;
    fn cue_type(&self) -> TypeId;
    fn digest(&self) -> u64;
    fn encode(&self) -> Result<Encoded>;
    /// Whether `content` can be read as this type of cue.
    fn read_back(&self, content: &Encoded) -> Result;
    fn on_skip(&self, context: &CueContext<'_>) -> Result<OnSkip<Encoded>>;
    fn time_limit(&self) -> Result<Option<(Duration, Encoded)>>;
    fn accepts(&self, reply: &Encoded) -> Result<bool>;
    /// Runs [`Cue::on_send`], and tells whether the cue has a [`Cue::slot`].
    fn on_send(&mut self, context: &mut CueContext<'_>) -> Result<bool>;
    fn on_reply(&self, reply: &Encoded, context: &mut CueContext<'_>) -> Result;
}

impl dyn AnyTicket {
    /// The name and the start of the content, for a person to read.
    pub(crate) fn describe(&self) -> String {
        const LONGEST: usize = 100;
        let content = self.encode().ok().filter(|content| !content.is_null());
        let Some(content) = content.map(|content| content.to_plain().to_string()) else {
            return self.name().to_owned();
        };
        match content.char_indices().nth(LONGEST) {
            Some((cut, _)) => format!("{} {}…", self.name(), &content[..cut]),
            None => format!("{} {content}", self.name()),
        }
    }
}

impl<C: Cue> AnyTicket for Ticket<C> {
    fn status(&self) -> &Status {
        &self.status
    }

    fn status_mut(&mut self) -> &mut Status {
        &mut self.status
    }

    fn name(&self) -> &'static str {
        C::NAME
    }

    fn cue_type(&self) -> TypeId {
        TypeId::of::<C>()
    }

    fn digest(&self) -> u64 {
        contain(|| Ok(digest(&self.cue))).unwrap_or_default()
    }

    fn read_back(&self, content: &Encoded) -> Result {
        let read = contain(|| content.clone().readable_as::<C>());
        read.map(drop).map_err(|error| error.about(format_args!("the cue `{}`", C::NAME)))
    }

    fn encode(&self) -> Result<Encoded> {
        contain(|| encode(&self.cue))
    }

    fn on_skip(&self, context: &CueContext<'_>) -> Result<OnSkip<Encoded>> {
        contain(|| match self.cue.on_skip(context) {
            OnSkip::Answer(reply) => encode(&reply).map(OnSkip::Answer),
            OnSkip::Deliver => Ok(OnSkip::Deliver),
            OnSkip::Stop => Ok(OnSkip::Stop),
        })
    }

    fn time_limit(&self) -> Result<Option<(Duration, Encoded)>> {
        contain(|| {
            self.cue.time_limit().map(|(limit, reply)| Ok((limit, encode(&reply)?))).transpose()
        })
    }

    fn accepts(&self, reply: &Encoded) -> Result<bool> {
        contain(|| Ok(self.cue.accepts(&decode(reply)?)))
    }

    fn on_send(&mut self, context: &mut CueContext<'_>) -> Result<bool> {
        let slot = contain(|| self.cue.on_send(context).map(|()| self.cue.slot()))?;
        self.status.restored = context.restored;
        self.status.skipping.set(context.skip.is_some());
        Ok(slot.map(|slot| self.status.keeping = Keeping::Slot(slot)).is_some())
    }

    fn on_reply(&self, reply: &Encoded, context: &mut CueContext<'_>) -> Result {
        contain(|| self.cue.on_reply(&decode(reply)?, context))
    }
}
