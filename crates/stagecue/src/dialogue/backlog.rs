//! What has been said.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::args::Args;
use super::choice::ChoiceOption;
use super::line::Line;
use crate::base::error::Result;
use crate::base::ids::{RunId, Stage};
use crate::base::shared::Shared;
use crate::cue::hooks::CueContext;
use crate::state::slots::State;

/// The latest lines and picks, up to [`Limits::backlog`](crate::Limits). It is saved, and a reset
/// clears it.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
// Saves share the entries.
pub struct Backlog(VecDeque<Shared<BacklogEntry>>);

/// One entry of the [`Backlog`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BacklogEntry {
    /// The line or the pick.
    pub said: Said,
    /// The run in which it was said.
    pub run: RunId,
    /// That run's stage.
    pub stage: Stage,
    /// For a pick, the id of its choice, if that has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choice_id: Option<String>,
}

/// What a [`BacklogEntry`] holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Said {
    /// A line that was shown or skipped.
    Line(Line),
    /// An option that was picked.
    Pick(ChoiceOption),
}

impl Said {
    pub(crate) fn args(&self) -> &Args {
        match self {
            Self::Line(line) => &line.args,
            Self::Pick(option) => &option.args,
        }
    }
}

/// Every rewind point takes one, and slices are cloned at twice the speed of a ring.
impl Clone for Backlog {
    fn clone(&self) -> Self {
        Self(<[_; 2]>::from(self.0.as_slices()).concat().into())
    }
}

impl State for Backlog {
    const NAME: &str = "stagecue.backlog";
}

impl Backlog {
    /// The entries, oldest first.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &BacklogEntry> + ExactSizeIterator {
        self.0.iter().map(|entry| &**entry)
    }

    /// Once the backlog is full, the oldest line's text is written over, which spares an allocation.
    #[inline]
    pub(super) fn record_line(context: &mut CueContext<'_>, line: &Line) -> Result {
        let Self(entries) = context.states.get_mut()?;
        if entries.len() == context.limits.backlog
            && let Some(BacklogEntry { said: Said::Line(oldest), run, stage, .. }) =
                entries.front_mut().and_then(|oldest| Arc::get_mut(&mut oldest.0))
        {
            oldest.copy_from(line);
            *run = context.run;
            if stage != context.stage {
                stage.clone_from(context.stage);
            }
            entries.rotate_left(1);
            return Ok(());
        }
        Self::record(context, || (Said::Line(line.clone()), None))
    }

    /// `entry` gives what was said, and the id of its choice.
    pub(super) fn record(
        context: &mut CueContext<'_>,
        entry: impl FnOnce() -> (Said, Option<String>),
    ) -> Result {
        let (Self(entries), limit) = (context.states.get_mut()?, context.limits.backlog);
        entries.drain(..(entries.len() + 1).saturating_sub(limit).min(entries.len()));
        if limit > 0 {
            let ((said, choice_id), run) = (entry(), context.run);
            let stage = context.stage.clone();
            entries.push_back(Shared::new(BacklogEntry { said, run, stage, choice_id }));
        }
        Ok(())
    }
}
