//! What an async fn has done so far, from which a load makes it again.

pub(crate) mod identity;
pub(crate) mod log;
pub(crate) mod transcript;
