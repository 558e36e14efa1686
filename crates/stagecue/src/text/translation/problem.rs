use std::fmt;

use crate::base::error::Error;

/// A fault or a gap in a translation, or in the text that is to be translated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    message: String,
    line: Option<usize>,
    is_error: bool,
}

impl Problem {
    pub(super) fn error(message: String) -> Self {
        Self { message, line: None, is_error: true }
    }

    pub(super) fn warning(message: String) -> Self {
        Self { is_error: false, ..Self::error(message) }
    }

    pub(super) fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line of the Fluent file, from 1, if the problem is on one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Whether something is broken, and not merely missing or left over.
    pub fn is_error(&self) -> bool {
        self.is_error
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
