//! Steps that stand for a guard: they are in force until it is dropped, and never end.

use super::contract::{Change, Game, Reach, Verdict, WAITING, Wait, misfit};
use crate::base::error::Result;
use crate::base::time::Mark;
use crate::engine::parts::track::Nature;
use crate::save::format::Progress;

/// It is told of what happens to its run. A `defer` ignores that: it is there so that its cleanup
/// runs only if the engine got as far as this step, and only if that was not run before a save.
pub(crate) struct Armed<F>(pub(crate) F);

impl<F: Fn(Game<'_>, Change)> Wait for Armed<F> {
    fn nature(&self) -> Nature {
        Nature::Guard
    }

    fn begin(&mut self, _: &mut Reach<'_>, _: Game<'_>) -> Verdict {
        WAITING
    }

    fn save(&self, _: Option<Mark>) -> Result<Progress> {
        Ok(Progress::Armed)
    }

    fn restore(&mut self, saved: &Progress, _: &mut Reach<'_>) -> Result {
        if matches!(saved, Progress::Armed) { Ok(()) } else { Err(misfit()) }
    }

    fn adapt(&mut self, change: Change, _: &mut Reach<'_>, game: Game<'_>) -> Result {
        (self.0)(game, change);
        Ok(())
    }
}
