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
