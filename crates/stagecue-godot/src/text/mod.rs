//! Lines and choices as a game shows them.

mod bbcode;
pub(crate) mod choice;
pub(crate) mod line;
mod typewriter;
