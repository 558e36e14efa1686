//! What the director itself announces.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::erased::Eraser;
use super::traits::Cue;
use crate::base::ids::RunId;
use crate::run::cell::Outcome;

/// What the director itself announces. It is a cue, so get it with `director.observe::<Event>()`,
/// or in order with other cues through a [`Subscription`](crate::Subscription).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A run has taken its stage. This comes before its first cue.
    #[non_exhaustive]
    Started {
        /// The run.
        run: RunId,
        /// Its scene.
        scene: String,
    },
    /// A run has ended, whether or not it had started. Its cleanup has run and its stage is free.
    #[non_exhaustive]
    Ended {
        /// The run.
        run: RunId,
        /// Its scene.
        scene: String,
        /// How it ended.
        outcome: Outcome,
    },
    /// A running scene has been paused: by its handle, with its parent, or because its stage is
    /// borrowed. Its open cues stay open.
    #[non_exhaustive]
    Paused {
        /// The run.
        run: RunId,
        /// Its scene.
        scene: String,
    },
    /// A paused scene goes on.
    #[non_exhaustive]
    Resumed {
        /// The run.
        run: RunId,
        /// Its scene.
        scene: String,
    },
    /// A load or a reset has replaced every run. Clear the screen: the lasting cues and the open
    /// ones follow. It reaches the listeners of every stage, and no `Ended` or `Started` comes
    /// with it.
    Loaded,
    /// A journal has passed [`Limits::journal_steps`](crate::Limits), so saves are growing.
    #[non_exhaustive]
    LongJournal {
        /// The run.
        run: RunId,
        /// Its scene.
        scene: String,
        /// The limit that it passed.
        limit: usize,
    },
}

impl Cue for Event {
    const NAME: &str = "stagecue.event";
    type Reply = ();

    #[inline(never)]
    fn eraser() -> Eraser<Self> {
        Eraser::new()
    }
}

pub(crate) const LONG_JOURNAL_ADVICE: &str = "put its loop in `cx.laps`, so that saves stay small";

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Started { scene, .. } => write!(f, "`{scene}` started"),
            Self::Ended { scene, outcome, .. } => match outcome {
                Outcome::Finished(_) => write!(f, "`{scene}` finished"),
                Outcome::Failed(error) => write!(f, "`{scene}` failed: {error}"),
                Outcome::Cancelled => write!(f, "`{scene}` was cancelled"),
            },
            Self::Paused { scene, .. } => write!(f, "`{scene}` was paused"),
            Self::Resumed { scene, .. } => write!(f, "`{scene}` was resumed"),
            Self::Loaded => f.write_str("loaded"),
            Self::LongJournal { scene, limit, .. } => {
                write!(f, "`{scene}` has journalled over {limit} steps; {LONG_JOURNAL_ADVICE}")
            }
        }
    }
}
