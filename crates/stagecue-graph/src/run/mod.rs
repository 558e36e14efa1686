//! The interpreter.

mod eval;
mod execute;
mod machine;
mod saved;
mod strands;
mod surveyed;
mod waiting;

pub(crate) use machine::Machine;
