//! The machinery behind a director. `docs/architecture.md` has the picture.
//!
//! A *run* is a tree of *strands*. A strand is one async fn with its journal, or one snapshot
//! scene. It has open *steps*, each of which *waits* for something or awaits a child strand. A
//! step *settles* when its result is known, and is *delivered* when its strand is given that.
//!
//! Everything is found by key, and user code can end anything at almost any time, so a key that
//! finds nothing is normal and means that there is nothing left to do.
//!
//! The engine's methods are in layers, and call only those of their own file and the files above:
//!
//! | File | What it does |
//! |---|---|
//! | `steps` | Consults a wait, and settles or closes its step |
//! | `runs` | Plays and ends a run |
//! | `strands` | Starts, resumes and finishes a strand |
//! | `modes` | Pauses and skips a run |
//! | `load::adoption` | Joins a scene's steps to those from a save |
//! | `jobs` | Carries out what scenes have ordered |
//! | `mail` | Takes in replies, signals and listeners |
//! | `load::revival` | Finishes a load, in its first tick |
//! | `frames` | Lets time pass |
//! | `tick` | The phases of a tick, and skip's running ahead |
//! | `inspect`, `check`, `save`, `load::build` | Read all of it, and make it anew |

mod check;
pub(crate) mod core;
pub(crate) mod coroutine;
mod frames;
mod inspect;
mod jobs;
pub(crate) mod load;
mod mail;
mod modes;
pub(crate) mod order;
pub(crate) mod parts;
mod place;
pub(crate) mod registry;
mod run_record;
mod runs;
pub(crate) mod save;
mod steps;
mod strands;
mod task;
mod tick;
mod tracer;
mod tree;
pub(crate) mod wait;
