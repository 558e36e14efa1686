//! A visual editor for [`stagecue`] stories, with a live preview.
//!
//! The [`model`] has no UI: it holds the files, changes them in place, lays graphs out and plays
//! them. [`App`] is the window over it.
//!
//! ```
//! use stagecue_editor::model::{Edit, Editor, Joining, Setup};
//!
//! let folder = tempfile::tempdir()?;
//! let file = folder.path().join("gate.json");
//! std::fs::write(&file, r#"{ "nodes": [{ "id": "hi", "type": "say", "text": "Halt!" }] }"#)?;
//!
//! let mut editor = Editor::open(&file, &Setup::default())?;
//! editor.edit(&Edit::RenameNode { node: 0, to: "halt".into() }, Joining::Alone)?;
//! editor.save()?;
//! assert!(std::fs::read_to_string(&file)?.contains(r#""text": "Halt!", "was": ["hi"] }"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod model;
mod view;

pub use view::App;
