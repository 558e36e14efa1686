//! ink as one kind of story among others: what the player, the explorer, `strings` and `draw` need.

mod any_story;
mod chart;
mod follower;
mod format;
mod horizons;
mod outline;
mod plain;

pub(crate) use self::chart::Chart;
pub(crate) use self::follower::Follower;
pub use self::format::InkFormat;
