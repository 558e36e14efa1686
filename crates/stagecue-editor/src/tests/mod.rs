//! The editor's model, and its main jobs through the real widgets.

mod any_edits;
mod desk;
mod driver;
mod files;
mod graphs;
mod playing;
mod scripts;
mod window;
