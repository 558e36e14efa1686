//! Cutscenes and dialogue for Bevy, as plain `async fn`s that can be saved, skipped and rewound.
//!
//! ```
//! # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_math::Vec3, bevy_time::TimePlugin};
//! # use bevy_transform::prelude::*;
//! use stagecue_bevy::prelude::*;
//!
//! async fn halt(cx: Cx) -> SceneResult {
//!     cx.say("Guard", "Halt!").await?;
//!     cx.actor("guard").move_to(Vec3::X, secs(1), EaseFunction::SineInOut).await
//! }
//!
//! fn start(mut commands: Commands) {
//!     commands.spawn((Actor::new("guard"), Transform::default()));
//!     commands.play("halt");
//! }
//!
//! fn text_box(mut line: Single<&mut Request<Line>>) {
//!     assert_eq!(line.text, "Halt!");
//!     line.respond(()); // A real game waits for a key.
//! }
//!
//! App::new()
//!     .add_plugins((TimePlugin, StagecuePlugin::default()))
//!     .add_scene("halt", halt)
//!     .add_cue::<Line>()
//!     .add_systems(Startup, start)
//!     .add_systems(Update, text_box.after(StagecueSystems))
//!     .run();
//! ```
//!
//! | To | See |
//! |---|---|
//! | Set it up | [`StagecuePlugin`], [`StagecueApp`] |
//! | Play, skip, pause, save and rewind | [`StagecueCommands`] |
//! | Write a scene | [`Cx`], [`StagecueScene`], [`SceneActor`] |
//! | Show what a scene asks for | [`Request`] |
//! | Follow runs | [`Run`], [`RunEnded`] and its kin |
//! | Share an animator | [`Arbiter`] |
//! | Play graphs, ink and Yarn | `StagecueApp::add_story`, with the default feature `stories` |
//! | Test an `App` | `harness`, with the feature `harness` |

mod actor;
mod app;
mod arbiter;
mod backstage;
mod commands;
mod error;
#[cfg(feature = "harness")]
mod harness;
mod plugin;
mod request;
mod run;
mod saving;
mod scene;
mod skip;
#[cfg(feature = "stories")]
mod stories;

use bevy_ecs::world::World;

pub use actor::{Actor, Actors};
pub use app::StagecueApp;
pub use arbiter::{Arbiter, ArbiterChanged, ArbiterPlugin};
pub use commands::StagecueCommands;
#[cfg(feature = "harness")]
pub use harness::{AppHarness, harness};
pub use plugin::{Clock, StagecuePlugin, StagecueSystems};
pub use request::{Handler, Request};
pub use run::Run;
pub use run::events::{RunEnded, RunPaused, RunRefused, RunResumed, RunStarted};
pub use run::selection::Runs;
pub use run::to_play::ToPlay;
pub use saving::history::History;
pub use saving::{GameLoaded, GameSaved, LoadFailed, SaveFailed};
pub use scene::StagecueScene;
pub use scene::actor::SceneActor;
pub use skip::SkippedFrame;
pub use stagecue;
#[cfg(feature = "harness")]
pub use stagecue_test as test;
#[cfg(feature = "stories")]
pub use {
    stagecue_graph as graph, stagecue_ink as ink, stagecue_story as story, stagecue_yarn as yarn,
    stories::{Stories, Story, StoryFailed, StoryLoaded},
};

/// What a scene takes. Its game is the `World`, and [`StagecueScene`] adds Bevy's own steps.
pub type Cx = stagecue::Scene<World>;

/// What a scene returns. It is `stagecue::Result`, by a name that Bevy's prelude does not have.
pub type SceneResult<T = ()> = stagecue::Result<T>;

/// The director is non-send data, so `NonSend<Director>` reads its backlog or its report.
///
/// It is away from the world while scenes run. From anything that a scene may set off, use
/// [`StagecueCommands::direct`].
pub type Director = stagecue::Director<World>;

/// What most games use. None of its names clashes with Bevy's prelude.
pub mod prelude {
    pub use bevy_curve::easing::EaseFunction;
    pub use stagecue::{
        Change, Choice, Line, Outcome, Play, Priority, Save, Skip, Stage, cue, join, race, secs,
        signal, try_join,
    };

    pub use crate::{
        Actor, Actors, Arbiter, ArbiterChanged, ArbiterPlugin, Clock, Cx, Director, GameLoaded,
        GameSaved, LoadFailed, Request, Run, RunEnded, RunPaused, RunRefused, RunResumed,
        RunStarted, Runs, SaveFailed, SceneResult, SkippedFrame, StagecueApp, StagecueCommands,
        StagecuePlugin, StagecueScene, StagecueSystems,
    };
    #[cfg(feature = "stories")]
    pub use crate::{Story, StoryFailed, StoryLoaded, story::Action};
}

#[cfg(all(doctest, feature = "harness", feature = "stories"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
