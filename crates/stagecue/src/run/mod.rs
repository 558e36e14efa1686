//! A run of a scene: asking for one, and the handle on it.

pub(crate) mod cell;
pub(crate) mod handle;
pub(crate) mod play;
