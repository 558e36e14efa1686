//! Why the program stops early, and its exit status.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind};
use std::process::ExitCode;

use stagecue_host::Error;
use stagecue_story::{ReloadError, Report};

use crate::console::warn;

#[derive(Debug)]
pub(crate) enum Failure {
    /// A run has failed, or the story cannot do what was asked.
    Story(String),
    /// A file, a save, a language or a variable.
    Host(Error),
    Usage(String),
    /// A search has not tried everything. This says what it did not find.
    NoVerdict(String),
    /// The arguments do not parse, or they ask for help.
    Grammar(clap::Error),
    /// The terminal or the pipe.
    Output(io::Error),
}

/// Says what went wrong, if anything did.
pub(crate) fn status(outcome: Result<(), Failure>) -> ExitCode {
    let Err(failure) = outcome else { return ExitCode::SUCCESS };
    let status = match &failure {
        // Whoever was reading our output has seen enough.
        Failure::Output(error) if error.kind() == ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Failure::Grammar(help_or_error) => {
            // With the output closed, the status is all that is left to say it.
            let _ = help_or_error.print();
            return ExitCode::from(if help_or_error.use_stderr() { 2 } else { 0 });
        }
        Failure::Usage(_)
        | Failure::Host(
            Error::OutsideRoot { .. }
            | Error::NotASave(_)
            | Error::NoSuchVariable { .. }
            | Error::AmbiguousVariable { .. }
            | Error::Set(_),
        ) => 2,
        Failure::Story(_) | Failure::Host(_) | Failure::Output(_) => 1,
        Failure::NoVerdict(_) => 3,
    };
    warn(failure);
    ExitCode::from(status)
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Story(message) | Self::Usage(message) => write!(f, "error: {message}"),
            // These say for themselves that they are errors.
            Self::Host(Error::Faulty(report)) => report.fmt(f),
            Self::Grammar(error) => error.fmt(f),
            Self::NoVerdict(what) => write!(f, "no verdict: {what}, but not every way was tried"),
            Self::Host(error) => write!(f, "error: {error}"),
            Self::Output(error) => write!(f, "error: cannot write the output: {error}"),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Host(error)
    }
}

impl From<Report> for Failure {
    fn from(report: Report) -> Self {
        Self::Host(report.into())
    }
}

impl From<ReloadError> for Failure {
    fn from(error: ReloadError) -> Self {
        match error {
            ReloadError::Faulty(report) => report.into(),
            refused => Self::Story(refused.to_string()),
        }
    }
}

impl From<stagecue::Error> for Failure {
    fn from(error: stagecue::Error) -> Self {
        Self::Story(error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
