//! The kinds of wait. A new one is a file here, and a variant of the saved `Progress`.

pub(crate) mod any;
pub(crate) mod ask;
pub(crate) mod calendar;
pub(crate) mod contract;
pub(crate) mod ending;
pub(crate) mod foreign;
pub(crate) mod frames;
pub(crate) mod guard;
pub(crate) mod loan;
pub(crate) mod query;
pub(crate) mod sending;
pub(crate) mod signal;
pub(crate) mod timer;
pub(crate) mod tween;
