//! The answer to "how does a player get there?".

use stagecue_story::model::Obstacle;

use super::report::Gap;
use crate::world::trace::Trace;

/// What [`Harness::way_to`](crate::Harness::way_to) found.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Way {
    pub(super) trace: Option<Trace>,
    pub(super) is_shortest: bool,
    pub(super) gaps: Vec<Gap>,
    pub(super) obstacle: Option<Obstacle>,
}

impl Way {
    /// A way there, which has been played. Its last turn may go on past the place;
    /// [`Harness::play_to`](crate::Harness::play_to) stops at it.
    pub fn trace(&self) -> Option<&Trace> {
        self.trace.as_ref()
    }

    /// Whether there is a trace, and the search saw no shorter way.
    pub fn is_shortest(&self) -> bool {
        self.is_shortest
    }

    /// Whether everything was tried, and no player can get there.
    pub fn is_impossible(&self) -> bool {
        self.trace.is_none() && self.gaps.is_empty()
    }

    /// If there is no trace: what was not tried.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    /// Why the story was searched state by state, if it was not asked to be.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.obstacle.as_ref()
    }
}
