//! Game time and the calendar, and the steps that wait on them.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::track::{FastTrack, Listed, Nature, Track};
use crate::base::arena::{RunKey, StepKey};
use crate::base::ids::RunId;
use crate::base::time::{Mark, Nanos};
use crate::base::timestamp::Timestamp;

/// What a step has asked of the clocks.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Alarm {
    #[default]
    None,
    /// The next frame ends it, and its wait is not asked.
    NextFrame,
    EveryFrame,
    /// Its work has ended, and it is off the list of frames.
    LastFrame,
    /// On its run's track while the clocks are on it, and frozen otherwise.
    Timer(Mark),
    /// Its timer is due, and is off the list of timers.
    Rung,
    Calendar(Timestamp),
}

/// Which time a run goes by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    Normal,
    /// It is skipped, as or with this run.
    Skipped(RunId),
    /// It only follows the time of this run, which is skipped.
    Following(RunId),
}

impl Pace {
    #[inline]
    pub(crate) fn leader(self) -> Option<RunId> {
        match self {
            Self::Normal => None,
            Self::Skipped(leader) | Self::Following(leader) => Some(leader),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Sleeper {
    Step(StepKey),
    Run(RunKey),
}

pub(crate) struct Due {
    pub(crate) sleeper: Sleeper,
    /// Whether it lay in the future when it was set. Only then does waiting for it count as a wait.
    pub(crate) was_ahead: bool,
}

#[derive(Default)]
pub(crate) struct Calendar {
    today: Timestamp,
    /// While what is overdue is fired, the calendar reads each deadline in turn.
    cursor: Option<Timestamp>,
    sleepers: BTreeMap<(Timestamp, u64), Due>,
}

impl Calendar {
    #[inline]
    pub(crate) fn now(&self) -> Timestamp {
        self.cursor.unwrap_or(self.today)
    }

    pub(crate) fn set(&mut self, today: Timestamp) {
        self.today = today;
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.sleepers.len()
    }

    pub(crate) fn first(&self) -> Option<Timestamp> {
        self.sleepers.first_key_value().map(|((at, _), _)| *at)
    }

    pub(crate) fn insert(&mut self, at: Timestamp, serial: u64, sleeper: Sleeper) {
        self.sleepers.insert((at, serial), Due { sleeper, was_ahead: at > self.now() });
    }

    pub(crate) fn remove(&mut self, at: Timestamp, serial: u64) {
        self.sleepers.remove(&(at, serial));
    }

    /// The calendar then reads as its deadline, until [`catch_up`](Self::catch_up).
    pub(crate) fn pop_due(&mut self) -> Option<Due> {
        let first = self.sleepers.first_entry().filter(|first| first.key().0 <= self.today)?;
        self.cursor = Some(first.key().0);
        Some(first.remove())
    }

    pub(crate) fn catch_up(&mut self) {
        self.cursor = None;
    }
}

/// The frames of a game that is running as it should. A longer one is a hitch or a jump in time.
pub(crate) const USUAL_FRAMES: RangeInclusive<Duration> =
    Duration::from_millis(1)..=Duration::from_millis(100);

pub(crate) struct Clocks {
    normal: Track,
    /// By the run that is being skipped.
    fast: BTreeMap<RunId, FastTrack>,
    pub(crate) calendar: Calendar,
    /// The length of the latest frame, real or virtual.
    pub(crate) frame: Nanos,
}

impl Clocks {
    pub(crate) fn new(now: Nanos, today: Timestamp) -> Self {
        Self {
            normal: Track { now, ..Track::default() },
            fast: BTreeMap::new(),
            calendar: Calendar { today, ..Calendar::default() },
            frame: Nanos::ZERO,
        }
    }

    #[inline]
    pub(crate) fn now(&self) -> Nanos {
        self.normal.now
    }

    /// That of the run that is skipped, or the normal one.
    #[inline]
    pub(crate) fn track(&mut self, leader: Option<RunId>) -> &mut Track {
        match leader {
            None => &mut self.normal,
            Some(leader) => &mut self.fast_track(leader).track,
        }
    }

    pub(crate) fn fast_track(&mut self, leader: RunId) -> &mut FastTrack {
        self.fast.entry(leader).or_default()
    }

    pub(crate) fn fast(&self, leader: RunId) -> Option<&FastTrack> {
        self.fast.get(&leader)
    }

    #[inline]
    pub(crate) fn is_skipping(&self) -> bool {
        !self.fast.is_empty()
    }

    pub(crate) fn leaders(&self) -> Vec<RunId> {
        self.fast.keys().copied().collect()
    }

    /// Every run has left the others.
    pub(crate) fn keep_tracks(&mut self, is_skipped: impl Fn(RunId) -> bool) {
        self.fast.retain(|leader, _| is_skipped(*leader));
    }

    /// Lets time reach a step.
    #[inline]
    pub(crate) fn start(&mut self, step: Listed, alarm: &Cell<Alarm>, pace: Pace) {
        let track = self.track(pace.leader());
        match alarm.get() {
            Alarm::None | Alarm::LastFrame | Alarm::Rung => {}
            Alarm::NextFrame | Alarm::EveryFrame => track.frames.insert(step),
            Alarm::Timer(mark) => {
                let deadline = track.now + mark.ahead_of(track.now);
                alarm.set(Alarm::Timer(Mark::At(deadline)));
                track.timers.insert(deadline, step);
            }
            Alarm::Calendar(at) => self.calendar.insert(at, step.0, Sleeper::Step(step.1)),
        }
    }

    #[inline]
    pub(crate) fn stop(&mut self, step: Listed, alarm: &Cell<Alarm>, pace: Pace) {
        match alarm.get() {
            Alarm::None | Alarm::LastFrame | Alarm::Rung | Alarm::Timer(Mark::Frozen(_)) => {}
            Alarm::NextFrame | Alarm::EveryFrame => self.track(pace.leader()).frames.remove(step),
            Alarm::Timer(mark @ Mark::At(deadline)) => {
                let track = self.track(pace.leader());
                track.timers.remove(deadline, step);
                alarm.set(Alarm::Timer(mark.frozen(track.now)));
            }
            Alarm::Calendar(at) => self.calendar.remove(at, step.0),
        }
    }

    /// Counts a step in or out of what decides whether a skip can run ahead.
    pub(crate) fn count(&mut self, nature: Nature, alarm: Alarm, pace: Pace, change: isize) {
        let Some(fast) = pace.leader().map(|leader| self.fast_track(leader)) else { return };
        let is_skipped = matches!(pace, Pace::Skipped(_));
        if is_skipped { &mut fast.skipped } else { &mut fast.followers }.count(nature, change);
        let is_framed = matches!(alarm, Alarm::NextFrame | Alarm::EveryFrame | Alarm::LastFrame);
        if nature == Nature::Time && is_framed {
            fast.working = fast.working.wrapping_add_signed(change);
        }
    }

    /// A step's deadline, as a moment of normal time.
    #[inline]
    pub(crate) fn deadline(&self, alarm: Alarm, pace: Pace) -> Option<Mark> {
        let Alarm::Timer(mark) = alarm else { return None };
        Some(match (mark, pace.leader().and_then(|leader| self.fast(leader))) {
            (Mark::At(_), Some(fast)) => mark.frozen(fast.track.now).thawed(self.now()),
            _ => mark,
        })
    }

    fn tracks(&self) -> impl Iterator<Item = &Track> {
        self.fast.values().map(|fast| &fast.track).chain([&self.normal])
    }

    pub(crate) fn has_frames(&self) -> bool {
        self.tracks().any(|track| !track.frames.is_empty())
    }

    pub(crate) fn until_first_timer(&self) -> Option<Nanos> {
        self.tracks().filter_map(|track| Some(track.timers.first_deadline()? - track.now)).min()
    }
}
