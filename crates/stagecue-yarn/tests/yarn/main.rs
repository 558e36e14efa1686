//! Yarn stories, as writers and games meet them.

mod edits;
mod exploring;
mod faults;
mod flow;
mod game;
mod limits;
mod projects;
mod random_edits;
mod support;
mod text;
mod values;
