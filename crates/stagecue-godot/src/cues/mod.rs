//! What stories ask of the game, and how GDScript answers.

pub(crate) mod asked;
pub(crate) mod changes;
pub(crate) mod open;
pub(crate) mod responder;
