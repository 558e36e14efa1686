//! Writing the engine down.

use std::collections::{HashMap, VecDeque};

use super::Engine;
use super::records::{Code, Ready, StepRecord, Strand, Wait};
use crate::arena::RunKey;
use crate::error::{Error, ErrorKind, Result, contain};
use crate::save::format::{
    Memory, Progress, ReleaseTurn, SavedCue, SavedDirector, SavedRun, SavedStep, SavedStrand,
};
use crate::scene::order::StepResult;

/// The place in its queue of each settled step, by serial.
type Turns = HashMap<u64, ReleaseTurn>;

impl<G: 'static> Engine<G> {
    pub(crate) fn save(&mut self) -> Result<SavedDirector> {
        // A reply that has been sent belongs in the save, or the listener would be asked twice.
        self.collect();

        let mut turns = Turns::new();
        self.note_turns(&self.ready, ReleaseTurn::Ready, &mut turns);
        for run in self.run_keys.values().filter_map(|key| self.runs.get(*key)) {
            self.note_turns(&run.held, ReleaseTurn::Held, &mut turns);
        }
        let runs = self.run_keys.values().filter_map(|key| self.save_run(*key, &turns));
        Ok(SavedDirector {
            time: self.time,
            calendar: self.calendar_now(),
            dice: self.dice.clone(),
            runs_made: self.runs_made,
            serials_made: self.serials_made,
            runs: runs.collect::<Result<_>>()?,
            lasting: self.lasting.iter().cloned().collect(),
            states: self.states.save()?,
        })
    }

    fn note_turns(
        &self,
        queue: &VecDeque<Ready>,
        turn: fn(usize) -> ReleaseTurn,
        turns: &mut Turns,
    ) {
        let steps = queue.iter().filter_map(|ready| match ready {
            Ready::Step(key) => self.steps.get(*key),
            Ready::Nudge(..) => None,
        });
        turns.extend(steps.enumerate().map(|(position, step)| (step.serial, turn(position))));
    }

    fn save_run(&self, key: RunKey, turns: &Turns) -> Option<Result<SavedRun>> {
        let run = self.runs.get(key)?;
        let strands = self.strands_of(key).into_iter().map(|strand| {
            self.save_strand(strand, turns).map_err(|error| error.at(strand.latest_place()))
        });
        Some(strands.collect::<Result<_>>().map(|strands| SavedRun {
            id: run.cell.id,
            scene: run.cell.scene.clone(),
            stage: run.cell.stage.clone(),
            phase: run.phase,
            dice: run.dice.unrigged(),
            args: run.args.clone(),
            priority: run.priority,
            wishes: run.cell.wishes(),
            strands,
        }))
    }

    fn save_strand(&self, strand: &Strand<G>, turns: &Turns) -> Result<SavedStrand> {
        if self.awaits_foreigner(strand) {
            return Err(ErrorKind::ForeignAwait.into());
        }
        let open = self.in_order(&strand.open).into_iter().filter_map(|key| self.steps.get(key));
        let memory = match &strand.code {
            Code::Async(_, journal) => Memory::Journal(journal.clone()),
            Code::Snapshot(snapshot) => Memory::Snapshot(contain(|| snapshot.save())?),
            Code::Dormant(memory) => memory.clone(),
        };
        let save_step = |step: &StepRecord<G>| {
            let located = |error: Error| error.at(strand.place(&step.address, step.site));
            let progress = self.progress(step, turns).map_err(located)?;
            let StepRecord { serial, since, .. } = *step;
            Ok(SavedStep { serial, address: step.address.clone(), since, progress })
        };
        Ok(SavedStrand {
            parent: strand.parent.and_then(|key| Some(self.steps.get(key)?.serial)),
            version: strand.cx.version,
            memory,
            open: open.map(save_step).collect::<Result<_>>()?,
        })
    }

    fn progress(&self, step: &StepRecord<G>, turns: &Turns) -> Result<Progress> {
        let left = step.timer.map(|timer| timer.left(self.time));
        let settled = |result: &StepResult| {
            let turn = turns.get(&step.serial).copied().unwrap_or(ReleaseTurn::AfterReplies);
            Progress::Settled { result: result.clone(), turn }
        };
        Ok(match &step.wait {
            Wait::Settled(result) => settled(result),
            Wait::Dormant(progress) => match &**progress {
                Progress::Settled { result, .. } => settled(result),
                open => open.clone(),
            },
            Wait::Timer(..) => Progress::Timer { left: left.unwrap_or_default() },
            Wait::Calendar(time) => Progress::Calendar(*time),
            Wait::Frames(paused, _) => {
                let work = paused.as_ref().or_else(|| Some(&self.frames.get(step.serial)?.work));
                let state = work.map(|work| contain(|| work.state())).transpose()?;
                Progress::Frames(state.unwrap_or_default())
            }
            Wait::Cue(cue) => {
                let memo = cue.extras.as_ref().map(|it| it.memo.clone()).unwrap_or_default();
                Progress::Cue(SavedCue { members: cue.roster.to_saved(), left, memo })
            }
            Wait::Foreign(..) => Progress::Foreign,
            Wait::Child => Progress::Strand,
            Wait::Loan(stage) => Progress::Loan(stage.clone()),
        })
    }
}
