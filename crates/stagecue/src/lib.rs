//! Write a cutscene as a plain `async fn`, tick it from your game loop, and save it at any `await`.
//!
//! ```
//! use stagecue::{Director, Line, Result, Scene, markup, secs};
//!
//! #[derive(Default)]
//! struct Game {
//!     keys: u32,
//! }
//!
//! async fn found_a_key(cx: Scene<Game>) -> Result {
//!     cx.say("Hero", "A key!").await?;
//!     cx.wait(secs(0.5)).await;
//!     cx.apply(|game| game.keys += 1);
//!     Ok(())
//! }
//!
//! let (mut director, mut game) = (Director::new(), Game::default());
//! let scene = director.register("found_a_key", found_a_key)?;
//! let lines = director.listen::<Line>()?;
//! let run = director.play(&scene)?;
//!
//! while !run.has_ended() {
//!     director.tick(secs(1.0 / 60.0), &mut game);
//!     while let Some(line) = lines.try_next() {
//!         println!("{}", markup::strip(&line.text));
//!         line.respond(()); // A real game keeps it until the player presses a key.
//!     }
//! }
//! assert_eq!(game.keys, 1);
//! # Result::<()>::Ok(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Write a scene | [`Scene`], with [`join`], [`race`] and their kin for doing things side by side |
//! | Run it | [`Director`], [`Play`], [`Run`] |
//! | Show dialogue | [`Line`], [`Choice`], [`Listener`], [`Request`], [`Backlog`], [`markup`] |
//! | Type a line out, or translate it | `reveal` and `translation`, with the features `reveal` and `fluent` |
//! | Send cues of your own | [`Cue`], [`Subscription`] |
//! | Save, load and rewind | [`Director::save`], [`Save`], [`State`], [`History`] |
//! | Share an animator | [`Arbiter`] |
//! | Run an interpreter as a scene | [`Snapshot`] |
//! | Find out why a scene is stuck or has failed | [`Director::inspect`] |

mod arbiter;
mod base;
mod codec;
mod cue;
mod dialogue;
mod director;
mod engine;
mod inspect;
mod journal;
mod run;
mod save;
mod scene;
mod state;
mod text;

pub use arbiter::claim::{Claim, ClaimKind, CommandEnd, Standing};
pub use arbiter::resolve::{Arbiter, Change};
pub use base::error::{Error, ErrorKind, Result};
pub use base::ids::{Priority, RunId, Skip, Stage};
pub use base::limits::Limits;
pub use base::timestamp::Timestamp;
pub use codec::refuse_handle;
pub use cue::event::Event;
pub use cue::hooks::{CueContext, OnSkip};
pub use cue::mailbox::Listener;
pub use cue::request::{Notice, Refused, Request};
pub use cue::subscription::Subscription;
pub use cue::traits::{Cue, Signal};
pub use dialogue::args::Args;
pub use dialogue::backlog::{Backlog, BacklogEntry, Said};
pub use dialogue::choice::{Choice, ChoiceOption, Picked};
pub use dialogue::line::Line;
pub use dialogue::markup;
pub use director::history::{History, Moment};
pub use director::host::Director;
pub use director::scene_fn::SceneFn;
pub use engine::load::build::{Misfit, OnMismatch};
pub use inspect::report::{Inspection, RunReport, RunStatus, Upcoming, WaitReport, Warning};
pub use inspect::trace::{StepPhase, StepTrace};
pub use journal::identity::Identity;
pub use run::cell::Outcome;
pub use run::handle::Run;
pub use run::play::{Play, Playable, SceneKey};
pub use save::envelope::Save;
pub use scene::ease::Ease;
pub use scene::handle::Scene;
pub use scene::laps::Lap;
pub use scene::lerp::Lerp;
pub use scene::snapshot::{Snapshot, Turn};
pub use scene::step::{Guard, Step};
pub use scene::time::Timeout;
#[doc(inline)]
pub use stagecue_executor::{Winner, first_n, join, join_all, join3, race, secs, try_join};
pub use state::dice::{Dice, Draw, Number};
pub use state::slots::{State, States};
#[cfg(feature = "plural")]
pub use text::plural;
#[cfg(feature = "reveal")]
pub use text::reveal;
#[cfg(feature = "fluent")]
pub use text::translation;
