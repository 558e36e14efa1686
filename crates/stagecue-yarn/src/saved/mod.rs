//! What a save holds, and how it finds its places again in an edited story.
//!
//! A save never holds a bare position. It holds a sketch of the statements around each place that it
//! refers to, and a load lines that sketch up with the node as it now is, much as a diff does.

mod align;
mod bookmarks;
mod memory;
mod moved;
mod position;
mod roster;
mod sample;
mod sketch;
mod value;

pub(crate) use bookmarks::is_undisturbed;
pub(crate) use memory::SavedMemory;
pub(crate) use moved::Newness;
pub(crate) use position::{Awaited, Found, SavedPosition};
pub(crate) use roster::former_names;
pub(crate) use sketch::Sketches;
use stagecue::{Error, ErrorKind};

fn mismatch(reason: String) -> Error {
    ErrorKind::Mismatch { reason }.into()
}

fn corrupt(what: &str) -> Error {
    ErrorKind::CorruptSave { reason: format!("in a Yarn story, {what}") }.into()
}
