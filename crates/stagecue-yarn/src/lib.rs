//! Play a story that is written in Yarn, the language of [Yarn Spinner](https://yarnspinner.dev).
//! It is a [`stagecue`] scene like any other, so it can be saved, skipped, rewound and explored.
//!
//! ```
//! use stagecue::{Director, Line};
//! use stagecue_yarn::{Files, Library, Start, Story};
//!
//! let files = Files::embedded([("gate.yarn", "title: Start\n---\nGuard: Halt!\n===")]);
//! let mut director = Director::new();
//! Story::load("gate", files, &["gate.yarn"], Library::new())?.register(&mut director)?;
//! let lines = director.listen::<Line>()?;
//!
//! director.play(Start::story("gate"))?;
//! director.settle(&mut ());
//! assert_eq!(lines.try_next().unwrap().to_string(), "Guard: Halt!");
//! # stagecue::Result::<()>::Ok(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Load and play | [`Story`], [`Start`], [`Files`] |
//! | Show it | [`stagecue::Line`], [`stagecue::Choice`], [`Action`] |
//! | Give it functions and commands | [`Library`] |
//! | Read, set and watch variables | [`Variables`], [`Watch`], [`Library::bind`] |
//! | Pick from groups | [`Saliency`], [`Candidate`] |
//! | Translate it | [`StringTable`] |
//! | Treat it like any other format | [`YarnFormat`] |

mod check;
mod game;
mod machine;
mod model;
mod program;
mod project;
mod saved;
mod story;
mod syntax;
mod text;

pub use game::{
    Argument, Candidate, CommandFn, FunctionFn, Library, Saliency, Var, Variables, Watch,
};
pub use project::StringTable;
#[doc(no_inline)]
pub use stagecue_story::{Action, Files, ReloadError, Report, Scalar, Type, Value};
pub use story::{Start, Story, YarnFormat};
