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

mod access;
mod export;
mod flow;
mod format;
mod functions;
mod memory;
mod runtime;
mod scene;
mod start;
mod story;

mod value;
mod variables;

pub use export::LoadError;
pub use format::InkFormat;
pub use functions::Functions;
pub use stagecue_story::Tags;
pub use start::Start;
pub use story::Story;
pub use value::Value;
pub use variables::Variables;
