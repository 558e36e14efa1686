//! The stories of a game: where they are, and reading them.

pub(crate) mod blocks;
pub(crate) mod kinds;
pub(crate) mod language;
pub(crate) mod root;
pub(crate) mod stories;
pub(crate) mod watch;
mod yarn;
