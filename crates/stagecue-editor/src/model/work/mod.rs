//! Whatever may take longer than a frame. Each runs on a thread of its own, on a snapshot.

pub(crate) mod analysis;
pub(crate) mod explorer;
pub(crate) mod job;
pub(crate) mod search;
pub(crate) mod watch;
pub(crate) mod worker;
