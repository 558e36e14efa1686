//! How lines and choices are sent, skipped and recorded.

use std::time::Duration;

use super::backlog::{Backlog, Said};
use super::choice::{Choice, Picked};
use super::line::Line;
use super::read::ReadLines;
use crate::base::error::{ErrorKind, Result};
use crate::base::ids::Skip;
use crate::cue::erased::Eraser;
use crate::cue::hooks::{CueContext, OnSkip};
use crate::cue::request::{Refused, Request};
use crate::cue::traits::Cue;
use crate::journal::identity::Identity;

impl Cue for Line {
    const NAME: &str = "line";
    type Reply = ();

    #[inline(never)]
    fn eraser() -> Eraser<Self> {
        Eraser::new()
    }

    fn identity(&self) -> Identity {
        self.id.as_ref().map_or_else(|| Identity::content(&self.unfilled()), Identity::id)
    }

    fn on_skip(&self, context: &CueContext<'_>) -> OnSkip<()> {
        let is_read = || context.states.get::<ReadLines>().is_ok_and(|read| read.contains(self));
        if context.skip == Some(Skip::All) || is_read() { OnSkip::Answer(()) } else { OnSkip::Stop }
    }

    fn on_send(&mut self, context: &mut CueContext<'_>) -> Result {
        if context.restored {
            return Ok(());
        }
        Backlog::record_line(context, self)
    }

    fn on_reply(&self, (): &(), context: &mut CueContext<'_>) -> Result {
        if context.last_reply && context.skip.is_none() {
            context.states.get_mut::<ReadLines>()?.insert(self, context.limits.read_lines);
        }
        Ok(())
    }
}

impl Cue for Choice {
    const NAME: &str = "choice";
    type Reply = Picked;

    #[inline(never)]
    fn eraser() -> Eraser<Self> {
        Eraser::new()
    }

    fn identity(&self) -> Identity {
        let by_keys = || Identity::keys(self.options.iter().map(|option| &option.key));
        self.id.as_ref().map_or_else(by_keys, Identity::id)
    }

    fn on_skip(&self, context: &CueContext<'_>) -> OnSkip<Picked> {
        match (&self.skip_answer, context.skip) {
            (Some(key), Some(Skip::All)) => OnSkip::Answer(Picked::by_player(key)),
            _ => OnSkip::Stop,
        }
    }

    fn time_limit(&self) -> Option<(Duration, Picked)> {
        let (limit, key) = self.time_limit.clone()?;
        Some((limit, Picked { key: key.unwrap_or_default(), timed_out: true }))
    }

    fn accepts(&self, picked: &Picked) -> bool {
        let lapsed = picked.timed_out && picked.key.is_empty();
        self.enabled(&picked.key).is_some() || (lapsed && self.time_limit.is_some())
    }

    fn accepted_replies(&self) -> Option<String> {
        let keys = Vec::from_iter(self.pickable().map(|option| &option.key));
        Some(format!("the key of an enabled option, one of {keys:?}"))
    }

    fn on_send(&mut self, context: &mut CueContext<'_>) -> Result {
        if let Some(reason) = self.fault() {
            return Err(ErrorKind::BadCue { cue: Self::NAME.to_owned(), reason }.into());
        }
        if context.restored {
            self.follows = context.memo()?;
            return Ok(());
        }
        let latest = context.states.get::<Backlog>()?.entries().rfind(|it| it.run == context.run);
        if let Some(Said::Line(line)) = latest.map(|it| &it.said) {
            self.follows = Some(line.clone());
        }
        // Other stages may push it out of the backlog before a save is taken.
        self.follows.as_ref().map_or(Ok(()), |line| context.set_memo(line))
    }

    fn on_reply(&self, picked: &Picked, context: &mut CueContext<'_>) -> Result {
        let Some(option) = self.enabled(&picked.key) else { return Ok(()) };
        Backlog::record_pick(context, &self.id, option)
    }
}

impl Request<Choice> {
    /// Answers with the option that has this key.
    ///
    /// # Errors
    ///
    /// If there is none, or it is disabled, the request is handed back, still open.
    pub fn pick(self, key: &str) -> Result<(), Refused<Choice>> {
        self.try_respond(Picked::by_player(key))
    }

    /// Answers with `options[index]`.
    ///
    /// # Errors
    ///
    /// As for [`pick`](Self::pick).
    pub fn pick_index(self, index: usize) -> Result<(), Refused<Choice>> {
        match self.options.get(index).map(|option| Picked::by_player(&option.key)) {
            Some(picked) => self.try_respond(picked),
            None => Err(Refused(self)),
        }
    }
}
