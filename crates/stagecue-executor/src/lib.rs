//! A single-threaded async executor that a game loop ticks once a frame.
//!
//! It reads no clock and starts no thread: time is whatever the host passes to
//! [`Executor::tick`]. Use it alone for coroutines that need no saving; the `stagecue` crate builds
//! saveable cutscenes on it.
//!
//! ```
//! use stagecue_executor::{Executor, secs};
//!
//! let mut executor = Executor::new();
//! let game = executor.handle();
//! let mut fuse = executor.spawn(async move {
//!     game.wait(secs(1)).await;
//!     "bang"
//! });
//!
//! while !fuse.has_ended() {
//!     executor.tick(secs(1.0 / 60.0));
//! }
//! assert_eq!(fuse.try_take(), Some(Ok("bang")));
//! ```
//!
//! # What it promises
//!
//! - The same inputs give the same poll order.
//! - Any well-behaved future works. Futures need not be `Send`, and may be woken from any thread.
//! - An idle tick touches no parked task and allocates nothing.
//! - A task that keeps waking itself cannot hold the frame: see [`Executor::settle`].
//! - Where panics unwind, a task that panics fails alone.

mod combinators;
mod error;
mod executor;
mod job;
mod oneshot;
mod scheduler;
mod task;
mod time;
mod timers;
mod waker;

pub use combinators::{Winner, first_n, join, join_all, join3, race, try_join};
pub use error::TaskError;
pub use executor::{Executor, Handle};
pub use oneshot::{Reply, Responder, Unanswered, oneshot};
pub use task::Task;
pub use time::{TimedOut, secs};
