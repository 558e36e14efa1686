//! What only the engine knows of a run.

use std::rc::Rc;

use super::parts::clocks::Pace;
use super::parts::queue::Release;
use crate::base::arena::StrandKey;
use crate::base::error::{ErrorKind, Result};
use crate::base::ids::Skip;
use crate::base::limits::Limits;
use crate::base::shared::Shared;
use crate::codec::Encoded;
use crate::cue::hooks::CueContext;
use crate::run::cell::RunCell;
use crate::save::format::SavedRun;
use crate::state::dice::Seed;
use crate::state::slots::States;

/// The run that is being skipped, by whose time a run goes.
#[derive(Clone, Default)]
pub(crate) enum Lead {
    #[default]
    None,
    /// It is that run, or is attached to it.
    Skipped(Rc<RunCell>),
    Following(Rc<RunCell>),
}

impl Lead {
    #[inline]
    pub(crate) fn pace(&self) -> Pace {
        match self {
            Self::None => Pace::Normal,
            Self::Skipped(leader) => Pace::Skipped(leader.id),
            Self::Following(leader) => Pace::Following(leader.id),
        }
    }
}

/// What a run with these arguments counts as, until it starts.
pub(crate) fn waiting_bytes(args: &Encoded) -> usize {
    400 + args.bytes()
}

pub(crate) struct RunRecord {
    pub(crate) cell: Rc<RunCell>,
    pub(crate) args: Encoded,
    pub(crate) dice: Seed,
    pub(crate) root: Option<StrandKey>,
    pub(crate) lead: Lead,
    pub(crate) spent: Spent,
    /// As the latest save has it. It stands until the run has moved.
    pub(crate) image: Option<Shared<SavedRun>>,
}

impl RunRecord {
    pub(crate) fn new(cell: Rc<RunCell>, args: Encoded, dice: Seed) -> Self {
        Self {
            cell,
            args,
            dice,
            root: None,
            lead: Lead::None,
            spent: Spent::default(),
            image: None,
        }
    }

    /// How it is being skipped. Skip leaves a paused run alone.
    #[inline]
    pub(crate) fn skip(&self) -> Option<Skip> {
        let Lead::Skipped(leader) = &self.lead else { return None };
        leader.wishes().skip.filter(|_| !self.cell.paused.get())
    }

    pub(crate) fn stop_skipping(&self) {
        if let Lead::Skipped(leader) = &self.lead {
            leader.wish(|wishes| wishes.skip = None);
        }
    }

    /// Where its results wait for it to resume, or for skip's budget.
    pub(crate) fn hold(&self) -> Release {
        match &self.lead {
            Lead::Skipped(leader) if !self.cell.paused.get() => Release::Held(leader.id),
            _ => Release::Held(self.cell.id),
        }
    }

    #[inline]
    pub(crate) fn cue_context<'a>(
        &'a self,
        states: &'a mut States,
        limits: &'a Limits,
    ) -> CueContext<'a> {
        let (run, stage, skip) = (self.cell.id, &self.cell.stage, self.skip());
        let (restored, last_reply, memo) = Default::default();
        CueContext { states, limits, run, stage, skip, restored, last_reply, memo }
    }
}

/// A run's use of its budget in one tick.
#[derive(Default)]
pub(crate) struct Spent {
    tick: u64,
    steps: usize,
}

impl Spent {
    #[inline]
    pub(crate) fn one_more(&mut self, tick: u64, limits: &Limits) -> Result {
        if self.tick != tick {
            *self = Self { tick, steps: 0 };
        }
        self.steps += 1;
        let limit = limits.steps_per_tick;
        if self.steps > limit { Err(ErrorKind::Runaway { limit }.into()) } else { Ok(()) }
    }
}
