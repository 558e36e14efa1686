//! The latest lasting cue in each slot.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::hash::QuickMap;
use crate::base::ids::Stage;
use crate::base::shared::{Name, Shared};
use crate::codec::Encoded;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LastingCue {
    /// That of its step, so that a load can send it in order with the open cues.
    pub(crate) serial: u64,
    pub(crate) cue: Name,
    pub(crate) slot: Name,
    pub(crate) stage: Stage,
    pub(crate) content: Encoded,
}

#[derive(Default)]
pub(crate) struct LastingCues {
    by_serial: BTreeMap<u64, LastingCue>,
    by_slot: QuickMap<(Name, Name), u64>,
    by_stage: BTreeSet<(Stage, u64)>,
    /// Those that a load could not read, and why.
    unreadable: BTreeMap<u64, Error>,
    /// What the latest save held, unless that has changed.
    saved: Option<Shared<Vec<LastingCue>>>,
}

impl LastingCues {
    pub(crate) fn insert(&mut self, cue: LastingCue, unreadable: Option<Error>) {
        let slot = (cue.cue.clone(), cue.slot.clone());
        self.clear(&slot);
        self.by_slot.insert(slot, cue.serial);
        self.by_stage.insert((cue.stage.clone(), cue.serial));
        self.unreadable.extend(unreadable.map(|error| (cue.serial, error)));
        self.by_serial.insert(cue.serial, cue);
    }

    /// By the names of the cue and of the slot.
    pub(crate) fn clear(&mut self, slot: &(Name, Name)) {
        self.saved = None;
        let earlier = self.by_slot.remove(slot).and_then(|serial| self.by_serial.remove(&serial));
        if let Some(LastingCue { serial, stage, .. }) = earlier {
            self.by_stage.remove(&(stage, serial));
            self.unreadable.remove(&serial);
        }
    }

    pub(crate) fn get(&self, serial: u64) -> Option<&LastingCue> {
        self.by_serial.get(&serial)
    }

    /// The serials of those on `stage`, or on any, in the order in which they were sent.
    pub(crate) fn serials(&self, stage: Option<&Stage>) -> Vec<u64> {
        let Some(stage) = stage else { return self.by_serial.keys().copied().collect() };
        let on_stage = self.by_stage.range((stage.clone(), 0)..=(stage.clone(), u64::MAX));
        on_stage.map(|(_, serial)| *serial).collect()
    }

    pub(crate) fn save(&mut self) -> Result<Shared<Vec<LastingCue>>> {
        if let Some(error) = self.unreadable.values().next() {
            return Err(error.clone());
        }
        let all = || Shared::new(self.by_serial.values().cloned().collect());
        Ok(self.saved.get_or_insert_with(all).clone())
    }
}
