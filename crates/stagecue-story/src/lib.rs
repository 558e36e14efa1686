//! What every kind of [`stagecue`] story shares.
//!
//! A [`StoryFormat`] loads files into an [`AnyStory`]. Games and tools use only those two traits,
//! so a format that implements them can be played, checked, explored, translated and drawn.
//!
//! ```
//! use stagecue::{Director, Result, Run};
//! use stagecue_story::{Files, StoryFormat};
//!
//! fn play(format: &dyn StoryFormat, path: &str, director: &mut Director) -> Result<Run> {
//!     let story = format.load(&Files::folder("story"), &[path])?;
//!     story.register(director)?;
//!     director.play(story.start(None))
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Load and play a story of any format | [`StoryFormat`], [`AnyStory`] |
//! | Read its files | [`Files`], [`Reader`], [`Source`] |
//! | Report what is wrong with them | [`Fault`], [`Code`], [`Faults`], [`Report`], [`wording`] |
//! | Ask the game to do something | [`Action`], [`Value`] |
//! | List and change its variables | [`Variable`], [`VariableId`] |
//! | Map it, or gather its text | [`Outline`] |
//! | Follow its runs, and stop them | [`Probe`], [`Breakpoint`] |
//! | Let it be proved in sets of states | [`model`] |
//!
//! The `svg` feature lets [`Outline::draw`] write SVG, `fluent` adds `Outline::gather`, and
//! `sheet` adds `Sheet`, for CSV.

mod files;
pub mod model;
mod outline;
mod probe;
mod report;
mod story;
mod value;

pub use files::Files;
pub use files::reader::{FileError, NamedBy, Reader};
#[cfg(feature = "sheet")]
pub use files::sheet::{Sheet, SheetRow};
pub use files::source::{Location, Source, Span};
pub use outline::draw::{DrawError, Drawing, Picture};
pub use outline::flow::{Flow, Heard, Point};
pub use outline::uses::{Declaration, Meaning, SpeakerUse, Word};
pub use outline::{ActionUse, Link, LinkKind, Outline, Place, PlaceId, PlaceKind, Text, Words};
pub use probe::{Breakpoint, Probe, ProbeSocket, Purpose};
pub use report::code::Code;
pub use report::faults::{Fault, Faults};
pub use report::{Diagnostic, Report, Severity, wording};
pub use story::edit::Edit;
pub use story::tags::Tags;
pub use story::translate::Translate;
pub use story::variable::{Owner, SetError, Variable, VariableId};
pub use story::{AnyStory, ReloadError, StoryFormat};
pub use value::action::Action;
pub use value::scalar::Scalar;
pub use value::{Type, Unfit, Value};
