//! Where in its story a search is, and where it has been.

use std::collections::HashSet;
use std::rc::Rc;

use stagecue::{Choice, ChoiceOption};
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
    pub(super) place: PlaceId,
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
        Some(Node { place, id: self.outline.name_of(place).map(str::to_owned), description })
    }

    pub(super) fn calendar_readings(&self) -> u64 {
        self.probe.calendar_readings()
    }

    /// How many places have been reached, and how many there are.
    pub(super) fn coverage(&self) -> (usize, usize) {
        (self.probe.places_reached(), self.outline.places.len())
    }

    pub(super) fn has_reached_any(&self, places: &[PlaceId]) -> bool {
        places.iter().any(|place| self.probe.has_reached(*place))
    }

    /// Where a choice that is open is written.
    pub(super) fn place_of(&self, open: &Choice) -> Option<PlaceId> {
        let shares_option = |written: &Choice| {
            open.options.iter().any(|it| written.options.iter().any(|other| other.key == it.key))
        };
        let alike = self.outline.texts.iter().filter(|text| {
            matches!(&text.words, Words::Choice(it) if it.id == open.id && shares_option(it))
        });
        let mut places = alike.map(|text| text.place);
        // Beside other branches, the choice need not be what moved last.
        let latest = places.clone().find(|place| Some(*place) == self.position());
        latest.or_else(|| places.next()).or(self.position())
    }

    /// The warnings of a search that played every state. `picked` has the options' names.
    pub(super) fn warnings(&self, picked: &HashSet<u64>) -> Vec<Finding> {
        self.warnings_of(
            |place| self.probe.has_reached(place),
            |place, choice, index| match self.outline.notes_picks {
                true => self.probe.was_picked(place, index),
                false => option_names(choice, &choice.options[index])
                    .iter()
                    .any(|it| picked.contains(it)),
            },
        )
    }

    /// The outermost places in no part of which any run has been, and then the options of the others
    /// that were never picked.
    pub(super) fn warnings_of(
        &self,
        has_reached: impl Fn(PlaceId) -> bool,
        was_picked: impl Fn(PlaceId, &Choice, usize) -> bool,
    ) -> Vec<Finding> {
        let outline = &self.outline;
        let mut reached = vec![false; outline.places.len()];
        for (place, _) in outline.iter().filter(|(place, _)| has_reached(*place)) {
            outline.ancestry(place).for_each(|(outer, _)| reached[outer.index()] = true);
        }
        let is_reached = |place: PlaceId| reached.get(place.index()) == Some(&true);
        let unreached = outline
            .iter()
            .filter(|(id, place)| !is_reached(*id) && place.parent.is_none_or(is_reached));
        let mut warnings = Vec::from_iter(
            (unreached.filter_map(|(id, _)| self.node(id)))
                .map(|node| Finding::warning(FindingKind::Unreached, node)),
        );
        // Where options are places, those that nobody picks are listed already.
        let with_parts = HashSet::<_>::from_iter(outline.places.iter().filter_map(|it| it.parent));
        for text in outline.texts.iter().filter(|text| is_reached(text.place)) {
            let Words::Choice(choice) = &text.words else { continue };
            let options = choice.options.iter().enumerate();
            for (index, ChoiceOption { text: words, .. }) in options {
                if !with_parts.contains(&text.place)
                    && !was_picked(text.place, choice, index)
                    && let Some(node) = self.node(text.place)
                {
                    let description =
                        format!("the option {} of {}", quoted(words), node.description);
                    let node = Node { description, ..node };
                    warnings.push(Finding::warning(FindingKind::Unpicked, node));
                }
            }
        }
        warnings
    }
}
