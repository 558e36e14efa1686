//! Cues: what a scene sends to the game, and how the replies come back.

pub(crate) mod erased;
pub(crate) mod event;
pub(crate) mod hooks;
pub(crate) mod lasting;
mod macros;
pub(crate) mod mailbox;
pub(crate) mod request;
pub(crate) mod roster;
pub(crate) mod subscription;
pub(crate) mod switchboard;
pub(crate) mod ticket;
pub(crate) mod traits;
