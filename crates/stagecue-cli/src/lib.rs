//! The stagecue terminal player and command line. [`Player`] plays your own scenes in it, and
//! [`CommandLine`] gives every tool to your own kind of story.

mod commands;
mod console;
mod demo;
mod play;

pub use commands::CommandLine;
pub use play::player::Player;
pub use play::screen::canvas::Canvas;
