//! The interpreter.

mod counters;
mod eval;
mod execute;
mod holding;
mod machine;
mod saved;
mod shared;
mod shown;
mod strands;
pub(crate) mod survey;

pub(crate) mod variables;
mod waiting;
mod wakes;

pub(crate) use eval::duration;
pub(crate) use machine::Machine;
pub(crate) use shared::Shared;
pub(crate) use shown::join;
