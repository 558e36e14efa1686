//! What a `random` with an `order` has drawn so far.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use stagecue::Dice;

/// Branches go by their position. One that cannot be drawn just now has a weight of 0.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Round {
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    drawn: BTreeSet<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    latest: Option<usize>,
}

impl Round {
    pub(crate) fn shuffle(&mut self, mut weights: Vec<f64>, dice: &mut Dice) -> Option<usize> {
        let eligible = Vec::from_iter((0..weights.len()).filter(|at| weights[*at] > 0.0));
        if eligible.iter().all(|at| self.drawn.contains(at)) {
            self.drawn.retain(|at| eligible.binary_search(at).is_err());
        }
        let is_left = |at: &usize| !self.drawn.contains(at);
        let has_other = eligible.iter().any(|at| is_left(at) && Some(*at) != self.latest);
        for at in eligible {
            if !is_left(&at) || (has_other && Some(at) == self.latest) {
                weights[at] = 0.0;
            }
        }
        let drawn = dice.weighted(&weights)?;
        self.drawn.insert(drawn);
        self.latest = Some(drawn);
        Some(drawn)
    }

    pub(crate) fn cycle(&mut self, weights: &[f64]) -> Option<usize> {
        let first = self.latest.map_or(0, |latest| latest.saturating_add(1).min(weights.len()));
        let drawn = (first..weights.len()).chain(0..first).find(|at| weights[*at] > 0.0)?;
        self.latest = Some(drawn);
        Some(drawn)
    }
}
