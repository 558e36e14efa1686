//! What a load sends again: lasting cues, open ones and unread ones, in their first order.
//!
//! It goes out at the load, so that listeners can answer before the next tick, as they could have
//! without one. But a snapshot scene may make its cue again only in that tick, and what comes after
//! such a cue waits for it. Until then, a listener that connects is sent its share too.

use std::sync::Arc;

use crate::base::arena::StepKey;
use crate::base::hash::QuickMap;
use crate::base::ids::Stage;
use crate::cue::erased::AnyTicket;
use crate::cue::switchboard::Rank;
use crate::save::format::UnreadCue;

pub(crate) struct Repeat {
    pub(crate) serial: u64,
    pub(crate) stage: Stage,
    pub(crate) what: Repeated,
}

/// In the order of precedence, for a cue that is both open and lasting.
pub(crate) enum Repeated {
    Open(StepKey),
    Lasting,
    /// With whom it has been sent to.
    Unread(UnreadCue, Option<(Rank, Arc<dyn AnyTicket>)>),
}

#[derive(Default)]
pub(crate) struct Reprise {
    list: Vec<Repeat>,
    /// How many have gone out.
    sent: usize,
    /// The indices of those, once a listener has asked for one stage.
    by_stage: Option<QuickMap<Stage, Vec<usize>>>,
}

impl Reprise {
    /// Open cues come first in `list`.
    pub(crate) fn new(mut list: Vec<Repeat>) -> Self {
        list.sort_by_key(|repeat| repeat.serial);
        list.dedup_by(|later, open| {
            later.serial == open.serial && matches!(later.what, Repeated::Lasting)
        });
        Self { list, sent: 0, by_stage: None }
    }

    pub(crate) fn list(&self) -> &[Repeat] {
        &self.list
    }

    pub(crate) fn get_mut(&mut self, index: usize) -> Option<&mut Repeat> {
        self.list.get_mut(index)
    }

    pub(crate) fn was_sent(&self, index: usize) -> bool {
        index < self.sent
    }

    pub(crate) fn count_as_sent(&mut self, first: usize) {
        self.sent = first;
    }

    /// The indices of those that have gone out on `stage`, or on any.
    pub(crate) fn sent_on(&mut self, stage: Option<&Stage>) -> Vec<usize> {
        let Some(stage) = stage else { return (0..self.sent).collect() };
        let by_stage = self.by_stage.get_or_insert_with(|| {
            let mut by_stage = QuickMap::<_, Vec<_>>::default();
            for (index, repeat) in self.list.iter().enumerate().take(self.sent) {
                by_stage.entry(repeat.stage.clone()).or_default().push(index);
            }
            by_stage
        });
        by_stage.get(stage).cloned().unwrap_or_default()
    }
}
