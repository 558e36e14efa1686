//! The interpreter.

mod counters;
mod eval;
mod execute;
mod machine;
mod saved;
mod shared;
mod strands;
pub(crate) mod survey;

pub(crate) mod variables;
mod waiting;

pub(crate) use machine::Machine;
pub(crate) use shared::Shared;
