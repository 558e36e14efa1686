//! Graphs as their users meet them: through the public API alone.

mod arguments;
mod barks;
mod catalog;
mod checking;
mod converting;
mod doubts;
mod drawing;
mod edits;
mod exact_loads;
mod expressions;
#[cfg(feature = "fluent")]
mod extraction;
mod flow;
mod hosting;
mod limits;
mod patches;
mod properties;
mod saved_by_others;
mod scripts;
mod stage;
mod support;
mod variables;
