//! A cue as the engine sees it: without its type, with replies encoded and panics contained.

use std::any::{Any, TypeId};
use std::sync::Arc;
use std::time::Duration;

use super::hooks::{CueContext, OnSkip};
use super::ticket::Status;
use crate::base::error::Result;
use crate::codec::Encoded;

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
    /// Runs `Cue::on_send`, and tells whether the cue has a slot.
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

/// Makes tickets of one type of cue. It is `pub` only since a method of `Cue` gives it.
#[expect(missing_debug_implementations, reason = "no user can name it")]
pub struct Eraser<C> {
    pub(crate) ticket: fn(C, Status) -> Arc<dyn AnyTicket>,
    pub(crate) decode: fn(&Encoded, Status) -> Result<Arc<dyn AnyTicket>>,
}
