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
//! | Load graphs as any other kind of story | [`GraphFormat`] |
//! | Build tools | [`check()`], [`convert()`], [`draw()`], [`Catalog`] |
//!
//! The `svg` feature lets [`draw()`] write SVG, and `fluent` adds `strings()`, which gathers the
//! text for translators.

mod catalog;
mod check;
mod document;
#[doc(hidden)]
pub mod editing;
mod format;
mod model;
mod program;
mod run;
mod story;
mod tools;

pub use catalog::blocks::{Block, Blocks, Done, Inputs, PureBlock};
pub use catalog::{Catalog, CatalogError, Port, Signature};
pub use check::loader::check;
pub use format::Format;
pub use run::variables::{Var, Variables, Watch};
#[doc(no_inline)]
pub use stagecue_story::{
    Action, Diagnostic, Files, Picture, ReloadError, Report, Scalar, Severity, Type, Value,
};
pub use story::Story;
pub use story::format::GraphFormat;
pub use story::start::Start;
pub use tools::chart::draw;
pub use tools::convert::convert;
#[cfg(feature = "fluent")]
pub use tools::outline::strings;
