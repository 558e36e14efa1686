//! The machinery behind a director. `docs/architecture.md` has the picture.
//!
//! A *run* is a tree of *strands*. A strand is one async fn with its journal, or one snapshot
//! scene. It has open *steps*, some of which await a child strand. A step *settles* when its
//! result is known, and is *released* when its strand is given that result.
//!
//! Everything is found by key, and user code can end anything at almost any time, so a key that
//! finds nothing is normal and means that there is nothing left to do.

mod adoption;
mod clock;
mod cues;
mod frames;
mod inspect;
mod jobs;
pub(crate) mod load;
mod records;
mod replay;
mod revival;
mod runs;
mod save;
mod skip;
mod stages;
mod steps;
mod strands;
mod tick;

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use stagecue_executor::Executor;

use self::clock::Due;
use self::frames::Frames;
use self::jobs::Job;
use self::records::{Ready, RunRecord, StepRecord, Strand};
use self::revival::Revival;
use self::stages::StageRecord;
use self::steps::ForeignResults;
use crate::arena::{Arena, OfRun, OfStep, OfStrand, RunKey, StepKey};
use crate::cue::lasting::LastingCues;
use crate::cue::switchboard::Switchboard;
use crate::cue::ticket::{Answer, Inbox, Seat};
use crate::dice::{Dice, Rig};
use crate::ids::{RunId, Stage};
use crate::limits::Limits;
use crate::registry::Registry;
use crate::run::{Attention, Outcome};
use crate::scene::order::Outbox;
use crate::state::States;
use crate::timestamp::Timestamp;

pub(crate) struct Engine<G> {
    // What the host set up. A load carries it over.
    pub(crate) registry: Registry<G>,
    pub(crate) limits: Limits,
    pub(crate) host_calendar: Option<Timestamp>,
    pub(crate) rig: Rig,
    switchboard: Switchboard,

    // What a save holds.
    pub(crate) states: States,
    time: Duration,
    saved_calendar: Timestamp,
    dice: Dice,
    runs_made: u64,
    serials_made: u64,
    lasting: LastingCues,
    runs: Arena<OfRun, RunRecord<G>>,
    strands: Arena<OfStrand, Strand<G>>,
    steps: Arena<OfStep, StepRecord<G>>,
    ready: VecDeque<Ready>,
    after_replies: BTreeMap<u64, StepKey>,

    // Indexes, so that a tick never visits a parked run. Those that give an order are keyed by
    // saved serials, so a loaded engine has the same order.
    run_keys: BTreeMap<RunId, RunKey>,
    stages: HashMap<Stage, StageRecord>,
    startable: BTreeMap<u64, RunKey>,
    skipping: BTreeMap<RunId, RunKey>,
    timers: BTreeMap<(Duration, u64), StepKey>,
    countdowns: BTreeMap<u64, StepKey>,
    frames: Frames<G>,
    calendar: BTreeMap<(Timestamp, u64), Due>,

    // What comes in from scenes, handles, listeners and foreign futures.
    outbox: Rc<Outbox<G>>,
    attention: Attention,
    inbox: Arc<Inbox>,
    foreign_results: ForeignResults,

    strand_executor: Executor,
    /// Apart from the strands, so that a busy foreign future is not polled at every release.
    foreign_executor: Executor,
    revivals: Vec<Revival<G>>,

    // Used only within a tick.
    ticks: u64,
    jobs: Vec<Job<G>>,
    answers: Vec<(Seat, Answer)>,
    unattended: BTreeSet<RunId>,
    ending: VecDeque<RunKey>,
    starts_left: usize,
    /// Runs that each queue many more would otherwise multiply their budgets within one tick.
    plays_left: usize,
    calendar_cursor: Option<Timestamp>,
}

impl<G: 'static> Engine<G> {
    pub(crate) fn new(registry: Registry<G>, limits: Limits, states: States, dice: Dice) -> Self {
        Self {
            registry,
            limits,
            host_calendar: None,
            rig: Rig::default(),
            switchboard: Switchboard::default(),
            states,
            time: Duration::ZERO,
            saved_calendar: Timestamp::default(),
            dice,
            runs_made: 0,
            serials_made: 0,
            lasting: LastingCues::default(),
            runs: Arena::new(),
            strands: Arena::new(),
            steps: Arena::new(),
            ready: VecDeque::new(),
            after_replies: BTreeMap::new(),
            run_keys: BTreeMap::new(),
            stages: HashMap::new(),
            startable: BTreeMap::new(),
            skipping: BTreeMap::new(),
            timers: BTreeMap::new(),
            countdowns: BTreeMap::new(),
            frames: Frames::new(),
            calendar: BTreeMap::new(),
            outbox: Rc::new(Outbox::new()),
            attention: Attention::default(),
            inbox: Arc::default(),
            foreign_results: ForeignResults::default(),
            strand_executor: Executor::new(),
            foreign_executor: Executor::new(),
            revivals: Vec::new(),
            ticks: 0,
            jobs: Vec::new(),
            answers: Vec::new(),
            unattended: BTreeSet::new(),
            ending: VecDeque::new(),
            starts_left: 0,
            plays_left: 0,
            calendar_cursor: None,
        }
    }

    fn next_serial(&mut self) -> u64 {
        self.serials_made += 1;
        self.serials_made
    }
}

impl<G> Drop for Engine<G> {
    fn drop(&mut self) {
        self.outbox.close();
        self.inbox.close();
        for run in self.run_keys.values().filter_map(|key| self.runs.get(*key)) {
            run.cell.end(Outcome::Cancelled);
        }
    }
}
