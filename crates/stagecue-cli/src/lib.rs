//! The stagecue terminal player and command line. [`Player`] plays your own scenes in it, and
//! [`CommandLine`] gives every tool to your own kind of story.

mod commands;
mod demo;
mod play;
mod screen;

pub use commands::CommandLine;
pub use play::player::Player;
pub use screen::canvas::Canvas;
