//! Lines and choices.

use super::handle::Scene;
use super::step::Step;
use crate::base::error::Result;
use crate::dialogue::choice::{Choice, Picked};
use crate::dialogue::line::Line;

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
