//! Who speaks in a story, and what its values are.

use crate::files::source::Location;

/// A speaker's name or a variant, where the story gives one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpeakerUse {
    /// The name, unless it is worked out while the story runs.
    pub speaker: Option<Word>,
    /// How the speaker looks or sounds.
    pub variant: Option<Word>,
    /// Whether these only stand in a variable that a line reads, perhaps at another time.
    pub is_indirect: bool,
}

/// A string that the writer wrote, and where.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Word {
    /// The string.
    pub text: String,
    /// Where it is written.
    pub location: Location,
}

/// What a numbered value of a [`Text`](crate::Text) stands for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Meaning {
    /// The key of the option that shows it. Without one, the line or the question does.
    pub option: Option<String>,
    /// Its name, such as `value-2`.
    pub name: String,
    /// The expression.
    pub expression: String,
}

/// A variable as the story's files have it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Declaration {
    /// Its name, without any sigil.
    pub name: String,
    /// Its earlier names.
    pub was: Vec<String>,
    /// If a text shows it: the strings that the story puts into it.
    pub words: Vec<Word>,
    /// If a text shows it: a first value that the story never changes, such as a name that the
    /// player may.
    pub default_word: Option<Word>,
}

impl SpeakerUse {
    /// One that is written on a line itself.
    pub fn new(speaker: Option<Word>, variant: Option<Word>) -> Self {
        Self { speaker, variant, is_indirect: false }
    }

    /// One that reaches a line through a variable.
    pub fn indirect(speaker: Option<Word>, variant: Option<Word>) -> Self {
        Self { speaker, variant, is_indirect: true }
    }
}

impl Word {
    /// The string that is written at `location`.
    pub fn new(text: impl Into<String>, location: Location) -> Self {
        Self { text: text.into(), location }
    }
}

impl Meaning {
    /// The value `name` of a line, a question or an option is `expression`.
    pub fn new(option: Option<&str>, name: String, expression: String) -> Self {
        Self { option: option.map(str::to_owned), name, expression }
    }
}

impl Declaration {
    /// A variable that no text shows.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), was: Vec::new(), words: Vec::new(), default_word: None }
    }
}
