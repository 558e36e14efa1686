//! Showing a story in another language.

use stagecue::{Choice, Line};

use crate::report::Report;

/// A translation, in whatever form its format keeps it. A listener applies it to what it shows, so
/// the language can change at any moment, and a save does not depend on it.
pub trait Translate {
    /// The line in this language. What it has no words for stays as it is.
    fn line(&self, line: &Line) -> Line;

    /// The choice in this language, with the same keys in the same order. For a backlog, it may be
    /// given a choice with only its id and the option that was picked.
    fn choice(&self, choice: &Choice) -> Choice;

    /// What is wrong with it that does not stop it from being used, such as stale rows.
    fn warnings(&self) -> Report {
        Report::default()
    }

    /// The paths of the story's files that it was read from, to watch for edits.
    fn paths(&self) -> Vec<String> {
        Vec::new()
    }
}

#[cfg(feature = "fluent")]
impl Translate for stagecue::translation::Translation {
    fn line(&self, line: &Line) -> Line {
        Self::line(self, line)
    }

    fn choice(&self, choice: &Choice) -> Choice {
        Self::choice(self, choice)
    }
}
