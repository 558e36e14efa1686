//! The way to answer a line, a choice or an action.

use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;

use super::asked::{Asked, Reply};
use super::open::Open;
use crate::engine::error::{Error, Result, show_warning};
use crate::engine::values::to_value;

/// Lets a story go on, when the game is ready.
///
/// One comes with each line, choice and action. Keep it for as long as you like, and answer it
/// once: with `respond`, or for a choice with `pick`. If it is `withdrawn` first, take the cue off
/// the screen.
#[derive(Debug, GodotClass)]
#[class(no_init)]
pub(crate) struct StagecueResponder {
    open: Rc<Open>,
    answers_left: Cell<usize>,
    base: Base<RefCounted>,
}

#[godot_api]
impl StagecueResponder {
    /// The story no longer waits: it was cancelled, skipped, rewound or loaded, or time ran out.
    #[signal]
    fn withdrawn();

    /// A skip has begun, and waits for this action. Finish it at once, and respond.
    #[signal]
    fn skipped();

    /// Lets the story go on. A second answer is a warning, and one after `withdrawn` does nothing.
    #[func]
    fn respond(&self) {
        self.answer(|| Ok(Reply::Nothing));
    }

    /// Answers an action with its result: a bool, an int, a float or a String.
    #[func]
    fn respond_with(&self, value: Variant) {
        self.answer(|| {
            Ok(if value.is_nil() { Reply::Nothing } else { Reply::Value(to_value(&value)?) })
        });
    }

    /// Answers a choice with an option's `key`, and tells whether that was taken. An unknown or
    /// disabled option is an error, and the choice stays open.
    #[func]
    fn pick(&self, key: String) -> bool {
        self.answer(|| Ok(Reply::Pick(key)))
    }

    /// Like `pick`, by the option's place in `StagecueChoice.options`.
    #[func]
    fn pick_index(&self, index: i64) -> bool {
        self.answer(|| {
            let key = match self.open.asked().as_deref() {
                Some(Asked::Choice(choice)) => usize::try_from(index)
                    .ok()
                    .and_then(|it| Some(choice.options.get(it)?.key.clone())),
                _ => None,
            };
            let missing = || Error::misuse(format!("{} has no option {index}", self.open.name));
            key.map(Reply::Pick).ok_or_else(missing)
        })
    }

    /// Fails the run with this message, when what it asks for cannot be done.
    #[func]
    fn fail(&self, message: String) {
        if self.may_answer() {
            self.open.fail(message);
        }
    }

    /// Makes the story wait for one more listener, such as a voice beside the dialogue box. It goes
    /// on when both this responder and the one returned have been answered.
    #[func]
    fn join(&self) -> Gd<Self> {
        if !self.open.is_waiting() && !self.is_withdrawn() {
            show_warning(format_args!("{} is over, so it is too late to join", self.open.name));
        }
        self.open.responder(1)
    }

    /// Whether the story still waits for this responder.
    #[func]
    pub(crate) fn is_open(&self) -> bool {
        self.answers_left.get() > 0 && self.open.is_waiting()
    }

    /// Whether the story has stopped waiting without an answer.
    #[func]
    fn is_withdrawn(&self) -> bool {
        self.open.status().is_withdrawn
    }

    /// Whether the run is being skipped. If so, do the action at once.
    #[func]
    fn is_skipping(&self) -> bool {
        self.open.status().is_skipping
    }

    /// Whether the run is paused.
    #[func]
    fn is_paused(&self) -> bool {
        self.open.status().is_paused
    }

    /// Whether this cue was open in a save, and has come again after a load or a rewind.
    ///
    /// An action that asks is trusted to do only what is left. So saves keep what it has changed.
    #[func]
    fn is_restored(&self) -> bool {
        self.open.stop_tracking();
        self.open.status().is_restored
    }

    /// How many seconds the cue has been open, counting those before a save.
    #[func]
    fn get_elapsed(&self) -> f64 {
        self.open.status().elapsed.as_secs_f64()
    }

    /// How many seconds a timed choice has left, or `INF`.
    #[func]
    fn get_time_left(&self) -> f64 {
        self.open.status().time_left.map_or(f64::INFINITY, |left| left.as_secs_f64())
    }
}

impl StagecueResponder {
    pub(super) fn new(open: Rc<Open>, answers: usize) -> Gd<Self> {
        Gd::from_init_fn(|base| Self { open, answers_left: answers.into(), base })
    }

    /// Tells whether the answer was taken.
    pub(crate) fn answer(&self, reply: impl FnOnce() -> Result<Reply>) -> bool {
        let is_taken = self.may_answer()
            && reply().and_then(|it| self.open.answer(it)).inspect_err(Error::show).is_ok();
        self.answers_left.update(|left| left - usize::from(is_taken));
        is_taken
    }

    fn may_answer(&self) -> bool {
        if self.answers_left.get() == 0 {
            let advice = "to make the story wait for several listeners, use `join`";
            show_warning(format_args!("{} has already been answered; {advice}", self.open.name));
        }
        self.is_open()
    }
}
