//! Saying which story to play, and from where.

use stagecue::Play;

use crate::machine::Entry;

/// A story to play. Pass it wherever a scene is taken: to `Director::play`, or to `Scene::call` and
/// `Scene::play`.
///
/// ```
/// use stagecue::Play;
/// use stagecue_yarn::Start;
///
/// let in_the_background = Play::from(Start::story("village").entry("Gossip")).on("market");
/// ```
#[derive(Clone, Debug)]
#[must_use = "pass it to `play` or `call`"]
pub struct Start {
    story: String,
    entry: Entry,
}

impl Start {
    /// The story that was [loaded](crate::Story::load) under this name, from its node `Start`.
    pub fn story(name: impl Into<String>) -> Self {
        Self { story: name.into(), entry: Entry::default() }
    }

    /// Starts at another node or node group. If there is none, the run fails.
    pub fn entry(self, title: impl Into<String>) -> Self {
        Self { entry: Entry { node: Some(title.into()) }, ..self }
    }
}

impl From<Start> for Play<()> {
    fn from(start: Start) -> Self {
        Play::named(&start.story, start.entry).returning()
    }
}
