//! The arbiter as a node.

pub(crate) mod claim;
pub(crate) mod holds;
pub(crate) mod node;
