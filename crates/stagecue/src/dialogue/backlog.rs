//! What has been said.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::args::{Args, VARIABLES};
use super::choice::{Choice, ChoiceOption};
use super::line::Line;
use crate::base::error::Result;
use crate::base::ids::{RunId, Stage};
use crate::base::shared::Shared;
use crate::cue::hooks::CueContext;
use crate::state::slots::State;

/// The latest lines and picks, up to [`Limits::backlog`](crate::Limits). It is saved, and a reset
/// clears it.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Backlog {
    /// Saves share them.
    entries: VecDeque<Shared<BacklogEntry>>,
    /// A load shows an open choice again, so these need no saving.
    #[serde(skip)]
    on_offer: Vec<Offer>,
}

/// An option on show, and the variables that its translation has read.
#[derive(Debug, PartialEq)]
struct Offer {
    choice_id: Option<String>,
    key: String,
    variables: Value,
}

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
        let entries = <[_; 2]>::from(self.entries.as_slices()).concat().into();
        Self { entries, on_offer: Vec::new() }
    }
}

impl State for Backlog {
    const NAME: &str = "stagecue.backlog";
}

impl Backlog {
    /// The entries, oldest first.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &BacklogEntry> + ExactSizeIterator {
        self.entries.iter().map(|entry| &**entry)
    }

    /// Give it a translated line as you show that. If the translation has chosen by variables that
    /// the text lacks, the line's entry keeps their values, and so reads the same once they change.
    pub fn note_line(&mut self, shown: &Line) {
        let Some(variables) = shown.args.get(VARIABLES) else { return };
        let is_it = |it: &Said| matches!(it, Said::Line(line) if line.id == shown.id);
        if let Some(entry) = self.entries.iter_mut().rfind(|entry| is_it(&entry.said))
            && let Said::Line(line) = &mut Arc::make_mut(&mut entry.0).said
        {
            line.args.note_variables(variables.clone());
        }
    }

    /// The same for a translated choice, and the entry that its pick will get.
    pub fn note_choice(&mut self, shown: &Choice) {
        self.on_offer.retain(|offer| offer.choice_id != shown.id);
        self.on_offer.extend(shown.options.iter().filter_map(|option| {
            let variables = option.args.get(VARIABLES)?.clone();
            Some(Offer { choice_id: shown.id.clone(), key: option.key.clone(), variables })
        }));
    }

    pub(super) fn record_pick(
        context: &mut CueContext<'_>,
        choice_id: &Option<String>,
        option: &ChoiceOption,
    ) -> Result {
        let on_offer = &mut context.states.get_mut::<Self>()?.on_offer;
        let closed = on_offer.extract_if(.., |offer| offer.choice_id == *choice_id);
        let picked = closed.filter(|offer| offer.key == option.key).last();
        Self::record(context, || {
            let mut option = option.clone();
            picked.into_iter().for_each(|offer| option.args.note_variables(offer.variables));
            (Said::Pick(option), choice_id.clone())
        })
    }

    /// Once the backlog is full, the oldest line's text is written over, which spares an allocation.
    #[inline]
    pub(super) fn record_line(context: &mut CueContext<'_>, line: &Line) -> Result {
        let Self { entries, .. } = context.states.get_mut()?;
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
    fn record(
        context: &mut CueContext<'_>,
        entry: impl FnOnce() -> (Said, Option<String>),
    ) -> Result {
        let (Self { entries, .. }, limit) = (context.states.get_mut()?, context.limits.backlog);
        entries.drain(..(entries.len() + 1).saturating_sub(limit).min(entries.len()));
        if limit > 0 {
            let ((said, choice_id), run) = (entry(), context.run);
            let stage = context.stage.clone();
            entries.push_back(Shared::new(BacklogEntry { said, run, stage, choice_id }));
        }
        Ok(())
    }
}
