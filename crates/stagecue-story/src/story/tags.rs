//! The cue for tags that have no line.

use serde::{Deserialize, Serialize};
use stagecue::Cue;

/// Tags with no text to belong to, such as a `# music storm` just before a choice or the end.
///
/// The story does not wait for it, and needs no listener for it. Other tags come with their
/// [line](stagecue::Line::tags) or [option](stagecue::ChoiceOption::tags).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tags {
    /// The tags, in order and without their `#`.
    pub tags: Vec<String>,
}

impl Tags {
    /// A cue with these tags.
    pub fn new(tags: Vec<String>) -> Self {
        Self { tags }
    }
}

impl Cue for Tags {
    // Saves hold this name.
    const NAME: &'static str = "stagecue.ink.tags";
    type Reply = ();
}
