//! Building a new engine from a save, on the side, and swapping it in.

use std::collections::{HashMap, HashSet};
use std::mem;

use super::Engine;
use super::records::{Code, RunRecord, Wait};
use super::steps::Release;
use crate::arena::{RunKey, StepKey};
use crate::error::{Error, ErrorKind, Result};
use crate::event::Event;
use crate::ids::{RunId, Stage};
use crate::play::Entrance;
use crate::run::{RunCell, Wishes};
use crate::save::format::{
    Address, Memory, Phase, Progress, ReleaseTurn, SavedDirector, SavedRun, SavedStrand,
};

/// What a load does with a run that no longer fits its scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnMismatch {
    /// Refuse the whole save.
    Refuse,
    /// Play that scene again from its start, so its effects happen again. If the scene is gone or
    /// takes other arguments, drop the run.
    Restart,
    /// Leave that run out. Its cleanup cannot run, so undo by hand what it had locked.
    Drop,
}

/// A run that a load restarted or dropped.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Misfit {
    /// Its id, which a restarted run keeps.
    pub run: RunId,
    /// Its scene.
    pub scene: String,
    /// Whether it was restarted. If not, it was dropped.
    pub restarted: bool,
    /// How it did not fit.
    pub error: Error,
}

/// Counters beyond this are damage, and could overflow.
const LARGEST_COUNTER: u64 = 1 << 53;

