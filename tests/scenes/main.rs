//! The library's behaviour, through its public API.

mod allocation;
mod arbiter;
mod calendar;
mod cancel;
mod cues;
mod dialogue;
mod failures;
mod fixtures;
mod inspect;
mod join_n;
mod patches;
mod queues;
mod rewind;
mod rig;
mod saving;
mod skip;
mod snapshots;
mod stages;
mod time;
