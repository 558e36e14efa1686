//! The director's node.
//!
//! The core calls no script but a function. What it sends is queued, and emitted once the tick has
//! let go of it. That is why a signal's handler may play, save or load.

mod announcing;
mod beside;
mod conductor;
pub(crate) mod node;
mod offering;
mod options;
mod playing;
mod plays;
mod reloading;
pub(crate) mod run;
mod runtime;
mod save_files;
mod saving;
pub(crate) mod scenes;
mod showing;
mod tracking;
mod variables;
