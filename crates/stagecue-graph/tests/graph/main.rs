//! Graphs as their users meet them: through the public API alone.

mod catalog;
mod checking;
mod converting;
mod drawing;
mod edits;
mod expressions;
mod flow;
mod hosting;
mod limits;
mod properties;
mod saved_by_others;
mod scripts;
mod stage;
mod support;
mod variables;
