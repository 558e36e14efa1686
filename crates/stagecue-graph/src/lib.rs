//! Cutscenes as data for [`stagecue`]: graphs that writers edit without a compiler.
//!
//! A graph plays as a scene like any other, so stages, listeners, cancelling, skipping and saving
//! all apply. Its saves hold only where it stands and its variables, and survive edits to the files.
//!
//! ```
//! use stagecue::{Director, Line};
//! use stagecue_graph::{Blocks, Files, Start, Story};
//!
//! let gate = r#"{
//!     "vars": { "apples": 2 },
//!     "nodes": [{ "type": "say", "speaker": "Guard", "text": "Are those {apples} apples?" }]
//! }"#;
//! // `Files::folder` reads from disk instead.
//! let story = Story::load(Files::embedded([("gate.json", gate)]), &["gate.json"], Blocks::new())?;
//!
//! let mut director = Director::new();
//! story.register(&mut director)?;
//! let lines = director.listen::<Line>()?;
//! director.play(Start::graph("gate.json"))?;
//! director.settle(&mut ());
//! assert_eq!(lines.try_next().unwrap().text, "Are those 2 apples?");
//! # stagecue::Result::<()>::Ok(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Load, play and reload graphs | [`Story`], [`Files`], [`Start`] |
//! | Answer `action` nodes | [`Action`] |
//! | Read, write and watch variables | [`Variables`], [`Watch`], [`Blocks::bind`] |
//! | Add blocks and functions | [`Blocks`], [`Signature`] |
//! | Build tools | [`check()`], [`convert()`], [`draw()`], [`Catalog`] |
//!
//! The `svg` feature lets [`draw()`] write SVG, and `fluent` adds `strings()`, which gathers the
//! text for translators.

mod action;
mod blocks;
mod c11r;
mod catalog;
mod check;
mod convert;
mod draw;
mod expr;
mod files;
mod format;
mod graph;
mod identifier;
mod json;
mod limits;
mod loader;
mod model;
mod program;
mod reading;
mod report;
mod run;
mod source;
mod start;
mod story;
#[cfg(feature = "fluent")]
mod strings;
mod survey;
mod value;
mod variables;

pub use action::Action;
pub use blocks::{Block, Blocks, Done, Inputs, PureBlock};
pub use catalog::{Catalog, CatalogError, Port, Signature};
pub use convert::convert;
pub use draw::{Picture, draw};
pub use files::Files;
pub use format::Format;
pub use loader::check;
pub use report::{Diagnostic, Report, Severity};
pub use start::Start;
pub use story::{ReloadError, Story};
#[cfg(feature = "fluent")]
pub use strings::strings;
// For the explorer in `stagecue-test`.
#[doc(hidden)]
pub use survey::{Survey, SurveyedNode};
pub use value::{Scalar, Type, Value};
pub use variables::{Var, Variables, Watch};
