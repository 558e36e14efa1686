//! What a program needs to play [`stagecue`] stories of any format from disk. The `stagecue` command
//! is built on it.
//!
//! ```
//! use stagecue::Line;
//! use stagecue_host::{Formats, Session};
//! use stagecue_story::Files;
//!
//! let gate = r#"{ "vars": { "gold": 3 }, "nodes": [{ "type": "say", "text": "{gold} coins" }] }"#;
//! let story = Formats::standard().load(&Files::embedded([("gate.json", gate)]), "gate.json")?;
//!
//! let mut session = Session::of_story(story, None, (), 0)?;
//! let lines = session.director_mut().listen::<Line>()?;
//! session.set_variable("gold", "40")?;
//! session.settle();
//! assert_eq!(lines.try_next().unwrap().text, "40 coins");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Load and check files, whatever their format | [`Formats`] |
//! | Find a story's root on disk | [`Project`] |
//! | Read its cast, its actions and its blocks | [`ProjectFile`] |
//! | Play, save, rewind and reload | [`Session`], [`SaveFile`], [`SaveSlots`] |
//! | Show a translation | [`Language`] |
//! | Notice edits | [`Watcher`] |
//! | Write a file whole or not at all | [`replace_file`], [`back_up`] |

mod error;
mod formats;
mod language;
mod project;
mod session;

pub use error::Error;
pub use formats::Formats;
pub use language::Language;
pub use language::problems::report_of;
pub use project::Project;
pub use project::disk::{back_up, read_text, replace_file};
pub use project::settings::{ProjectFile, Speaker};
pub use project::watch::Watcher;
pub use session::Session;
pub use session::progress::Game;
pub use session::save_file::SaveFile;
pub use session::save_slots::SaveSlots;
