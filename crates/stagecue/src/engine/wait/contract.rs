//! What the engine asks of a wait, and what a wait may work with.

use std::any::Any;
use std::cell::Cell;
use std::time::Duration;

use crate::base::arena::StepKey;
use crate::base::error::{Error, Result};
use crate::base::time::{Lag, Mark};
use crate::base::timestamp::Timestamp;
use crate::codec::Encoded;
use crate::cue::erased::AnyTicket;
use crate::cue::switchboard::To;
use crate::cue::ticket::{Answer, Seat};
use crate::engine::parts::bundle::Parts;
use crate::engine::parts::clocks::Alarm;
use crate::engine::parts::queue::Release;
use crate::engine::parts::track::Nature;
use crate::engine::run_record::RunRecord;
use crate::inspect::report::WaitReport;
use crate::save::format::Progress;
use crate::state::dice::Dice;
use crate::state::slots::States;

/// The game. The engine does not know its type, so it is compiled once and not in every game.
pub(crate) type Game<'a> = &'a mut dyn Any;

/// `None` while a step goes on waiting. Anything else is its result.
pub(crate) type Verdict = Result<Option<Encoded>>;

pub(crate) const WAITING: Verdict = Ok(None);
pub(crate) const DONE: Verdict = Ok(Some(Encoded::Null));

/// What a query or a snapshot scene works with.
pub(crate) struct Access<'a> {
    pub(crate) game: Game<'a>,
    pub(crate) states: &'a mut States,
    pub(crate) dice: &'a mut Dice,
    pub(crate) now: Timestamp,
}

impl Access<'_> {
    #[inline]
    pub(crate) fn lend<T>(
        parts: &mut Parts,
        run: &mut RunRecord,
        game: Game<'_>,
        work: impl FnOnce(Access<'_>) -> T,
    ) -> T {
        let (states, now) = (&mut parts.states, parts.clocks.calendar.now());
        run.dice.roll(&parts.rig, |dice| work(Access { game, states, dice, now }))
    }
}

pub(crate) struct Reach<'a> {
    pub(crate) parts: &'a mut Parts,
    pub(crate) run: &'a mut RunRecord,
    pub(crate) step: StepKey,
    pub(crate) serial: u64,
    /// Set it in `begin` and `restore`, with a timer frozen. The engine starts and stops it.
    pub(crate) alarm: &'a Cell<Alarm>,
    /// In `begin`, that of the strand. It goes with the result.
    pub(crate) lag: Lag,
    /// Where the result goes.
    pub(crate) release: Release,
}

/// What has happened to a step's run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    Paused,
    Resumed,
    /// A skip has begun or ended.
    Pace,
}

/// The engine contains a panic in any of these, which fails the run.
#[allow(unused_variables, reason = "the names say what the methods are given")]
pub(crate) trait Wait {
    /// It must not change once the step is waiting.
    fn nature(&self) -> Nature;

    fn begin(&mut self, reach: &mut Reach<'_>, game: Game<'_>) -> Verdict;

    /// `deadline` is that of its timer.
    fn save(&self, deadline: Option<Mark>) -> Result<Progress>;

    /// In place of `begin`, during a load that may yet fail.
    fn restore(&mut self, saved: &Progress, reach: &mut Reach<'_>) -> Result;

    /// In the first tick after that load.
    fn revive(&mut self, reach: &mut Reach<'_>, game: Game<'_>) -> Verdict {
        WAITING
    }

    /// Does one frame's work, and tells whether that was the last.
    fn frame(&mut self, game: Game<'_>, dt: Duration) -> Result<bool> {
        Ok(true)
    }

    /// Its time has come, or its last frame has passed.
    fn ring(&mut self, reach: &mut Reach<'_>) -> Verdict {
        DONE
    }

    fn answer(&mut self, seat: Seat, answer: Answer, reach: &mut Reach<'_>) -> Verdict {
        WAITING
    }

    /// The signal with this index may be the one that it awaits.
    fn signal(&mut self, index: usize, reach: &mut Reach<'_>) -> Verdict {
        WAITING
    }

    /// Sends its cue again, after a load.
    fn repeat(&mut self, to: To<'_>, reach: &mut Reach<'_>) -> Verdict {
        WAITING
    }

    /// Called while its clocks are stopped.
    fn adapt(&mut self, change: Change, reach: &mut Reach<'_>, game: Game<'_>) -> Result {
        Ok(())
    }

    /// Virtual frames have brought its deadline forward, to this moment of normal time.
    fn retime(&self, deadline: Mark) {}

    /// Its run is being skipped, so it ends now if skip is allowed to end it.
    fn skip(&mut self, reach: &mut Reach<'_>) -> Verdict {
        WAITING
    }

    /// Its scene no longer wants it.
    fn withdraw(&mut self, reach: &mut Reach<'_>) {}

    /// Whether, as it is after a patch, it could have had this result.
    fn accepts(&self, result: &Encoded) -> Result<bool> {
        Ok(true)
    }

    /// A digest of what it was made with, which an id hides from the journal.
    fn content(&self) -> u64 {
        0
    }

    /// What it has asked, if it waits for replies.
    fn cue(&self) -> Option<&dyn AnyTicket> {
        None
    }

    fn report(&self, report: &mut WaitReport) {}
}

pub(crate) fn misfit() -> Error {
    Error::mismatch("what is saved for this step does not belong to it")
}
