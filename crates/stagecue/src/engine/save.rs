//! Writing the engine down.

use super::core::Engine;
use super::order::{State, StepRecord};
use super::parts::clocks::Pace;
use super::parts::queue::Ready;
use super::tree::Code;
use crate::base::arena::{RunKey, StepKey, StrandKey};
use crate::base::error::{Error, ErrorKind, Result, contain};
use crate::base::hash::QuickMap;
use crate::base::shared::Shared;
use crate::codec::encode;
use crate::dialogue::backlog::Backlog;
use crate::dialogue::read::ReadLines;
use crate::save::format::{
    Address, Progress, SavedDirector, SavedRun, SavedStep, SavedStrand, Turn, Version,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Storage,
    /// It will be loaded only here, where the read lines are known already.
    Rewind,
}

type Turns = QuickMap<Ready, Turn>;

impl Engine {
    pub(crate) fn save(&mut self, purpose: Purpose) -> Result<SavedDirector> {
        if self.revival.as_ref().is_some_and(|revival| !revival.cleanups.is_empty()) {
            return Err(Error::failed(
                "the load left out a run whose cleanup has yet to reach the game; tick or settle \
                 before saving",
            ));
        }
        // A reply that has been sent belongs in the save, or the listener would be asked twice.
        self.collect();

        let runs = self.save_runs()?;
        let parts = &mut self.parts;
        let (backlog, read) = (parts.states.get::<Backlog>()?, parts.states.get::<ReadLines>()?);
        let (backlog, read) = match purpose {
            Purpose::Storage => (storable(backlog)?, read.digests()),
            Purpose::Rewind => (backlog, Vec::new()),
        };
        Ok(SavedDirector {
            time: parts.clocks.now(),
            calendar: parts.clocks.calendar.now(),
            dice: self.dice,
            runs_made: parts.roll.made(),
            serials_made: self.tree.serials_made(),
            runs,
            backlog: backlog.clone(),
            read,
            lasting: parts.post.save_lasting()?,
            unread: parts.post.save_unread()?,
            signals: parts.signals.current().to_vec(),
            states: parts.states.save()?,
        })
    }

    fn save_runs(&mut self) -> Result<Vec<Shared<SavedRun>>> {
        self.twins.forget_ended(&self.tree);
        let turns = self.queue.turns(|ready| self.is_there(*ready));
        let keys = Vec::from_iter(self.parts.roll.iter().map(|run| run.key));
        let (mut runs, mut strands) = (Vec::with_capacity(keys.len()), Vec::new());
        for key in keys {
            let run = self.tree.run(key).filter(|run| !run.cell.moved.get());
            match run.and_then(|run| run.image.clone()) {
                Some(image) => {
                    debug_assert!(self.image_stands(key, &image), "a run has moved unnoticed");
                    runs.push(image);
                }
                None => runs.extend(self.save_moved_run(key, &mut strands, &turns)?),
            }
        }
        Ok(runs)
    }

    fn image_stands(&mut self, key: RunKey, image: &SavedRun) -> bool {
        let fresh = self.save_run(key, &mut Vec::new(), &Turns::default());
        fresh.is_ok_and(|fresh| fresh.is_some_and(|fresh| fresh == *image))
    }

    fn save_moved_run(
        &mut self,
        key: RunKey,
        strands: &mut Vec<StrandKey>,
        turns: &Turns,
    ) -> Result<Option<Shared<SavedRun>>> {
        let Some(saved) = self.save_run(key, strands, turns)? else { return Ok(None) };
        if self.parts.limits.check_replay {
            self.twins.check(&self.tree, &self.registry, &self.parts.limits, strands, &saved)?;
        }
        let saved = Shared::new(saved);
        if let Some(run) = self.tree.run_mut(key) {
            let is_steady = run.lead.pace() == Pace::Normal && saved.is_steady();
            run.image = is_steady.then(|| saved.clone());
            run.cell.moved.set(false);
        }
        Ok(Some(saved))
    }

