//! Why the program stops early, and its exit status.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::output::printable;

pub(crate) enum Failure {
    /// A bad story, a bad save or a failed run.
    Story(String),
    Usage(String),
    /// Whoever was reading our output has seen enough.
    ClosedPipe,
}

impl Failure {
    pub(crate) fn report(self) -> ExitCode {
        let (status, message) = match self {
            Self::ClosedPipe => return ExitCode::SUCCESS,
            Self::Story(message) => (1, message),
            Self::Usage(message) => (2, message),
        };
        // With stderr closed too, the status is all that is left to say it.
        let _ = writeln!(io::stderr(), "error: {}", printable(&message));
        ExitCode::from(status)
    }
}

impl From<stagecue::Error> for Failure {
    fn from(error: stagecue::Error) -> Self {
        Self::Story(error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Story(format!("cannot write the output: {error}")),
        }
    }
}
