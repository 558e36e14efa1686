//! What each run waits for, and when the director next has work.

use std::fmt;
use std::time::Duration;

use crate::base::error::{Error, ErrorKind};
use crate::base::ids::{RunId, Stage};
use crate::base::timestamp::Timestamp;
use crate::cue::event::LONG_JOURNAL_ADVICE;

/// The answer to "why is my cutscene stuck, or gone?". Print it, or read its fields.
///
/// ```text
/// run 1 `intro` on `main`: running
///   line {"speaker":"Mara","text":"Well?"} for 12.0s, from `text box` (src/intro.rs:14)
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inspection {
    /// Every run that has not ended, oldest first.
    pub runs: Vec<RunReport>,
    /// The last eight runs that have failed since the latest load, oldest first.
    pub failures: Vec<(RunId, Error)>,
}

/// One run in an [`Inspection`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RunReport {
    /// Its id.
    pub id: RunId,
    /// Its scene.
    pub scene: String,
    /// Its stage.
    pub stage: Stage,
    /// What it is doing.
    pub status: RunStatus,
    /// What it waits for, in the order in which it asked.
    pub waits: Vec<WaitReport>,
    /// What will go wrong with it, or with saving it.
    pub warnings: Vec<Warning>,
}

/// What a run is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RunStatus {
    /// Waiting for this time on the calendar.
    Scheduled(Timestamp),
    /// Waiting for its stage, or for the next tick.
    Queued,
    /// Running at normal speed.
    Running,
    /// Being skipped.
    Skipping,
    /// Paused through its handle, or with the run to which it is attached.
    Paused,
    /// Paused because this run has borrowed its stage.
    BorrowedBy(RunId),
}

/// One open step in a [`RunReport`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaitReport {
    /// The cue and its content, or the kind of step.
    pub what: String,
    /// The game time at which it was made. See [`Director::time`](crate::Director::time).
    pub since: Duration,
    /// The game time that has passed since then.
    pub waited: Duration,
    /// The game time until its deadline, if it has one.
    pub time_left: Option<Duration>,
    /// The listeners that have yet to answer.
    pub listeners: Vec<String>,
    /// The `file:line` at which the scene made it.
    pub source: Option<String>,
    /// The [scope](crate::Scene::named) in which it was made, such as `walk/guard`.
    pub scope: Option<String>,
    /// How far a wait or a tween has come, from 0 to 1.
    pub progress: Option<f32>,
    /// The name of the [`Signal`](crate::Signal) that it awaits.
    pub signal: Option<&'static str>,
    /// Whether its run is being skipped, and the skip has to wait for it in real time.
    pub holds_skip: bool,
}

/// A fault in a run that has not stopped it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// It awaits, or has been woken by, a future that is not a step, so it cannot be saved.
    ForeignAwait,
    /// One of its journals has this many steps, over [`Limits::journal_steps`](crate::Limits).
    LongJournal(usize),
}

/// When a director next has something to do, for a host that sleeps or that jumps ahead in time.
///
/// With nothing here, only a reply, a foreign future or the host can move a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Upcoming {
    /// Whether [`settle`](crate::Director::settle) has work now.
    pub ready: bool,
    /// Whether some scene has per-frame work.
    pub frames: bool,
    /// The game time until the first timer.
    pub timer: Option<Duration>,
    /// The first calendar time that something waits for.
    pub calendar: Option<Timestamp>,
}

impl Upcoming {
    /// How long a frame is where no real frames come, as in a test.
    pub const FRAME: Duration = Duration::from_nanos(16_666_667);

    /// How far virtual time moves next, with the calendar at `now`: a frame while there is per-frame
    /// work, and otherwise to the first deadline. It is `None` if time alone would move nothing.
    pub fn stride(&self, now: Timestamp) -> Option<Duration> {
        let alarm = self.calendar.map(|at| at.since(now));
        if self.frames { Some(Self::FRAME) } else { self.timer.into_iter().chain(alarm).min() }
    }
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.runs.is_empty() {
            writeln!(f, "no runs")?;
        }
        for RunReport { id, scene, stage, status, waits, warnings } in &self.runs {
            writeln!(f, "{id} `{scene}` on `{stage}`: {status}")?;
            waits.iter().try_for_each(|wait| writeln!(f, "  {wait}"))?;
            warnings.iter().try_for_each(|warning| writeln!(f, "  warning: {warning}"))?;
        }
        self.failures.iter().try_for_each(|(run, error)| writeln!(f, "{run} has failed: {error}"))
    }
}

impl fmt::Display for RunStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scheduled(time) => write!(f, "scheduled for {time}"),
            Self::Queued => f.write_str("queued"),
            Self::Running => f.write_str("running"),
            Self::Skipping => f.write_str("skipping"),
            Self::Paused => f.write_str("paused"),
            Self::BorrowedBy(run) => write!(f, "borrowed by {run}"),
        }
    }
}

impl fmt::Display for WaitReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.scope.iter().try_for_each(|scope| write!(f, "{scope}: "))?;
        write!(f, "{} for {:.1}s", self.what, self.waited.as_secs_f64())?;
        if let Some(left) = self.time_left {
            write!(f, ", {:.1}s left", left.as_secs_f64())?;
        }
        if let Some(progress) = self.progress {
            write!(f, ", {:.0}% done", progress * 100.0)?;
        }
        if self.holds_skip {
            f.write_str(", holding up the skip")?;
        }
        if !self.listeners.is_empty() {
            write!(f, ", from `{}`", self.listeners.join("`, `"))?;
        }
        self.source.iter().try_for_each(|source| write!(f, " ({source})"))
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ForeignAwait => ErrorKind::ForeignAwait.fmt(f),
            Self::LongJournal(steps) => {
                write!(f, "{steps} steps journalled; {LONG_JOURNAL_ADVICE}")
            }
        }
    }
}
