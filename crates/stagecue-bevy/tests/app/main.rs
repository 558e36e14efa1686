//! Headless apps that play scenes.

mod actors;
mod arbiter;
#[cfg(feature = "stories")]
mod fixtures;
#[cfg(all(feature = "harness", feature = "stories"))]
mod harness;
mod playing;
mod requests;
mod rig;
mod saving;
mod skipping;
#[cfg(feature = "stories")]
mod stories;
mod telling;
mod waiting;