    /// Leaves its strands in `strands`.
    fn save_run(
        &mut self,
        key: RunKey,
        strands: &mut Vec<StrandKey>,
        turns: &Turns,
    ) -> Result<Option<SavedRun>> {
        self.tree.strands_of(key, strands);
        let mut saved = Vec::with_capacity(strands.len());
        for &strand in strands.iter() {
            let located = |error: Error, engine: &Self| {
                error.at(engine.tree.strand(strand).map(|strand| strand.latest_place()))
            };
            saved.extend(self.save_strand(strand, turns).map_err(|error| located(error, self))?);
        }
        Ok(self.tree.run(key).map(|run| SavedRun {
            id: run.cell.id,
            scene: run.cell.scene.clone(),
            stage: run.cell.stage.clone(),
            dice: run.dice,
            phase: run.cell.phase.get(),
            args: run.args.clone(),
            priority: run.cell.priority.get(),
            parent: self.parts.roll.parent(run.cell.id),
            wishes: run.cell.wishes(),
            paused: run.cell.paused.get(),
            skipped: run.lead.pace() == Pace::Skipped(run.cell.id),
            strands: saved,
        }))
    }

    fn save_strand(&mut self, key: StrandKey, turns: &Turns) -> Result<Option<SavedStrand>> {
        let coroutine = self.tree.strand_mut(key).and_then(|strand| strand.coroutine_mut());
        let journal = coroutine.map(|coroutine| coroutine.journal.share());
        let Some(strand) = self.tree.strand(key) else { return Ok(None) };
        if self.awaits_foreigner(strand) {
            return Err(ErrorKind::ForeignAwait.into());
        }
        let mut version = Version(strand.context.version);
        let (journal, state, has_begun) = match &strand.code {
            Code::Async(coroutine) => {
                let state = coroutine.laps.as_ref().map(|laps| laps.state.clone());
                (journal, state.unwrap_or_default(), coroutine.has_begun)
            }
            Code::Snapshot(snapshot) => (None, contain(|| snapshot.save())?, true),
            Code::Dormant(dormant) => {
                let saved = dormant.strand();
                version = saved.version;
                (saved.journal.clone(), saved.state.clone(), saved.begins.is_none())
            }
        };
        let pace = self.tree.run(strand.run).map_or(Pace::Normal, |run| run.lead.pace());
        let mut open = Vec::with_capacity(1);
        for (key, step) in self.tree.open_steps(strand) {
            let progress = self.progress(key, step, pace, turns);
            let progress = progress.map_err(|error| error.at(step.place()))?;
            open.push(SavedStep(step.serial.get(), address(step), step.since.get(), progress));
        }
        open.reverse();
        let parent = strand.parent.and_then(|step| Some(self.tree.step(step)?.serial.get()));
        let begins = (!has_begun).then(|| turn(turns, Ready::Strand(key)));
        Ok(Some(SavedStrand { parent, version, journal, state, begins, open }))
    }

    fn progress(
        &self,
        key: StepKey,
        step: &StepRecord,
        pace: Pace,
        turns: &Turns,
    ) -> Result<Progress> {
        let state = step.state.borrow();
        let result = match (&*state, step.dormant.as_ref().map(|dormant| &dormant.step().3)) {
            (State::Child(_), _) => return Ok(Progress::Child),
            (State::Waiting(wait), _) => {
                return contain(|| wait.save(self.parts.clocks.deadline(step.alarm.get(), pace)));
            }
            (State::Settled(result, _), _) | (_, Some(Progress::Settled(result, _))) => result,
            (_, saved) => return saved.cloned().ok_or_else(|| Error::corrupt("a step is lost")),
        };
        if result.is_ok() {
            contain(|| (step.reading.check)(result.clone()))?;
        }
        Ok(Progress::Settled(result.clone(), turn(turns, Ready::Step(key))))
    }
}

fn turn(turns: &Turns, ready: Ready) -> Turn {
    turns.get(&ready).copied().unwrap_or(Turn::AfterReplies)
}

fn address(step: &StepRecord) -> Address {
    match (step.number.get(), &step.dormant) {
        (Some(number), _) => Address::Number(number),
        (None, Some(dormant)) => dormant.step().1.clone(),
        (None, None) => Address::Label(step.label().into()),
    }
}

/// The backlog is written as it stands, so this finds the one thing in it that could not be read
/// back: a value that nests too deep.
fn storable(backlog: &Backlog) -> Result<&Backlog> {
    let nests = |(_, value): (_, &serde_json::Value)| value.is_array() || value.is_object();
    let mut nested = backlog.entries().filter(|entry| entry.said.args().iter().any(nests));
    nested
        .try_for_each(|entry| encode(&[entry]).map(drop))
        .map_err(|it| it.about("the backlog"))?;
    Ok(backlog)
}
