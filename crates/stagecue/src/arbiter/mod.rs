//! Deciding between systems that all write to one thing.

pub(crate) mod claim;
pub(crate) mod resolve;
