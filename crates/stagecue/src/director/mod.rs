//! The object that a game owns and ticks, and what is built on it.

pub(crate) mod history;
pub(crate) mod host;
mod playing;
mod saving;
pub(crate) mod scene_fn;
