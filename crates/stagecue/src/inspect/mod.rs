//! What a director is doing, for a person or a tool to read.

pub(crate) mod report;
pub(crate) mod trace;
