//! Test [`stagecue`] cutscenes with no window and no real time, and search them for soft-locks.
//!
//! ```
//! use stagecue::{Result, Scene, secs};
//! use stagecue_test::Harness;
//!
//! async fn found_a_key(cx: Scene<u32>) -> Result {
//!     cx.say("Hero", "A key!").await?;
//!     cx.wait(secs(600)).await;
//!     if cx.choose([("keep", "Keep it"), ("drop", "Drop it")]).await? == "keep" {
//!         cx.apply(|keys| *keys += 1);
//!     }
//!     Ok(())
//! }
//!
//! Harness::new(0, found_a_key).run(async |t| {
//!     t.line("Hero: A key!").await;
//!     t.pick("keep").await;
//!     assert_eq!(*t.game(), 1);
//! });
//! ```
//!
//! | To | See |
//! |---|---|
//! | Play a scene step by step | [`Harness::run`], [`Test`], [`Transcript`] |
//! | Do all this to a story of any format | [`Harness::story`] |
//! | Stand in for the game's listeners | [`Script`] |
//! | Check what every cutscene should satisfy | [`Harness::check_saving`], [`Harness::check_skipping`], [`Harness::check_cancelling`] |
//! | Try every way through | [`Harness::explore`], [`Search`], [`Report`], [`Trace`] |
//! | Get to one place of a story | [`Harness::way_to`], [`Harness::play_to`] |
//!
//! The `graph` feature adds `Harness::graph`, for stories made with `stagecue-graph`. The default
//! feature, `proofs`, explores stories in sets of states; tests of Rust scenes can leave it out.

#![cfg_attr(not(feature = "proofs"), allow(dead_code, reason = "only proofs read some fields"))]

mod checks;
mod explore;
mod harness;
mod world;

pub use explore::Search;
pub use explore::progress::Progress;
pub use explore::report::{Ending, Finding, FindingKind, Gap, LastPick, Report};
pub use explore::way::Way;
pub use harness::Harness;
pub use harness::fault::Fault;
pub use harness::games::{Cloned, Rebuilt};
pub use harness::script::Script;
pub use harness::test::Test;
pub use harness::transcript::{Entry, Transcript};
pub use stagecue_story::model::Obstacle;
pub use world::stopover::Stopover;
pub use world::trace::Trace;
