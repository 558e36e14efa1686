//! The panels around the canvas.

pub(super) mod faults;
pub(super) mod inspector;
pub(super) mod preview;
pub(super) mod project;
pub(super) mod variables;
