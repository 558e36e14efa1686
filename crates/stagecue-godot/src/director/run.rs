//! A run as GDScript sees it.

#![expect(missing_docs, missing_debug_implementations, reason = "in what `godot` generates")]

use godot::global;
use godot::prelude::*;
use stagecue::{Outcome, Run, Skip};

use crate::engine::emit_later;
use crate::engine::error::Error;
use crate::engine::values::from_json;

/// One playing of a story.
///
/// `await director.play(story).wait()` gives its result. What you ask of it takes effect in the
/// director's next tick. A load ends it as `CANCELLED`, and stops code that awaits it there: get the
/// loaded run from `StagecueDirector.get_run`.
#[derive(Debug, GodotClass)]
#[class(no_init)]
pub struct StagecueRun {
    /// What it plays: a graph's path from the root, the file name of a Yarn or an ink story, or
    /// the name of a Rust scene.
    #[var(no_set, pub)]
    scene: GString,
    /// The stage that it plays on.
    #[var(no_set, pub)]
    stage: GString,
    /// `PLAYING`, `FINISHED`, `FAILED` or `CANCELLED`.
    #[var(no_set, pub)]
    outcome: i64,
    /// The value that it ended with, or `null`.
    #[var(no_set, pub)]
    result: Variant,
    /// `OK`, or why it failed or was refused: `ERR_BUSY` if the stage was taken, and
    /// `ERR_PARSE_ERROR` for a faulty story.
    #[var(no_set, pub)]
    error: i32,
    /// What went wrong and where, or empty.
    #[var(no_set, pub)]
    error_message: GString,
    handle: Option<Run>,
    base: Base<RefCounted>,
}

#[godot_api]
impl StagecueRun {
    /// It has not ended. It may be queued or scheduled.
    #[constant]
    pub const PLAYING: i64 = 0;
    /// It reached its end.
    #[constant]
    pub const FINISHED: i64 = 1;
    /// It was refused, or something went wrong in it. See `error_message`.
    #[constant]
    pub const FAILED: i64 = 2;
    /// It was cancelled or replaced, a save was loaded, or its director was freed.
    #[constant]
    pub const CANCELLED: i64 = 3;

    /// It is over, in any way but by a load, a rewind or a reset, which only
    /// `StagecueDirector.run_ended` tells of. `result` is `null` unless it finished with a value.
    #[signal]
    pub fn ended(result: Variant);

    /// `await` this for the result. Unlike `ended`, it also works once the run is over.
    #[func]
    pub fn wait(&self) -> Variant {
        match self.has_ended() {
            true => self.result.clone(),
            false => Signal::from_object_signal(&self.to_gd(), "ended").to_variant(),
        }
    }

    /// Whether it is over.
    #[func]
    pub fn has_ended(&self) -> bool {
        self.outcome != Self::PLAYING
    }

    /// Ends it, and withdraws what it has asked of the game.
    #[func]
    pub fn cancel(&self) {
        self.handle.iter().for_each(Run::cancel);
    }

    /// Freezes its waits and timers, and the tweens that its actions returned.
    #[func]
    pub fn pause(&self) {
        self.handle.iter().for_each(Run::pause);
    }

    /// Undoes `pause`.
    #[func]
    pub fn resume(&self) {
        self.handle.iter().for_each(Run::resume);
    }

    /// Whether it is paused. The tree's pause is another thing: it stops the whole director.
    #[func]
    pub fn is_paused(&self) -> bool {
        self.handle.as_ref().is_some_and(Run::is_paused)
    }

    /// Fast-forwards to its end or its next choice. Lines pass, and actions still happen. With
    /// `only_read`, it also stops at a line that the player has never seen.
    #[func]
    pub fn skip(&self, #[opt(default = false)] only_read: bool) {
        self.handle.iter().for_each(|run| run.skip(if only_read { Skip::Read } else { Skip::All }));
    }

    /// Goes back to normal speed.
    #[func]
    pub fn stop_skipping(&self) {
        self.handle.iter().for_each(Run::stop_skipping);
    }

    /// Whether it is being skipped.
    #[func]
    pub fn is_skipping(&self) -> bool {
        self.handle.as_ref().is_some_and(Run::is_skipping)
    }
}

impl StagecueRun {
    pub(super) fn new(handle: Option<Run>, scene: &str, stage: &str) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            scene: scene.into(),
            stage: stage.into(),
            outcome: Self::PLAYING,
            result: Variant::nil(),
            error: global::Error::OK.ord(),
            error_message: GString::new(),
            handle,
            base,
        })
    }

    /// It has ended already, and says so again once the caller has had time to await it.
    pub(super) fn over(scene: &str, stage: &str, outcome: Outcome) -> Gd<Self> {
        let mut run = Self::new(None, scene, stage);
        let result = run.bind_mut().end(outcome);
        emit_later(&run.clone().upcast(), "ended", &[result]);
        run
    }

    pub(super) fn refused(scene: &str, stage: &str, error: &Error) -> Gd<Self> {
        let mut run = Self::over(scene, stage, Outcome::Cancelled);
        run.bind_mut().fail(error);
        run
    }

    pub(super) fn follow(&mut self, handle: Run) {
        self.handle = Some(handle);
    }

    /// Gives the result, for `ended`.
    pub(super) fn end(&mut self, outcome: Outcome) -> Variant {
        self.handle = None;
        match outcome {
            Outcome::Finished(value) => {
                (self.outcome, self.result) = (Self::FINISHED, from_json(&value))
            }
            Outcome::Failed(error) => self.fail(&error.into()),
            Outcome::Cancelled => self.outcome = Self::CANCELLED,
        }
        self.result.clone()
    }

    fn fail(&mut self, error: &Error) {
        (self.outcome, self.error) = (Self::FAILED, error.code().ord());
        self.error_message = GString::from(&error.to_string());
    }
}