impl<G: 'static> Engine<G> {
    pub(crate) fn load(
        &mut self,
        saved: &SavedDirector,
        policy: OnMismatch,
    ) -> Result<Vec<Misfit>> {
        check_numbering(saved)?;
        let (registry, limits) = (self.registry.clone(), self.limits.clone());
        let mut next =
            Self::new(registry, limits, self.states.successor(&saved.states)?, saved.dice.clone());
        next.host_calendar = self.host_calendar;
        next.rig = self.rig.clone();
        next.saved_calendar = saved.calendar;
        next.time = saved.time;
        next.runs_made = saved.runs_made;
        next.serials_made = saved.serials_made;
        next.ticks = self.ticks;
        saved.lasting.iter().for_each(|cue| next.lasting.insert(cue.clone()));
        let lasting = next.restore_lasting(|name| self.switchboard.cue_type(name))?;
        let misfits = next.load_runs(&saved.runs, policy)?;

        // Nothing can fail from here on.
        next.switchboard = mem::take(&mut self.switchboard);
        *self = next;
        self.announce(&Stage::main(), || Event::Loaded);
        for ticket in lasting {
            self.audience_of(&ticket).unwrap_or_default().tell(&ticket);
        }
        self.resend_to_those_present();
        Ok(misfits)
    }

    fn load_runs(&mut self, runs: &[SavedRun], policy: OnMismatch) -> Result<Vec<Misfit>> {
        let (mut misfits, mut settled) = (Vec::new(), Vec::new());
        for saved in runs {
            let Err(error) = self.load_run(saved, &mut settled) else { continue };
            let error = error.into_mismatch().in_scene(&saved.scene);
            if policy == OnMismatch::Refuse || matches!(error.kind(), ErrorKind::CorruptSave { .. })
            {
                return Err(error);
            }
            self.forget_run(saved.id);
            let restarted = policy == OnMismatch::Restart && self.restart(saved).is_ok();
            misfits.push(Misfit {
                run: saved.id,
                scene: saved.scene.to_string(),
                restarted,
                error,
            });
        }

        settled.sort_by_key(|(turn, _)| *turn);
        for (turn, key) in settled {
            let release = match turn {
                ReleaseTurn::Ready(_) => Release::Soon,
                ReleaseTurn::Held(_) => Release::Held,
                ReleaseTurn::AfterReplies => Release::AfterReplies,
            };
            self.queue(release, key);
        }
        for &key in self.run_keys.values() {
            let run = self.runs.get(key).filter(|run| !run.held.is_empty() || self.is_on_loan(key));
            run.inspect(|run| run.cell.call_attention());
        }
        Ok(misfits)
    }

    fn add_saved_run(&mut self, saved: &SavedRun) -> Result<RunKey> {
        let scene = self.registry.get(&saved.scene)?;
        scene.body(&saved.args)?;
        let cell = RunCell::new(saved.id, scene.name.clone(), saved.stage.clone(), &self.attention);
        if saved.wishes != Wishes::default() {
            cell.wish(|wishes| *wishes = saved.wishes);
        }
        let record = RunRecord::new(cell, scene, saved.args.clone(), saved.dice.clone());
        let key = self.add_run(RunRecord { priority: saved.priority, ..record });
        self.set_skip(key, saved.wishes.skip);
        Ok(key)
    }

    fn load_run(&mut self, saved: &SavedRun, settled: &mut Vec<(ReleaseTurn, StepKey)>) -> Result {
        let key = self.add_saved_run(saved)?;
        self.seat(key, saved.phase);
        let mut childless = HashMap::new();
        for (index, strand) in saved.strands.iter().enumerate() {
            let parent = strand.parent.and_then(|serial| childless.remove(&serial));
            if parent.is_none() != (index == 0) {
                return Err(Error::corrupt("a part or call has no step that awaits it"));
            }
            let steps = self.add_dormant_strand(key, parent, strand)?;
            for (step, saved) in steps.into_iter().zip(&strand.open) {
                match &saved.progress {
                    Progress::Strand => drop(childless.insert(saved.serial, step)),
                    Progress::Settled { turn, .. } => settled.push((*turn, step)),
                    Progress::Loan(Some(stage)) => self.record_loan(stage, step),
                    _ => {}
                }
            }
        }
        if !childless.is_empty() {
            return Err(Error::corrupt("a step awaits a part or call that is not there"));
        }
        match self.runs.get(key).and_then(|run| Some((run.root?, run.scene.clone()))) {
            Some((root, scene)) => {
                self.wake_scene(root, &scene, &saved.args).and_then(|open| self.adopt(open))
            }
            None => Ok(()),
        }
    }

    /// Makes the records of a strand and its open steps, for its code to take up.
    fn add_dormant_strand(
        &mut self,
        run: RunKey,
        parent: Option<StepKey>,
        saved: &SavedStrand,
    ) -> Result<Vec<StepKey>> {
        let key = self.add_strand(run, parent)?;
        if let Some(strand) = self.strands.get_mut(key) {
            strand.cx.version = saved.version;
            strand.code = Code::Dormant(saved.memory.clone());
        }
        let mut steps = Vec::new();
        for step in &saved.open {
            match (&step.address, &saved.memory) {
                (Address::Number(number), Memory::Journal(journal))
                    if *number < journal.steps.len() => {}
                (Address::Label(_), Memory::Snapshot(_)) => {}
                _ => return Err(Error::corrupt("an open step is not in its journal")),
            }
            if let Some(added) = self.add_step(key, step.serial, step.address.clone(), step.since) {
                self.set_wait(added, Wait::Dormant(step.progress.clone().into()), None);
                steps.push(added);
            }
        }
        Ok(steps)
    }

    /// Takes a half-loaded run out again, with its cleanup muted.
    fn forget_run(&mut self, id: RunId) {
        let Some(&key) = self.run_keys.get(&id) else { return };
        self.steps_of(key).into_iter().rev().for_each(|step| self.close_step(step));
        if let Some(root) = self.remove_run(key).and_then(|run| run.root) {
            self.remove_strand(root);
        }
        self.jobs.clear();
        self.outbox.discard();
    }

    fn restart(&mut self, saved: &SavedRun) -> Result {
        let key = self.add_saved_run(saved)?;
        self.enter(key, Entrance::Refuse);
        Ok(())
    }
}

/// Checks what the engine's indexes rely on: that ids and serials are unique and in range, and
/// that each stage has one running scene.
fn check_numbering(saved: &SavedDirector) -> Result {
    let require =
        |holds: bool, fault: &str| holds.then_some(()).ok_or_else(|| Error::corrupt(fault));
    require(saved.runs_made.max(saved.serials_made) < LARGEST_COUNTER, "a counter is too large")?;
    let (mut ids, mut serials, mut taken) = (HashSet::new(), HashSet::new(), HashSet::new());
    for run in &saved.runs {
        require(
            run.id.0 <= saved.runs_made && ids.insert(run.id),
            "a run's id is repeated or unissued",
        )?;
        let arrival = match run.phase {
            Phase::Scheduled { serial, .. } | Phase::Queued { serial, .. } => Some(serial),
            Phase::Running => None,
        };
        require(arrival.is_some() == run.strands.is_empty(), "a run's phase and journal disagree")?;
        require(arrival.is_some() || taken.insert(&run.stage), "two runs hold one stage")?;
        let steps = run.strands.iter().flat_map(|strand| &strand.open).map(|step| step.serial);
        for serial in arrival.into_iter().chain(steps) {
            let sound = serial <= saved.serials_made && serials.insert(serial);
            require(sound, "a step's serial is repeated or unissued")?;
        }
    }
    Ok(())
}
