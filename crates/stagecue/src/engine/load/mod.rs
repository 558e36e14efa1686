//! Making an engine from a save.

mod adoption;
pub(crate) mod build;
mod naming;
mod numbering;
pub(super) mod pending;
pub(super) mod replay;
mod revival;
