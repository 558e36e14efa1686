//! Working on graphs without playing them.

pub(crate) mod chart;
pub(crate) mod convert;
pub(crate) mod flow;
pub(crate) mod ids;
pub(crate) mod outline;
mod results;
mod texts;
