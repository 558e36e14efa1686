//! What one story remembers between runs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::value::Stored;

/// Far beyond any play, and far enough from overflow.
const LARGEST_COUNT: i32 = 1 << 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Memory {
    /// Those that differ from their first value.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub variables: BTreeMap<String, Stored>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub visits: BTreeMap<String, i32>,
    /// For each place, the turn of its last visit. The first turn is -1.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub last_turns: BTreeMap<String, i32>,
    pub turns_taken: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub random: Option<Random>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Random {
    pub seed: u16,
    pub previous: i32,
}

impl Memory {
    pub(crate) fn check(&self) -> Result<(), String> {
        for (name, value) in &self.variables {
            match value {
                Stored::Reference { .. } => Err("it refers to another variable".to_owned()),
                value => value.check(),
            }
            .map_err(|why| format!("the variable `{name}`: {why}"))?;
        }
        let mut counts =
            self.visits.values().chain(self.last_turns.values()).chain([&self.turns_taken]);
        match counts.find(|count| !(-1..LARGEST_COUNT).contains(count)) {
            Some(count) => Err(format!("{count} is not a count of visits or turns")),
            None => Ok(()),
        }
    }
}
