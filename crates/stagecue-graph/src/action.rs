//! The cue that an `action` node sends.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use stagecue::Cue;

use crate::value::Value;

/// Something that a graph asks the game to do, such as `shake` with `[2]`.
///
/// Reply with `Some(value)` to fill the node's `result` variable, or with `None` to leave it be.
/// Skipping a run still delivers its actions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    name: Arc<str>,
    args: Vec<Value>,
}

impl Action {
    /// An action for a Rust scene to send, to the same listeners.
    pub fn new(name: impl Into<Arc<str>>, args: impl IntoIterator<Item = Value>) -> Self {
        Self { name: name.into(), args: args.into_iter().collect() }
    }

    /// The node's `name`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The values of the node's `args`.
    pub fn args(&self) -> &[Value] {
        &self.args
    }
}

impl Cue for Action {
    const NAME: &'static str = "stagecue.action";
    type Reply = Option<Value>;
}
