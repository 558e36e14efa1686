//! The latest lasting cue in each slot.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use crate::codec::Encoded;
use crate::ids::Stage;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LastingCue {
    pub(crate) cue: String,
    pub(crate) slot: String,
    pub(crate) stage: Stage,
    pub(crate) content: Encoded,
}

#[derive(Default)]
pub(crate) struct LastingCues {
    in_order: BTreeMap<u64, LastingCue>,
    by_slot: HashMap<(String, String), u64>,
    sent: u64,
}

impl LastingCues {
    pub(crate) fn insert(&mut self, cue: LastingCue) {
        self.sent += 1;
        if let Some(earlier) = self.by_slot.insert((cue.cue.clone(), cue.slot.clone()), self.sent) {
            self.in_order.remove(&earlier);
        }
        self.in_order.insert(self.sent, cue);
    }

    /// In the order in which they were sent.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &LastingCue> {
        self.in_order.values()
    }
}
