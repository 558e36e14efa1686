//! The engine's parts. Each owns its data and never calls the engine: it gives back what is due.

pub(crate) mod bundle;
pub(crate) mod clocks;
pub(crate) mod foreign;
pub(crate) mod post;
pub(crate) mod queue;
pub(crate) mod reprise;
pub(crate) mod roll;
pub(crate) mod signals;
pub(crate) mod stages;
pub(crate) mod track;
