//! The director's node.
//!
//! The core calls no script but a function. What it sends is queued, and emitted once the tick has
//! let go of it. That is why a signal's handler may play, save or load.

mod announcing;
mod conductor;
pub(crate) mod node;
mod options;
mod playing;
pub(crate) mod run;
mod runtime;
mod saving;
pub(crate) mod scenes;
mod variables;
