//! A visual editor for [`stagecue`] stories, with a live preview.
//!
//! This library is the window of the `stagecue-editor` program, for any egui frame to show.
//!
//! ```
//! let folder = tempfile::tempdir()?;
//! let file = folder.path().join("gate.json");
//! std::fs::write(&file, r#"{ "nodes": [{ "id": "hi", "type": "say", "text": "Halt!" }] }"#)?;
//!
//! let ctx = egui::Context::default();
//! let mut app = stagecue_editor::App::open(&ctx, &file, None)?;
//! let mut output = ctx.run_ui(egui::RawInput::default(), |ui| app.show(ui));
//! # output.textures_delta.clear();
//! assert!(app.card_of("hi").is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod model;
#[cfg(test)]
mod tests;
mod view;

pub use model::Refusal;
pub use view::App;
