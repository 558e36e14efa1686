//! The small types on which everything else rests.

pub(crate) mod arena;
pub(crate) mod error;
pub(crate) mod hash;
pub(crate) mod ids;
pub(crate) mod limits;
pub(crate) mod mix;
pub(crate) mod shared;
pub(crate) mod time;
pub(crate) mod timestamp;
