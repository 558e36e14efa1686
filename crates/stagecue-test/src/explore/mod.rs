//! Trying every way through a story.

mod budget;
mod chart;
mod draws;
mod listing;
pub(crate) mod progress;
#[cfg_attr(not(feature = "proofs"), path = "no_proof.rs")]
mod proof;
pub(crate) mod report;
mod samples;
mod searcher;
mod states;
mod trouble;
mod visits;
pub(crate) mod way;
mod wording;

use std::fmt;
use std::ops::ControlFlow;

use serde::Serialize;
use stagecue_story::PlaceId;

use self::progress::Progress;
use self::report::{Gap, Report};
use self::way::Way;
use crate::harness::Harness;
use crate::harness::games::GameCopier;

/// How far to [explore](Harness::explore_with), and what else to look for.
#[must_use = "pass it to `Harness::explore_with`"]
pub struct Search {
    max_states: usize,
    max_memory: usize,
    plays: u32,
    samples: u64,
    lines: Vec<String>,
    ignore_unread_variables: bool,
    plays_each_state: bool,
    progress: Box<dyn FnMut(Progress) -> ControlFlow<()>>,
}

impl Search {
    /// A search of up to 20,000 states, and then 200 samples.
    pub fn new() -> Self {
        Self {
            max_states: 20_000,
            max_memory: 768 << 20,
            plays: 1,
            samples: 200,
            lines: Vec::new(),
            ignore_unread_variables: false,
            plays_each_state: false,
            progress: Box::new(|_| ControlFlow::Continue(())),
        }
    }

    /// Stops once it has played to this many states. A proof has no such bound, but may work the
    /// longer for a number over 250,000.
    pub fn max_states(self, max_states: usize) -> Self {
        Self { max_states: max_states.min(i32::MAX as usize), ..self }
    }

    /// Stops once the states that it has yet to go on from, or a proof's sets, take about this many
    /// bytes. The default is 768 MiB.
    pub fn max_memory(self, max_memory: usize) -> Self {
        Self { max_memory, ..self }
    }

    /// Plays a [story](Harness::story) up to this many times in a row, from any of its ways in, with
    /// what it remembers. The default is once.
    pub fn plays(self, plays: u32) -> Self {
        Self { plays, ..self }
    }

    /// How many random walks, of up to 100 decisions each, go on from where the search stopped.
    pub fn samples(self, samples: u64) -> Self {
        Self { samples, ..self }
    }

    /// Reports those of `lines` that are never shown, each given by its id or its text. A story
    /// needs no list, but the lines of a Rust scene cannot be known without running it.
    pub fn expect_lines(mut self, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.lines.extend(lines.into_iter().map(Into::into));
        self
    }

    /// Does not count in a story's variable that is read only to add to it, as in `n = n + 1`. Use
    /// it if no invariant or other Rust code reads such a variable.
    pub fn ignore_unread_variables(self) -> Self {
        Self { ignore_unread_variables: true, ..self }
    }

    /// Plays each state of a story, even if it could be proved in sets of states. That is far slower,
    /// and also finds a state that cannot be saved.
    pub fn state_by_state(self) -> Self {
        Self { plays_each_state: true, ..self }
    }

    /// Calls `progress` many times a second. If that gives `Break`, the search stops, and reports
    /// what it has covered.
    pub fn on_progress(self, progress: impl FnMut(Progress) -> ControlFlow<()> + 'static) -> Self {
        Self { progress: Box::new(progress), ..self }
    }
}

impl Default for Search {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut search = f.debug_struct("Search");
        search.field("max_states", &self.max_states).field("samples", &self.samples);
        search.finish_non_exhaustive()
    }
}

/// # Exploring
impl<G: 'static, T, K: GameCopier<G, Copy: Serialize>> Harness<G, T, K> {
    /// Tries every option, timeout, random branch, listed reply and order of replies.
    ///
    /// Two states are the same if their saves and games have the same
    /// [fingerprint](stagecue::Save::fingerprint), so all that matters in the game must serialise.
    pub fn explore(&self) -> Report {
        self.explore_with(Search::new())
    }

    /// Like [`explore`](Self::explore), with other bounds or with lines to look for.
    pub fn explore_with(&self, search: Search) -> Report {
        self.search(search, &[]).0
    }

    /// Finds a shortest way to any of these places of a [story](Harness::story), or to a part of one.
    /// [`Outline::find`](stagecue_story::Outline::find) gives the places for a name.
    pub fn way_to(&self, places: &[PlaceId], search: Search) -> Way {
        let story = self.plan.story.as_ref();
        let goals = story.map(|it| it.outline.with_their_parts(places)).unwrap_or_default();
        if goals.is_empty() {
            return Way { gaps: vec![Gap::NoPlace], ..Way::default() };
        }
        self.search(search, &goals).1
    }

    /// In sets of states if it can, and otherwise state by state.
    fn search(&self, mut search: Search, goals: &[PlaceId]) -> (Report, Way) {
        let story = self.plan.story.as_deref().filter(|_| !search.plays_each_state);
        let proved =
            story.map(|it| proof::search((&self.plan, it), &self.game, &mut search, goals));
        let obstacle = match proved.transpose() {
            Ok(Some(found)) => return found,
            Ok(None) => None,
            Err(obstacle) => Some(obstacle),
        };
        let (report, way) = searcher::search(&self.plan, &self.game, &mut search, goals);
        (Report { obstacle: obstacle.clone(), ..report }, Way { obstacle, ..way })
    }
}
