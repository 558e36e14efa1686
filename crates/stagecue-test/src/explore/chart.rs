//! Where in its story a search is, and where it has been.

use std::collections::HashSet;
use std::rc::Rc;

use stagecue::ChoiceOption;
use stagecue_story::wording::quoted;
use stagecue_story::{Outline, PlaceId, Probe, Purpose, Words};

use super::report::{Finding, FindingKind};
use crate::harness::plan::Outlined;
use crate::world::option_names;

/// The story counts as it does for a search for as long as this lasts.
pub(super) struct Chart {
    outline: Rc<Outline>,
    probe: Probe,
}

/// A place, as a report speaks of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Node {
    pub(super) id: Option<String>,
    /// What it is, and where in its file.
    pub(super) description: String,
}

impl Chart {
    pub(super) fn new<G>(
        Outlined { story, outline, .. }: &Outlined<G>,
        game_reads_variables: bool,
    ) -> Self {
        Self {
            outline: outline.clone(),
            probe: story.probe(Purpose::Search { game_reads_variables }),
        }
    }

    /// The place that moved last.
    pub(super) fn position(&self) -> Option<PlaceId> {
        self.probe.latest()
    }

    pub(super) fn node(&self, place: PlaceId) -> Option<Node> {
        let description = self.outline.places.get(place.index())?.to_string();
        Some(Node { id: self.outline.name_of(place).map(str::to_owned), description })
    }

    pub(super) fn calendar_readings(&self) -> u64 {
        self.probe.calendar_readings()
    }

    /// The outermost places in no part of which any run has been, and then the options of the others
    /// that are not among the `picked`.
    pub(super) fn warnings(&self, picked: &HashSet<u64>) -> Vec<Finding> {
        let mut reached = vec![false; self.outline.places.len()];
        for (place, _) in self.outline.iter().filter(|(place, _)| self.probe.has_reached(*place)) {
            self.outline.ancestry(place).for_each(|(outer, _)| reached[outer.index()] = true);
        }
        let is_reached = |place: PlaceId| reached.get(place.index()) == Some(&true);
        let places = self.outline.iter();
        let unreached =
            places.filter(|(id, place)| !is_reached(*id) && place.parent.is_none_or(is_reached));
        let unreached = unreached.filter_map(|(id, _)| self.node(id));
        let mut warnings: Vec<_> =
            unreached.map(|node| Finding::warning(FindingKind::Unreached, node)).collect();
        for text in self.outline.texts.iter().filter(|text| is_reached(text.place)) {
            let Words::Choice(choice) = &text.words else { continue };
            let is_picked = |option: &&ChoiceOption| {
                option_names(choice, option).iter().any(|it| picked.contains(it))
            };
            for option in choice.options.iter().filter(|option| !is_picked(option)) {
                let Some(Node { id, description }) = self.node(text.place) else { continue };
                let description = format!("the option {} of {description}", quoted(&option.text));
                warnings.push(Finding::warning(FindingKind::Unpicked, Node { id, description }));
            }
        }
        warnings
    }
}
