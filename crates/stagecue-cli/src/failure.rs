//! Why the program stops early, and its exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use stagecue_graph::Report;

use crate::output::printable;

pub(crate) enum Failure {
    /// A bad story, a bad save or a failed run.
    Story(String),
    /// Faults in graph files, which say for themselves that they are errors.
    Faults(Report),
    Usage(String),
    /// Whoever was reading our output has seen enough.
    ClosedPipe,
}

impl Failure {
    pub(crate) fn report(self) -> ExitCode {
        let (status, message) = match self {
            Self::ClosedPipe => return ExitCode::SUCCESS,
            Self::Story(message) => (1, format!("error: {message}")),
            Self::Faults(report) => (1, report.to_string()),
            Self::Usage(message) => (2, format!("error: {message}")),
        };
        warn(message);
        ExitCode::from(status)
    }
}

pub(crate) fn warn(message: impl Display) {
    // With stderr closed too, the status is all that is left to say it.
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

impl From<Report> for Failure {
    fn from(report: Report) -> Self {
        Self::Faults(report)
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
