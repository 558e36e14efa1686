//! Lines, choices and the backlog. They are ordinary cues and state slots.

pub(crate) mod args;
pub(crate) mod backlog;
pub(crate) mod choice;
mod cues;
pub(crate) mod line;
pub mod markup;
pub(crate) mod read;
