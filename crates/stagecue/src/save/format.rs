//! Save format 1. Every later release must read it: add optional fields, and change nothing.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::codec::{Encoded, Node};
use crate::cue::lasting::LastingCue;
use crate::cue::roster::Member;
use crate::dice::Dice;
use crate::error::Result;
use crate::identity::Label;
use crate::ids::{Priority, RunId, Stage};
use crate::play::Entrance;
use crate::run::Wishes;
use crate::timestamp::Timestamp;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedDirector {
    pub(crate) time: Duration,
    pub(crate) calendar: Timestamp,
    pub(crate) dice: Dice,
    pub(crate) runs_made: u64,
    /// Serials order steps and arrivals across runs.
    pub(crate) serials_made: u64,
    pub(crate) runs: Vec<SavedRun>,
    /// In the order in which they were sent.
    pub(crate) lasting: Vec<LastingCue>,
    pub(crate) states: BTreeMap<String, Encoded>,
}

impl SavedDirector {
    pub(crate) fn new_game(seed: u64) -> Self {
        Self {
            time: Duration::ZERO,
            calendar: Timestamp::default(),
            dice: Dice::new(seed),
            runs_made: 0,
            serials_made: 0,
            runs: Vec::new(),
            lasting: Vec::new(),
            states: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedRun {
    pub(crate) id: RunId,
    pub(crate) scene: Arc<str>,
    pub(crate) stage: Stage,
    pub(crate) phase: Phase,
    pub(crate) dice: Dice,
    #[serde(default, skip_serializing_if = "Encoded::is_null")]
    pub(crate) args: Encoded,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) priority: Priority,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) wishes: Wishes,
    /// A tree laid flat, parents first, so that deep calls do not nest the JSON.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) strands: Vec<SavedStrand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Phase {
    Scheduled { at: Timestamp, serial: u64, entrance: Entrance },
    Queued { place: QueuePlace, serial: u64 },
    Running,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum QueuePlace {
    /// It was promised the stage, and starts in the next tick.
    Next,
    ByPriority,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedStrand {
    /// The serial of the step that awaits it. The root has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) parent: Option<u64>,
    pub(crate) version: u32,
    pub(crate) memory: Memory,
    pub(crate) open: Vec<SavedStep>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Memory {
    Journal(Journal),
    Snapshot(Encoded),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Journal {
    /// Every step, in the order of issue. Its index here is its number.
    pub(crate) steps: Vec<Label>,
    /// Step numbers and their results, in the order of delivery.
    pub(crate) results: Vec<(usize, Result<Encoded>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedStep {
    pub(crate) serial: u64,
    pub(crate) address: Address,
    pub(crate) since: Duration,
    pub(crate) progress: Progress,
}

/// How a strand finds its open step again.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Address {
    /// In a journal.
    Number(usize),
    /// In a snapshot scene.
    Label(Label),
}

/// By hand, as the derived one words an error for each variant that it tries.
impl<'de> Deserialize<'de> for Address {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let address = match Encoded::deserialize(deserializer)?.node() {
            Node::Unsigned(number) => number.try_into().ok().map(Self::Number),
            Node::Text(label) => Some(Self::Label(Label::Read(label.into()))),
            _ => None,
        };
        address.ok_or_else(|| de::Error::custom("a step's address is neither a number nor a name"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Progress {
    /// It has a result that the scene has not been given yet.
    Settled {
        result: Result<Encoded>,
        turn: ReleaseTurn,
    },
    Timer {
        left: Duration,
    },
    Calendar(Timestamp),
    Frames(Encoded),
    Cue(SavedCue),
    Foreign,
    Strand,
    /// The stage, if the loan was granted.
    Loan(Option<Stage>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedCue {
    pub(crate) members: Vec<Member>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) left: Option<Duration>,
    #[serde(default, skip_serializing_if = "Encoded::is_null")]
    pub(crate) memo: Encoded,
}

/// A settled step's place in the director's queue, or in that of its paused or skipping run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ReleaseTurn {
    Ready(usize),
    Held(usize),
    AfterReplies,
}
