//! The cue by which a story asks the game to do something.

use serde::{Deserialize, Serialize};
use stagecue::Cue;

use super::Value;

/// Something that a story asks the game to do, such as `shake` with `[2]`.
///
/// Reply with `Some(value)` to give the story a result, or with `None` for none. Skipping a run
/// still delivers its actions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    name: String,
    args: Vec<Value>,
}

impl Action {
    /// An action to send. A Rust scene can send one too, to the same listeners.
    pub fn new(name: impl AsRef<str>, args: impl IntoIterator<Item = Value>) -> Self {
        Self { name: name.as_ref().to_owned(), args: args.into_iter().collect() }
    }

    /// What to do.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The values of its arguments.
    pub fn args(&self) -> &[Value] {
        &self.args
    }
}

impl Cue for Action {
    const NAME: &'static str = "stagecue.action";
    type Reply = Option<Value>;
}
