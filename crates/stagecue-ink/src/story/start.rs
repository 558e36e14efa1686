//! Saying which story to play, and from where.

use serde::{Deserialize, Serialize};
use stagecue::Play;

use super::value::Value;

/// A story to play. Pass it wherever a scene is taken: to `Director::play`, or to `Scene::call` and
/// `Scene::play`.
///
/// ```
/// use stagecue::Play;
/// use stagecue_ink::Start;
///
/// let haggle = Start::story("village").knot("shop.haggle").arg(12);
/// let in_the_background = Play::from(haggle).on("market");
/// ```
#[derive(Clone, Debug)]
#[must_use = "pass it to `play` or `call`"]
pub struct Start {
    story: String,
    entry: Entry,
}

/// What the scene of a story takes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Entry {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub knot: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<Value>,
}

impl Start {
    /// The story that was [loaded](crate::Story::load) under this name, from its top.
    pub fn story(name: impl Into<String>) -> Self {
        Self { story: name.into(), entry: Entry::default() }
    }

    /// Starts at a knot, or at a `knot.stitch`. If there is none, the run fails.
    pub fn knot(mut self, path: impl Into<String>) -> Self {
        self.entry.knot = Some(path.into());
        self
    }

    /// Gives the knot its next parameter. If it takes more or fewer, the run fails.
    pub fn arg(mut self, value: impl Into<Value>) -> Self {
        self.entry.args.push(value.into());
        self
    }
}

impl From<Start> for Play<()> {
    fn from(start: Start) -> Self {
        Play::named(&start.story, start.entry).returning()
    }
}
