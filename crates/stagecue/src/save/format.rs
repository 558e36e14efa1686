//! Save format 2. Once it is released, a change to these types needs a new format.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::base::ids::{Priority, RunId, Stage};
use crate::base::shared::{Name, Shared};
use crate::base::time::{Mark, Nanos};
use crate::base::timestamp::Timestamp;
use crate::codec::{Encoded, Node};
use crate::cue::lasting::LastingCue;
use crate::cue::roster::Member;
use crate::cue::switchboard::Office;
use crate::dialogue::backlog::Backlog;
use crate::journal::transcript::{Number, StepResult, Transcript};
use crate::run::cell::{Parent, Phase, Wishes};
use crate::state::dice::Seed;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedDirector {
    pub(crate) time: Nanos,
    pub(crate) calendar: Timestamp,
    pub(crate) dice: Seed,
    pub(crate) runs_made: u64,
    /// Serials order steps, told cues and arrivals across runs.
    pub(crate) serials_made: u64,
    /// By id. Saves share a run that has not moved between them.
    pub(crate) runs: Vec<Shared<SavedRun>>,
    /// By serial.
    pub(crate) lasting: Shared<Vec<LastingCue>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) unread: Vec<UnreadCue>,
    /// Those sent since the latest tick, by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) signals: Vec<(Name, Encoded)>,
    pub(crate) backlog: Backlog,
    /// The digests of the lines that have been read.
    pub(crate) read: Vec<u64>,
    pub(crate) states: BTreeMap<String, Encoded>,
}

impl SavedDirector {
    pub(crate) fn new_game(seed: u64) -> Self {
        Self { dice: Seed::new(seed), ..Self::default() }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedRun {
    pub(crate) id: RunId,
    pub(crate) scene: Name,
    pub(crate) stage: Stage,
    pub(crate) dice: Seed,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) phase: Phase,
    #[serde(default, skip_serializing_if = "Encoded::is_null")]
    pub(crate) args: Encoded,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) priority: Priority,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) parent: Option<Parent>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) wishes: Wishes,
    /// Whether a pause has taken effect.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) paused: bool,
    /// Whether its own skip has taken effect.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) skipped: bool,
    /// A tree laid flat, parents first, so that deep calls do not nest the JSON.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) strands: Vec<SavedStrand>,
}

impl SavedRun {
    /// Whether it stays true until the engine next does something with the run.
    pub(crate) fn is_steady(&self) -> bool {
        let changes = |SavedStep(.., progress): &SavedStep| {
            use Progress::{Command, Frames, Settled, Tween};
            matches!(progress, Settled(..) | Frames(_) | Tween(..) | Command { .. })
        };
        let is_steady = |strand: &SavedStrand| {
            strand.journal.is_some() && strand.begins.is_none() && !strand.open.iter().any(changes)
        };
        self.strands.iter().all(is_steady)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedStrand {
    /// The serial of the step that awaits it. The root has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) parent: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) version: Version,
    /// A snapshot scene has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) journal: Option<Transcript>,
    /// Of a snapshot scene, or of `laps` as it was when this lap began.
    #[serde(default, skip_serializing_if = "Encoded::is_null")]
    pub(crate) state: Encoded,
    /// Set if this lap has yet to begin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) begins: Option<Turn>,
    /// By serial.
    pub(crate) open: Vec<SavedStep>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Hash, Serialize, Deserialize)]
pub(crate) struct Version(pub(crate) u32);

impl Default for Version {
    fn default() -> Self {
        Self(1)
    }
}

/// Its serial, its address, when it was made, and how far it has come. A crowd has many, so this
/// is a list and not an object.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedStep(
    pub(crate) u64,
    pub(crate) Address,
    pub(crate) Nanos,
    pub(crate) Progress,
);

impl SavedStep {
    pub(crate) fn serial(&self) -> u64 {
        self.0
    }
}

/// How a strand finds its open step again.
#[derive(Clone, PartialEq, Hash, Serialize)]
#[serde(untagged)]
pub(crate) enum Address {
    /// In a journal.
    Number(Number),
    /// In a snapshot scene.
    Label(Box<str>),
}

/// By hand, as the derived one words an error for each variant that it tries.
impl<'de> Deserialize<'de> for Address {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let address = match Encoded::deserialize(deserializer)?.node() {
            Node::Unsigned(number) => number.try_into().ok().map(Number).map(Self::Number),
            Node::Text(label) => Some(Self::Label(label.into())),
            _ => None,
        };
        address.ok_or_else(|| de::Error::custom("a step's address is neither a number nor a name"))
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Progress {
    /// It has a result that the scene has not been given yet.
    Settled(StepResult, Turn),
    /// It awaits a strand.
    Child,
    /// A `defer` or an `on_pause` is in force.
    Armed,
    Timer(Mark),
    Calendar(Timestamp),
    Frames(Encoded),
    /// The time that has passed, and the value at the start.
    Tween(Nanos, Encoded),
    Cue(Box<SavedCue>),
    Signal,
    Foreign,
    Command {
        playing: bool,
    },
    /// The stage, if the loan was granted.
    Loan(Option<Stage>),
    /// It awaits the end of a run, which is `kin` if this one played it, or played what did.
    Run {
        id: RunId,
        kin: bool,
    },
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedCue {
    pub(crate) members: Vec<Member>,
    /// Later than it was made, by as long as it has been paused.
    pub(crate) began: Mark,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) deadline: Option<Mark>,
    #[serde(default, skip_serializing_if = "Encoded::is_null")]
    pub(crate) memo: Encoded,
}

/// A place in the director's queue, or in that of a paused or skipped run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Turn {
    Ready(usize),
    /// By that run, which is its own or the one with which it was skipped.
    Held(RunId, usize),
    AfterReplies,
}

/// A told cue that a handler or a participant had yet to read.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct UnreadCue {
    pub(crate) serial: u64,
    pub(crate) cue: Name,
    pub(crate) run: Option<RunId>,
    pub(crate) stage: Stage,
    pub(crate) participant: Office,
    pub(crate) content: Encoded,
}
