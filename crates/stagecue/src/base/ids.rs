//! The small names that everything else refers to.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::shared::Name;

/// A place where one scene runs at a time, with a queue of those that wait their turn.
///
/// Any string names a stage. It exists while something is on it, so there is nothing to create or
/// remove.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stage(Name);

impl Stage {
    /// The stage on which a scene plays unless it is told otherwise, named `main`.
    pub fn main() -> Self {
        static MAIN: LazyLock<Stage> = LazyLock::new(|| "main".into());
        MAIN.clone()
    }

    /// The stage's name.
    pub fn name(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Stage {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl From<String> for Stage {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}

impl From<&Stage> for Stage {
    fn from(stage: &Stage) -> Self {
        stage.clone()
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Names one run. A director gives no two runs the same id, and a run keeps it across a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RunId(pub(crate) u64);

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "run {}", self.0)
    }
}

/// Who goes first, on a stage or in an [`Arbiter`](crate::Arbiter). Higher wins; the default is 0.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Priority(pub i32);

impl From<i32> for Priority {
    fn from(level: i32) -> Self {
        Self(level)
    }
}

/// How much of a run the player asked to skip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Skip {
    /// Everything, up to a choice that has no skip answer.
    All,
    /// Only as far as the first line that has not been read, or the first choice.
    Read,
}
