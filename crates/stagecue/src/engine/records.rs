//! What the engine knows of each run, strand and step.

use std::collections::VecDeque;
use std::panic::Location;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use stagecue_executor::Task;

use crate::arena::{RunKey, StepKey, StrandKey};
use crate::codec::Encoded;
use crate::cue::CueContext;
use crate::cue::erased::AnyTicket;
use crate::cue::roster::Roster;
use crate::dice::Dice;
use crate::error::{ErrorKind, Place, Result, contain};
use crate::identity::Label;
use crate::ids::{Priority, Skip, Stage};
use crate::limits::Limits;
use crate::registry::Registered;
use crate::run::{Outcome, RunCell};
use crate::save::format::{Address, Journal, Memory, Phase, Progress};
use crate::scene::Scene;
use crate::scene::frames::{FrameWork, Mover};
use crate::scene::order::{Expiry, ForeignKind, StartForeign, StepResult};
use crate::scene::snapshot::AnySnapshot;
use crate::scene::step::Port;
use crate::state::States;
use crate::timestamp::Timestamp;

pub(super) type Site = &'static Location<'static>;

/// Drops what may hold a user's values, whose `Drop` may panic. The panic hook reports that.
pub(super) fn discard<T>(value: T) {
    let _ = contain(|| {
        drop(value);
        Ok(())
    });
}

/// Something for a strand to be given, one at a time.
#[derive(Clone, Copy)]
pub(super) enum Ready {
    Step(StepKey),
    Nudge(StrandKey),
}

pub(super) struct RunRecord<G> {
    pub(super) cell: Rc<RunCell>,
    pub(super) scene: Rc<Registered<G>>,
    pub(super) args: Encoded,
    pub(super) priority: Priority,
    pub(super) phase: Phase,
    pub(super) dice: Dice,
    pub(super) root: Option<StrandKey>,
    /// By its handle, or because its stage is borrowed.
    pub(super) paused: bool,
    pub(super) skip: Option<Skip>,
    /// What waits for the run to resume, or for skip's budget.
    pub(super) held: VecDeque<Ready>,
    pub(super) spent: Spent,
    /// Set while its cleanup runs.
    pub(super) ending: Option<Outcome<Encoded>>,
}

impl<G> RunRecord<G> {
    pub(super) fn new(
        cell: Rc<RunCell>,
        scene: Rc<Registered<G>>,
        args: Encoded,
        dice: Dice,
    ) -> Self {
        Self {
            cell,
            scene,
            args,
            priority: Priority::default(),
            phase: Phase::Running,
            dice,
            root: None,
            paused: false,
            skip: None,
            held: VecDeque::new(),
            spent: Spent::default(),
            ending: None,
        }
    }

    pub(super) fn cue_context<'a>(
        &'a self,
        states: &'a mut States,
        limits: &'a Limits,
    ) -> CueContext<'a> {
        let (run, stage, skip) = (self.cell.id, &self.cell.stage, self.skip);
        CueContext { states, limits, run, stage, skip, restored: false, memo: Encoded::Null }
    }

    /// Whether it is as good as gone, and so holds no stage.
    pub(super) fn is_leaving(&self) -> bool {
        self.ending.is_some() || self.cell.wishes().cancel
    }
}

/// A run's use of its budget in one tick.
#[derive(Default)]
pub(super) struct Spent {
    tick: u64,
    steps: usize,
}

impl Spent {
    #[inline]
    pub(super) fn one_more(&mut self, tick: u64, limits: &Limits) -> Result {
        if self.tick != tick {
            *self = Self { tick, steps: 0 };
        }
        self.steps += 1;
        let limit = limits.steps_per_tick;
        if self.steps > limit { Err(ErrorKind::Runaway { limit }.into()) } else { Ok(()) }
    }
}

pub(super) struct Strand<G> {
    pub(super) run: RunKey,
    pub(super) parent: Option<StepKey>,
    pub(super) depth: usize,
    /// The run's scene, or the one that was called.
    pub(super) scene: Arc<str>,
    pub(super) cx: Scene<G>,
    pub(super) code: Code<G>,
    pub(super) open: Vec<StepKey>,
    pub(super) last_site: Option<Site>,
    pub(super) woken_by_foreigner: bool,
    /// Whether some of its open steps may still be dormant.
    pub(super) waking: bool,
}

pub(super) enum Code<G> {
    /// Loaded, and not yet taken up by the scene's code.
    Dormant(Memory),
    Async(Owned<StepResult>, Journal),
    Snapshot(Box<dyn AnySnapshot<G>>),
}

impl<G> Strand<G> {
    pub(super) fn journal(&self) -> Option<&Journal> {
        match &self.code {
            Code::Async(_, journal) | Code::Dormant(Memory::Journal(journal)) => Some(journal),
            Code::Snapshot(_) | Code::Dormant(Memory::Snapshot(_)) => None,
        }
    }

