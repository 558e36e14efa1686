//! Finding out at a save, and not at its load, that a scene will not replay.

pub(super) mod twins;
