//! Lines, choices and the backlog. They are ordinary cues and state slots, built on the public API.

mod args;
mod backlog;
mod choice;
mod line;
mod read;

pub use args::Args;
pub use backlog::{Backlog, BacklogEntry, Said};
pub use choice::{Choice, ChoiceOption, Picked};
pub use line::Line;
pub(crate) use read::ReadLines;

use crate::{Result, Scene, Step};

/// # Dialogue
impl<G: 'static> Scene<G> {
    /// Shows a line and waits for its listener. For more than a speaker and a text, or for no
    /// speaker, [`ask`](Self::ask) a [`Line`].
    #[track_caller]
    pub fn say(&self, speaker: impl Into<String>, text: impl Into<String>) -> Step<Result> {
        self.ask(Line::new(text).speaker(speaker))
    }

    /// Offers a [`Choice`], or just `[(key, text), …]`, and gives the key that was picked.
    #[track_caller]
    pub fn choose(&self, choice: impl Into<Choice>) -> Step<Result<Picked>> {
        self.ask(choice.into())
    }
}
