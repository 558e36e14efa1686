//! The handle through which a scene does everything, with its methods grouped by file.

mod claims;
mod cues;
mod dialogue;
pub(crate) mod ease;
mod frames;
pub(crate) mod handle;
pub(crate) mod laps;
pub(crate) mod lerp;
mod runs;
mod signals;
pub(crate) mod snapshot;
pub(crate) mod step;
pub(crate) mod time;
mod tween;
mod world;
