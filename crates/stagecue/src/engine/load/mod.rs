//! Making an engine from a save.

mod adoption;
pub(crate) mod build;
mod numbering;
pub(super) mod pending;
pub(super) mod replay;
mod revival;
