//! A save: what it holds, how it is stored, and how those of earlier releases are read.

pub(crate) mod envelope;
mod fingerprint;
pub(crate) mod format;
mod format_1;
mod migration;
