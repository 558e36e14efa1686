//! The typewriter, for a `RichTextLabel`.

use std::time::Duration;

use godot::prelude::*;
use stagecue::reveal::Typewriter;

use super::bbcode;
use crate::engine::values::seconds;
use crate::engine::{emit, nested};

/// Shows a line letter by letter, for a dialogue box of your own.
///
/// Give a `RichTextLabel` its `get_bbcode()`. In each frame `tick` it, and copy
/// `get_visible_characters()`. It obeys the tags `pause` and `speed`.
#[derive(Debug, GodotClass)]
#[class(init)]
pub(crate) struct StagecueTypewriter {
    /// The names of the label's own `RichTextEffect`s, which `get_bbcode` then passes on.
    #[var]
    effects: PackedStringArray,
    #[init(val = Typewriter::new("", Duration::ZERO))]
    typing: Typewriter,
    is_silent: bool,
    base: Base<RefCounted>,
}

#[godot_api]
impl StagecueTypewriter {
    /// The typing has reached a tag at a point, other than a pause. Each is given once.
    #[signal]
    fn event_reached(event: GString, value: GString);

    /// Begins a line, given as `StagecueLine.markup`. At a rate of 0, only pauses take time. A line
    /// that is `restored` gives no events, as the saved game has had them.
    #[func]
    fn start(
        &mut self,
        markup: String,
        letters_per_second: f64,
        #[opt(default = false)] restored: bool,
    ) {
        let per_letter = seconds(letters_per_second.recip()).unwrap_or_default();
        (self.typing, self.is_silent) = (Typewriter::new(&markup, per_letter), restored);
    }

    /// Types on for `delta` seconds.
    #[func(gd_self)]
    fn tick(this: Gd<Self>, delta: f64) {
        match seconds(delta) {
            Ok(delta) => Self::type_on(this, |typing| typing.tick(delta)),
            Err(error) => error.show(),
        }
    }

    /// Shows the rest at once. The events on the way are still given.
    #[func(gd_self)]
    fn hurry(this: Gd<Self>) {
        Self::type_on(this, Typewriter::hurry);
    }

    /// Swaps the words, as when the language changes, and shows the same share of them.
    #[func]
    fn reword(&mut self, markup: String) {
        self.typing.reword(&markup);
    }

    /// Whether all of the line is shown, and its last pause is over.
    #[func]
    fn is_done(&self) -> bool {
        self.typing.is_done()
    }

    /// The whole line, for `RichTextLabel.text`.
    #[func]
    fn get_bbcode(&self) -> String {
        let effects = Vec::from_iter(self.effects.as_slice().iter().map(GString::to_string));
        bbcode::of(self.typing.markup(), &effects)
    }

    /// How much is typed, for `RichTextLabel.visible_characters`.
    #[func]
    fn get_visible_characters(&self) -> i64 {
        self.typing.shown().chars().count() as i64
    }
}

impl StagecueTypewriter {
    fn type_on(mut this: Gd<Self>, advance: impl FnOnce(&mut Typewriter)) {
        let mut own = this.bind_mut();
        advance(&mut own.typing);
        let mut events = Vec::from_iter(std::iter::from_fn(|| own.typing.next_event()));
        events.retain(|_| !own.is_silent);
        drop(own);
        let announced = nested(|| {
            for event in events {
                emit(
                    &this,
                    "event_reached",
                    vslice![event.name(), event.value().unwrap_or_default()],
                );
            }
            Ok(())
        });
        announced.unwrap_or_else(|error| error.show());
    }
}
