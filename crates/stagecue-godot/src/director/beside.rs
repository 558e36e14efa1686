//! The addon's own part of a save. Every later release has to read it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use serde::{Deserialize, Serialize};
use stagecue::{State, Timestamp};

use super::plays::SavedPlay;
use crate::arbiter::holds::SavedHold;
use crate::engine::error::Result;
use crate::engine::values::{pack, unpack};

/// What is saved beside the director.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Beside {
    pub calendar: Timestamp,
    /// Whether the game keeps that itself, and does not follow the system's clock.
    pub has_own_calendar: bool,
    pub holds: Vec<SavedHold>,
    pub plays: Vec<SavedPlay>,
    pub game: GameData,
    /// For a rewind: what variables would be without the actions that were under way.
    #[serde(skip)]
    pub variables: BTreeMap<String, Variant>,
}

/// The dictionary of the `saving` signal, packed. It is empty for a new game.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct GameData(String);

impl GameData {
    pub(super) fn pack(game: &Variant) -> Result<Self> {
        pack(game).map(Self)
    }

    pub(super) fn unpack(&self) -> VarDictionary {
        unpack(&self.0).try_to().unwrap_or_default()
    }
}

impl TryFrom<String> for GameData {
    type Error = &'static str;

    fn try_from(packed: String) -> std::result::Result<Self, Self::Error> {
        let is_sound = packed.is_empty() || unpack(&packed).get_type() == VariantType::DICTIONARY;
        is_sound.then_some(Self(packed)).ok_or("the game's own data is not a Dictionary")
    }
}

/// It is filled once the tick is over, as the game's scripts may call the director.
pub(super) type Point = Rc<OnceCell<Beside>>;

/// As a state slot it is under the save's checksum. It is empty but during a save or a load.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Slot(pub Option<Beside>);

impl State for Slot {
    const NAME: &str = "stagecue.godot";
}
