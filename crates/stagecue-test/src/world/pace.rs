//! How long a player may take to answer.
//!
//! That matters only if the answer starts a wait while an older one is running, for then either may
//! end first. A search that meets such a race is made again, with moves that let a little time pass.

use std::collections::BTreeMap;
use std::time::Duration;

use stagecue::{Director, RunId};

/// The most steps in which the time before a deadline is tried.
const MOST_STEPS: u32 = 128;
/// The calendar counts in these.
const FINEST: Duration = Duration::from_millis(1);

/// How many timers are running of each run, start and length.
pub(crate) type Timers = BTreeMap<(RunId, Duration, Duration), usize>;

pub(crate) fn timers<G: 'static>(director: &Director<G>) -> Timers {
    let mut timers = Timers::new();
    let runs = director.upcoming().timer.map(|_| director.inspect().runs);
    for run in runs.into_iter().flatten() {
        for (wait, left) in run.waits.iter().filter_map(|wait| Some((wait, wait.time_left?))) {
            *timers.entry((run.id, wait.since, wait.waited.saturating_add(left))).or_default() += 1;
        }
    }
    timers
}

/// The moments at which a search answers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pace {
    step: Duration,
    /// While a deadline is further off than this, one moment is as good as another.
    window: Duration,
    /// Whether a finer step would have made for too many.
    pub(crate) is_coarse: bool,
}

impl Pace {
    /// How long to linger, if that leaves the next deadline still to come.
    pub(crate) fn linger(self, deadline: Duration) -> Option<Duration> {
        Some(deadline.saturating_sub(self.window).max(self.step)).filter(|time| *time < deadline)
    }
}

/// What a search has seen of the story's timing.
#[derive(Clone, Default)]
pub(crate) struct Timing {
    /// The longest that the story goes on by itself, with a wait that began beside an older one.
    window: Option<Duration>,
    /// Every length is a multiple of this many nanoseconds.
    unit: u128,
}

impl Timing {
    pub(crate) fn has_race(&self) -> bool {
        self.window.is_some()
    }

    /// Takes the timers before a move and after it, whether the calendar has an alarm set, and how
    /// long it is since the player could take any time.
    pub(crate) fn note(
        &mut self,
        before: &Timers,
        after: Timers,
        has_alarm: bool,
        hurried: Duration,
    ) {
        let has_older = has_alarm || after.keys().any(|timer| before.contains_key(timer));
        for (timer @ (.., length), count) in after {
            let (mut a, mut b) = (self.unit, length.as_nanos());
            while b != 0 {
                (a, b) = (b, a % b);
            }
            self.unit = a;
            if has_older && !length.is_zero() && before.get(&timer) < Some(&count) {
                self.window = self.window.max(Some(hurried.saturating_add(length)));
            }
        }
    }

    /// Half of the unit, so that each two deadlines have a moment between them.
    pub(crate) fn pace(&self) -> Option<Pace> {
        let window = self.window?;
        let fine = Duration::from_nanos((self.unit / 2).try_into().unwrap_or(u64::MAX));
        let step = fine.max(window / MOST_STEPS).max(FINEST);
        Some(Pace { step, window, is_coarse: step != fine })
    }
}
