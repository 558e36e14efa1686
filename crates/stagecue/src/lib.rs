//! Write a cutscene as a plain `async fn`, tick it from your game loop, and save it at any `await`.
//!
//! ```
//! use stagecue::{Director, Line, Result, Scene, secs};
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
//!         println!("{}", line.text);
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
//! | Find out why a scene is stuck | [`Director::inspect`] |

mod arbiter;
mod arena;
mod codec;
mod cue;
mod dialogue;
mod dice;
mod director;
mod engine;
mod error;
mod event;
mod history;
mod identity;
mod ids;
mod inspect;
mod limits;
pub mod markup;
mod mix;
mod play;
mod registry;
#[cfg(feature = "reveal")]
pub mod reveal;
mod run;
mod save;
mod scene;
mod state;
mod timestamp;
#[cfg(feature = "fluent")]
pub mod translation;

pub use arbiter::{Arbiter, Change, Claim, ClaimKind, CommandEnd, Standing};
pub use cue::mailbox::Listener;
pub use cue::request::{Notice, Refused, Request};
pub use cue::subscription::Subscription;
pub use cue::{Cue, CueContext, OnSkip};
pub use dialogue::{Args, Backlog, BacklogEntry, Choice, ChoiceOption, Line, Picked, Said};
pub use dice::{Dice, Draw, Number};
pub use director::Director;
pub use engine::load::{Misfit, OnMismatch};
pub use error::{Error, ErrorKind, Result};
pub use event::Event;
pub use history::{History, Moment};
pub use identity::Identity;
pub use ids::{Priority, RunId, Skip, Stage};
pub use inspect::{Inspection, RunReport, RunStatus, Upcoming, WaitReport, Warning};
pub use limits::Limits;
pub use play::{Play, Playable, SceneKey};
pub use registry::SceneFn;
pub use run::{Outcome, Run};
pub use save::Save;
pub use scene::Scene;
pub use scene::laps::Lap;
pub use scene::snapshot::{Snapshot, Turn};
pub use scene::step::{Guard, Step};
#[doc(inline)]
pub use stagecue_executor::{Winner, first_n, join, join_all, join3, race, secs, try_join};
pub use state::{State, States};
pub use timestamp::Timestamp;
