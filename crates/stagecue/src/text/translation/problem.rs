use std::fmt;

use super::key::Key;
use crate::base::error::Error;

/// A fault or a gap in a translation, or in the text that is to be translated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    kind: Kind,
    message: String,
    name: Option<String>,
    line: Option<usize>,
    place: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Syntax,
    Duplicate,
    NameClash,
    Broken,
    BadLanguage,
    UnknownLanguage,
    NeedsId,
    Untranslated,
    Reworded,
    DroppedValue,
    OtherEvents,
    DeadPause,
    Unused,
}

impl Problem {
    pub(super) fn new(kind: Kind, message: String) -> Self {
        Self { kind, message, name: None, line: None, place: None }
    }

    /// `what` goes on from the name of the message.
    pub(super) fn of(key: &Key, kind: Kind, what: impl fmt::Display) -> Self {
        Self { name: Some(key.to_string()), ..Self::new(kind, format!("`{key}` {what}")) }
    }

    pub(super) fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(super) fn written_at(self, place: &str) -> Self {
        Self { place: Some(place.to_owned()), ..self }
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// A lasting name for this kind of problem, such as `reworded`.
    pub fn code(&self) -> &'static str {
        match self.kind {
            Kind::Syntax => "syntax",
            Kind::Duplicate => "duplicate",
            Kind::NameClash => "name-clash",
            Kind::Broken => "broken-message",
            Kind::BadLanguage | Kind::UnknownLanguage => "unknown-language",
            Kind::NeedsId => "needs-id",
            Kind::Untranslated => "untranslated",
            Kind::Reworded => "reworded",
            Kind::DroppedValue => "dropped-value",
            Kind::OtherEvents => "other-events",
            Kind::DeadPause => "dead-pause",
            Kind::Unused => "unused-message",
        }
    }

    /// The name in Fluent of the text that it is about, if it is about one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The line of the Fluent file, from 1, if the problem is on one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// For a problem of the source text itself: the place that the text was added with.
    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
    }

    /// Whether something is broken, and not merely missing or left over.
    pub fn is_error(&self) -> bool {
        matches!(
            self.kind,
            Kind::Syntax | Kind::Duplicate | Kind::NameClash | Kind::Broken | Kind::BadLanguage
        )
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.iter().try_for_each(|line| write!(f, "line {line}: "))?;
        f.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}

// This lets a game's setup use `?` throughout.
impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::failed(format_args!("the translation has an error: {problem}"))
    }
}
