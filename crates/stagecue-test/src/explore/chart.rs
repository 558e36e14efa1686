//! Where in its story a search is, and where it has been.

use std::rc::Rc;

use stagecue_story::{Outline, PlaceId, Probe, Purpose};

use crate::harness::plan::Outlined;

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
        Outlined { story, outline }: &Outlined<G>,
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

    /// The outermost places in no part of which any run has been.
    pub(super) fn unreached(&self) -> Vec<Node> {
        let mut reached = vec![false; self.outline.places.len()];
        for (place, _) in self.outline.iter().filter(|(place, _)| self.probe.has_reached(*place)) {
            self.outline.ancestry(place).for_each(|(outer, _)| reached[outer.index()] = true);
        }
        let is_reached = |place: PlaceId| reached.get(place.index()) == Some(&true);
        let places = self.outline.iter();
        let unreached =
            places.filter(|(id, place)| !is_reached(*id) && place.parent.is_none_or(is_reached));
        unreached.filter_map(|(id, _)| self.node(id)).collect()
    }
}
