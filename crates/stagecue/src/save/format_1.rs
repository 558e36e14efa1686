//! Save format 1, as it was released. The types that it shares with format 2 have only gained
//! variants since.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;

use super::format::{Address, Version};
use crate::base::ids::{Priority, RunId, Stage};
use crate::base::shared::Name;
use crate::base::timestamp::Timestamp;
use crate::codec::Encoded;
use crate::cue::roster::Member;
use crate::journal::transcript::{Number, StepResult};
use crate::run::cell::{Phase, Wishes};
use crate::state::dice::Seed;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Director {
    pub(super) time: Duration,
    pub(super) calendar: Timestamp,
    pub(super) dice: Dice,
    pub(super) runs_made: u64,
    pub(super) serials_made: u64,
    pub(super) runs: Vec<Run>,
    /// In the order in which they were sent.
    pub(super) lasting: Vec<Lasting>,
    /// The backlog and the read lines are among them.
    pub(super) states: BTreeMap<String, Encoded>,
}

#[derive(Deserialize)]
pub(super) struct Dice {
    pub(super) state: Seed,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Lasting {
    pub(super) cue: Name,
    pub(super) slot: Name,
    pub(super) stage: Stage,
    pub(super) content: Encoded,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Run {
    pub(super) id: RunId,
    pub(super) scene: Name,
    pub(super) stage: Stage,
    pub(super) phase: Phase,
    pub(super) dice: Dice,
    #[serde(default)]
    pub(super) args: Encoded,
    #[serde(default)]
    pub(super) priority: Priority,
    #[serde(default)]
    pub(super) wishes: Wishes,
    #[serde(default)]
    pub(super) strands: Vec<Strand>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Strand {
    #[serde(default)]
    pub(super) parent: Option<u64>,
    pub(super) version: Version,
    pub(super) memory: Memory,
    pub(super) open: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Memory {
    Journal { steps: Vec<String>, results: Vec<(Number, StepResult)> },
    Snapshot(Encoded),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Step {
    pub(super) serial: u64,
    pub(super) address: Address,
    pub(super) since: Duration,
    pub(super) progress: Progress,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Progress {
    Settled {
        result: StepResult,
        turn: Turn,
    },
    Timer {
        left: Duration,
    },
    Calendar(Timestamp),
    Frames(Encoded),
    Cue {
        members: Vec<Member>,
        #[serde(default)]
        left: Option<Duration>,
        #[serde(default)]
        memo: Encoded,
    },
    Foreign,
    Strand,
    Loan(Option<Stage>),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Turn {
    Ready(usize),
    Held(usize),
    AfterReplies,
}
