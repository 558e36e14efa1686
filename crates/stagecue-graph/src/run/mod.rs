//! The interpreter.

mod eval;
mod execute;
mod machine;
mod saved;
mod shared;
mod strands;
mod surveyed;
mod waiting;

pub(crate) use machine::Machine;
pub(crate) use shared::Shared;
