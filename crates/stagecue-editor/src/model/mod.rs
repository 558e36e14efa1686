//! The editor without its window: files, edits that can be undone, layout, and the preview.

pub(crate) mod board;
mod document;
mod editor;
pub(crate) mod files;
pub(crate) mod graph;
mod playing;
mod preview;
mod refusal;
mod upkeep;
pub(crate) mod work;

pub use board::map::Map;
pub use board::{Board, Card, CardKey, Look, NodeKey, Ruler, Strand};
pub use document::Document;
pub use editor::{Editor, Setup};
pub use files::buffer::{Buffer, Revision};
pub use files::history::Joining;
pub use files::snapshot::Spot;
pub use files::{Keep, Workspace};
pub use graph::completion::Completions;
pub use graph::edit::Edit;
pub use graph::kinds::Kinds;
pub use graph::sheet::{Comment, Node, Port, Record, Scope, Sheet, Slot, Variable, Wire};
pub use playing::{Mark, Marks};
pub use preview::{Move, Prompt, Stage, Told};
pub use refusal::Refusal;
pub use work::analysis::{Analysis, Problem};
pub use work::explorer::{Explorer, Finding, Verdict};
pub use work::search::Hit;
pub use work::worker::Wake;
