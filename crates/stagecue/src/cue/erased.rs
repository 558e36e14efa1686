//! A cue as the engine sees it: without its type, with replies encoded and panics contained.

use std::any::{Any, TypeId};
use std::time::Duration;

use super::ticket::{Status, Ticket};
use super::{Cue, CueContext, OnSkip};
use crate::codec::{Encoded, decode, encode};
use crate::error::{Result, contain};
use crate::identity::Identity;

pub(crate) trait AnyTicket: Any + Send + Sync {
    fn status(&self) -> &Status;
    fn name(&self) -> &'static str;
    fn cue_type(&self) -> TypeId;
    fn identity(&self) -> Result<Identity>;
    fn encode(&self) -> Result<Encoded>;
    fn on_skip(&self, context: &CueContext<'_>) -> Result<OnSkip<Encoded>>;
    fn time_limit(&self) -> Result<Option<(Duration, Encoded)>>;
    fn accepts(&self, reply: &Encoded) -> Result<bool>;
    /// Runs [`Cue::on_send`], sets the status for `awaited` replies, and gives the [`Cue::slot`].
    fn prepare(&mut self, context: &mut CueContext<'_>, awaited: usize) -> Result<Option<String>>;
    fn on_reply(&self, reply: &Encoded, context: &mut CueContext<'_>) -> Result;
}

impl dyn AnyTicket {
    /// The name and the start of the content, for a person to read.
    pub(crate) fn describe(&self) -> String {
        const LONGEST: usize = 100;
        let content = self.encode().ok().filter(|content| !content.is_null());
        let Some(content) = content.map(|content| content.to_json().to_string()) else {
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

    fn name(&self) -> &'static str {
        C::NAME
    }

    fn cue_type(&self) -> TypeId {
        TypeId::of::<C>()
    }

    fn identity(&self) -> Result<Identity> {
        contain(|| Ok(self.cue.identity()))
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

    fn prepare(&mut self, context: &mut CueContext<'_>, awaited: usize) -> Result<Option<String>> {
        let (restored, skipping) = (context.restored, context.skip.is_some());
        let slot = contain(|| self.cue.on_send(context).map(|()| self.cue.slot()))?;
        (self.status.restored, self.status.lasting) = (restored, slot.is_some());
        self.status.set_skipping(skipping);
        self.status.expect(awaited);
        Ok(slot)
    }

    fn on_reply(&self, reply: &Encoded, context: &mut CueContext<'_>) -> Result {
        contain(|| self.cue.on_reply(&decode(reply)?, context))
    }
}
