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

pub(crate) use board::map::Map;
pub(crate) use board::{Board, Card, CardKey, Look, Ruler};
pub(crate) use document::Document;
pub(crate) use editor::{Editor, Setup};
pub(crate) use files::buffer::Revision;
pub(crate) use files::history::Joining;
pub(crate) use files::snapshot::Spot;
pub(crate) use files::{Keep, Workspace};
pub(crate) use graph::completion::Completions;
pub(crate) use graph::edit::Edit;

pub(crate) use graph::sheet::{Comment, Node, Port, Scope, Sheet, Slot, Variable};
pub(crate) use playing::{Mark, Marks};
pub(crate) use preview::{Move, Prompt, Stage, Told};
pub use refusal::Refusal;
pub(crate) use work::analysis::Problem;
pub(crate) use work::explorer::{Finding, Verdict};
