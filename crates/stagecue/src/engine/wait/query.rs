//! A step that has its result at once: `with`, `state`, `random` and their kin.

use super::contract::{Access, Game, Reach, Verdict, Wait, misfit};
use crate::base::error::Result;
use crate::base::time::Mark;
use crate::engine::parts::track::Nature;
use crate::journal::transcript::StepResult;
use crate::save::format::Progress;

pub(crate) struct Query<F>(Option<F>);

impl<F: FnOnce(Access<'_>) -> StepResult> Query<F> {
    pub(crate) fn new(query: F) -> Self {
        Self(Some(query))
    }
}

impl<F: FnOnce(Access<'_>) -> StepResult> Wait for Query<F> {
    fn nature(&self) -> Nature {
        Nature::Watch
    }

    fn begin(&mut self, reach: &mut Reach<'_>, game: Game<'_>) -> Verdict {
        self.0.take().map(|query| Access::lend(reach.parts, reach.run, game, query)).transpose()
    }

    fn save(&self, _: Option<Mark>) -> Result<Progress> {
        Err(misfit())
    }

    fn restore(&mut self, _: &Progress, _: &mut Reach<'_>) -> Result {
        Err(misfit())
    }
}
