//! Plays [`stagecue`] stories and scenes in Godot 4.
//!
//! Built as it is, this is the library of the `stagecue` addon, and GDScript is all that a game
//! needs. A game on the `godot` crate depends on it without the `entry-point` feature, gets the
//! same classes in its own library, and gives the same node its async fn [`Scenes`]:
//!
//! ```no_run
//! use godot::prelude::*;
//! use stagecue::{Result, Scene, secs};
//! use stagecue_godot::{Game, Scenes, StagecueDirector};
//!
//! async fn spin(cx: Scene<Game>) -> Result {
//!     cx.tween(secs(1), |game, along| game.node::<Node2D>("../Hero").set_rotation(along)).await;
//!     cx.say("Hero", "Ta-da!").await
//! }
//!
//! fn ready(director: &Gd<StagecueDirector>) -> Result {
//!     let spin = director.register("spin", spin)?;
//!     director.play(&spin)?;
//!     Ok(())
//! }
//! ```

mod arbiter;
mod calls;
mod cues;
mod director;
mod editor;
mod engine;
mod game;
mod project;
mod text;

pub use director::node::StagecueDirector;
pub use director::run::StagecueRun;
pub use director::scenes::Scenes;
pub use game::Game;

#[cfg(feature = "entry-point")]
#[expect(unsafe_code, reason = "Godot enters a library through C")]
mod entry_point {
    use godot::classes::Os;
    use godot::prelude::*;

    const SILENCED: &str = "GDRUST_SUPPRESSED_WARNINGS";

    struct Stagecue;

    #[gdextension]
    unsafe impl ExtensionLibrary for Stagecue {
        fn on_stage_init(stage: InitStage) {
            // `godot` warns players that the library holds its help, in case that is a secret.
            if stage == InitStage::Servers && std::env::var_os(SILENCED).is_none() {
                Os::singleton().set_environment(SILENCED, "RegisterDocsInExport");
            }
        }
    }
}
