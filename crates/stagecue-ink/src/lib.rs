//! Play a story that was written in ink and exported as JSON. It is a [`stagecue`] scene like any
//! other, so it can be saved, skipped, rewound and explored.
//!
//! ```
//! use stagecue::{Director, Line};
//! use stagecue_ink::{Functions, Start, Story};
//!
//! let export = r#"{"inkVersion":21,"root":["^Hello.","\n","end",null],"listDefs":{}}"#;
//! let mut director = Director::new();
//! Story::load("greeting", export, Functions::new())?.register(&mut director)?;
//! let lines = director.listen::<Line>()?;
//!
//! director.play(Start::story("greeting"))?;
//! director.settle(&mut ());
//! assert_eq!(lines.try_next().unwrap().text, "Hello.");
//! # stagecue::Result::<()>::Ok(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Load and play | [`Story`], [`Start`] |
//! | Show it | [`stagecue::Line`], [`stagecue::Choice`], [`Tags`] |
//! | Supply an `EXTERNAL` | [`Functions`] |
//! | Read and write a `VAR` | [`Variables`], [`Value`] |
//! | Load it as any kind of story, and reload it | [`InkFormat`] |

mod entries;
mod export;
mod machine;
mod saved;
mod story;
mod tools;

pub use export::LoadError;
pub use stagecue_story::Tags;
pub use story::{Functions, Start, Story, Value, Variables};
pub use tools::InkFormat;
