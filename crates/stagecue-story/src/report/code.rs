//! The kinds of fault, by which tools and writers know them.

use std::fmt;

/// A lasting name for one kind of fault, such as `unknown-node`. A writer silences a warning with
/// `allow(its-code)` in a comment on or above its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code(&'static str);

macro_rules! codes {
    ($($name:ident = $code:literal, $doc:literal;)*) => {
        impl Code {
            $(#[doc = $doc] pub const $name: Self = Self($code);)*
        }
    };
}

codes! {
    FILE = "file", "A file is missing, unreadable, not text, or outside the story.";
    SYNTAX = "syntax", "The text is not written as its format asks.";
    INVALID = "invalid", "A field or a statement is not allowed as it stands.";
    MISSING = "missing", "Something that is required is left out.";
    DUPLICATE = "duplicate", "A name or a key is given twice.";
    LIMIT = "limit", "The story is over a limit.";
    TYPE = "type", "A value is of the wrong type.";
    MARKUP = "markup", "Markup does not parse.";
    UNKNOWN_NAME = "unknown-name", "There is no field, function or other thing of this name.";
    UNKNOWN_NODE = "unknown-node", "There is no node of this name.";
    UNKNOWN_VARIABLE = "unknown-variable", "There is no variable of this name.";
    UNKNOWN_SPEAKER = "unknown-speaker", "The cast has no such speaker.";
    UNKNOWN_VARIANT = "unknown-variant", "The speaker has no such variant.";
    UNKNOWN_ACTION = "unknown-action", "The project has no such action.";
    ACTION_MISFIT = "action-misfit", "An action's arguments or result are not as the project lists them.";
    STAND_IN = "stand-in", "Only the game has this function.";
    UNREACHABLE = "unreachable", "No run can get here.";
    NO_EFFECT = "no-effect", "What is written here changes nothing.";
    FIRST_VALUE = "first-value", "Two files give a shared variable different first values.";
    RUNS_ON = "runs-on", "The lines of one option or branch run on into another's.";
    PRIVATE_TWIN = "private-twin", "A file has its own variable of a name that others share.";
    DEAD_BRANCH = "dead-branch", "A branch can never be taken.";
    EMPTY_TEXT = "empty-text", "A line or an option shows nothing.";
    CUT_URL = "cut-url", "The `//` of a URL starts a comment.";
    DEAD_PAUSE = "dead-pause", "A `pause` or a `speed` tag cannot do its job.";
    UNTRANSLATED = "untranslated", "A translation lacks a text.";
    REWORDED = "reworded", "A text was changed after it was translated.";
    DROPPED_VALUE = "dropped-value", "A translation leaves out a value of its text.";
    UNUSED_MESSAGE = "unused-message", "A translation has a text that the story lacks.";
    BROKEN_MESSAGE = "broken-message", "A translated text cannot be shown.";
    SAVE_REFUSED = "save-refused", "A patch would refuse a save.";
    SAVE_DAMAGED = "save-damaged", "A patch would lose something that a save holds.";
}

impl Code {
    /// A kind of your own format's. Spell it in lower case, with hyphens.
    pub const fn new(code: &'static str) -> Self {
        Self(code)
    }

    /// As it is written.
    pub fn as_str(self) -> &'static str {
        self.0
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}
