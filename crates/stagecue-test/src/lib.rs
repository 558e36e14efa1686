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
//! | Stand in for the game's listeners | [`Script`] |
//! | Check what every cutscene should satisfy | [`Harness::check_saving`], [`Harness::check_skipping`], [`Harness::check_cancelling`] |
//! | Try every way through | [`Harness::explore`], [`Search`], [`Report`], [`Trace`] |
//!
//! The `graph` feature adds `Harness::graph`, for stories made with `stagecue-graph`.

mod arrival;
mod checks;
mod driver;
mod explore;
mod fault;
#[cfg(feature = "graph")]
mod graph;
mod harness;
mod moves;
mod plan;
mod random;
mod route;
mod script;
mod test;
mod trace;
mod transcript;
mod world;

pub use explore::Search;
pub use explore::report::{Ending, Finding, FindingKind, Gap, Report};
pub use fault::Fault;
pub use harness::Harness;
pub use script::Script;
pub use test::Test;
pub use trace::Trace;
pub use transcript::{Entry, Transcript};
