//! Running a program.

mod builtins;
mod evaluate;
mod flow;
mod format;
mod memory;
mod scene;

pub(crate) use evaluate::{Host, Machine};
pub(crate) use flow::Flow;
pub(crate) use memory::{Memory, Use};
pub(crate) use scene::{Entry, Telling};

use crate::program::{Program, Span};

/// Why a run fails, and at which part of the source.
pub(crate) struct Failure(Box<(Span, String)>);

type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    #[cold]
    fn new(span: Span, problem: impl ToString) -> Self {
        Self(Box::new((span, problem.to_string())))
    }

    pub(crate) fn into_error(self, program: &Program) -> stagecue::Error {
        let (span, problem) = *self.0;
        stagecue::Error::failed(format_args!("{}: {problem}", program.source.locate(span)))
    }
}
