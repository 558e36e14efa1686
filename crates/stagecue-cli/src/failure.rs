//! Why the program stops early, and its exit status.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;

use stagecue_graph::Report;

use crate::output::printable;

#[derive(Debug)]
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
        let status = match self {
            Self::ClosedPipe => return ExitCode::SUCCESS,
            Self::Story(_) | Self::Faults(_) => 1,
            Self::Usage(_) => 2,
        };
        warn(self);
        ExitCode::from(status)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Story(message) | Self::Usage(message) => write!(f, "error: {message}"),
            Self::Faults(report) => report.fmt(f),
            Self::ClosedPipe => f.write_str("the output was closed"),
        }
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
