//! What a search tells of itself while it runs.

use std::fmt;

use stagecue_story::wording::grouped;

/// How far a search has come. It prints with what the search is doing. See
/// [`Search::on_progress`](crate::Search::on_progress).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    pub(super) phase: Phase,
    /// How many states it has found. A proof may find more than an integer holds.
    pub states: f64,
    /// How many of the story's places it has reached.
    pub places_reached: usize,
    /// How many places the story has. A Rust scene has none.
    pub places: usize,
}

/// What a search is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Phase {
    /// It plays the story, one state after another.
    #[default]
    Playing,
    /// A proof works out which states a player can get into.
    Reaching,
    /// A proof works out from which of those the story can still end.
    Ending,
    /// A proof looks for the shortest traces.
    Tracing,
}

/// Such as `12,000 states` or `about 1.1e15 states`.
pub(super) fn states_in_words(states: f64) -> String {
    match states {
        1.0 => "1 state".to_owned(),
        ..1e15 => format!("{} states", grouped(states as u64)),
        f64::MAX.. => "over 1e308 states".to_owned(),
        _ => format!("about {states:.1e} states"),
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let doing = match self.phase {
            Phase::Playing => "playing each state",
            Phase::Reaching => "finding the states",
            Phase::Ending => "finding the ways out",
            Phase::Tracing => "finding the shortest traces",
        };
        write!(f, "{doing}: {} so far", states_in_words(self.states))?;
        match self.places {
            0 => Ok(()),
            places => write!(f, ", at {} of {places} places", self.places_reached),
        }
    }
}