    pub(super) fn label<'a>(&'a self, address: &'a Address) -> Option<&'a Label> {
        match address {
            Address::Number(number) => self.journal()?.steps.get(*number),
            Address::Label(label) => Some(label),
        }
    }

    pub(super) fn place(&self, address: &Address, site: Option<Site>) -> Place {
        let what = self.label(address).map(Label::readable).unwrap_or_default();
        match address {
            Address::Number(number) => numbered_place(&self.scene, *number, &what, site),
            // The site would be the interpreter's, which tells an author nothing.
            Address::Label(_) => {
                Place { scene: self.scene.to_string(), step: None, detail: Some(what) }
            }
        }
    }

    /// For an error that no step caused: the latest step is the nearest known place.
    pub(super) fn latest_place(&self) -> Place {
        match self.journal().and_then(|journal| journal.steps.iter().enumerate().next_back()) {
            Some((number, label)) => {
                let what = format!("after {}", label.readable());
                numbered_place(&self.scene, number, &what, self.last_site)
            }
            None => Place { scene: self.scene.to_string(), step: None, detail: None },
        }
    }
}

pub(super) fn numbered_place(scene: &str, number: usize, what: &str, site: Option<Site>) -> Place {
    let at = site.map(|site| format!(" at {}:{}", site.file(), site.line())).unwrap_or_default();
    let step = Some(number.saturating_add(1));
    Place { scene: scene.to_owned(), step, detail: Some(format!("{what}{at}")) }
}

/// A task that ends with its owner.
pub(super) struct Owned<T>(pub(super) Task<T>);

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

pub(super) struct StepRecord<G> {
    pub(super) serial: u64,
    pub(super) run: RunKey,
    pub(super) strand: StrandKey,
    /// Its index in the strand's `open`.
    pub(super) position: usize,
    pub(super) address: Address,
    pub(super) since: Duration,
    /// `None` while it is dormant.
    pub(super) port: Option<Rc<dyn Port>>,
    pub(super) site: Option<Site>,
    pub(super) wait: Wait<G>,
    pub(super) timer: Option<Timer>,
    pub(super) child: Option<StrandKey>,
}

impl<G> StepRecord<G> {
    pub(super) fn has_clock(&self) -> bool {
        self.timer.is_some() || self.wait.has_clock()
    }

    pub(super) fn show_time_left(&self, time: Duration) {
        if let (Wait::Cue(cue), Some(timer)) = (&self.wait, self.timer) {
            cue.ticket.status().set_time_left(timer.left(time));
        }
    }

    /// The stage that it has borrowed.
    pub(super) fn loan(&self) -> Option<&Stage> {
        match &self.wait {
            Wait::Loan(stage) => stage.as_ref(),
            Wait::Dormant(progress) => match &**progress {
                Progress::Loan(stage) => stage.as_ref(),
                _ => None,
            },
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Timer {
    Running { deadline: Duration },
    Stopped { left: Duration },
}

impl Timer {
    pub(super) fn left(self, time: Duration) -> Duration {
        match self {
            Self::Running { deadline } => deadline.saturating_sub(time),
            Self::Stopped { left } => left,
        }
    }
}

#[repr(u64)]
pub(super) enum Wait<G> {
    /// Loaded, and not yet issued again by the scene's code.
    Dormant(Box<Progress>),
    Settled(StepResult),
    Timer(Duration, Expiry),
    Calendar(Timestamp),
    /// The work is here while the run is paused, and otherwise in the engine's list of frames.
    Frames(Option<Box<dyn FrameWork<G>>>, Mover),
    Cue(OpenCue),
    Foreign(Foreign<G>, ForeignKind),
    Child,
    /// The stage, if the loan was granted.
    Loan(Option<Stage>),
}

impl<G> Wait<G> {
    /// Whether it goes by frames or the calendar. A timer is kept apart from the wait.
    pub(super) fn has_clock(&self) -> bool {
        matches!(self, Self::Frames(..) | Self::Calendar(_))
    }

    /// Whether it only holds something, and will never wake its strand.
    pub(super) fn is_guard(&self) -> bool {
        matches!(self, Self::Foreign(_, ForeignKind::Hold) | Self::Loan(_))
    }
}

pub(super) enum Foreign<G> {
    Unstarted(Option<StartForeign<G>>),
    Started { _task: Owned<()> },
}

pub(super) struct OpenCue {
    pub(super) ticket: Arc<dyn AnyTicket>,
    pub(super) roster: Roster,
    pub(super) extras: Option<Box<CueExtras>>,
}

/// What few cues have.
pub(super) struct CueExtras {
    /// The reply to take when the time limit passes.
    pub(super) default: Encoded,
    pub(super) memo: Encoded,
}

impl Drop for OpenCue {
    fn drop(&mut self) {
        // Usually the listener has answered and let go, and there is nobody to tell.
        if Arc::strong_count(&self.ticket) > 1 {
            self.ticket.status().close();
        }
    }
}
