//! Who holds each stage, who waits for it, and who has borrowed it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::Engine;
use super::clock::Sleeper;
use super::records::RunRecord;
use crate::arena::{RunKey, StepKey};
use crate::error::{Error, ErrorKind, Result};
use crate::ids::{Priority, Stage};
use crate::play::Entrance;
use crate::run::RunCell;
use crate::save::format::{Phase, QueuePlace};

#[derive(Default)]
pub(super) struct StageRecord {
    pub(super) running: Option<RunKey>,
    queue: BTreeMap<(QueuePlace, Reverse<Priority>, u64), RunKey>,
    scheduled: BTreeMap<u64, RunKey>,
    loans: Vec<StepKey>,
}

impl StageRecord {
    fn up_next(&self) -> Option<(u64, RunKey)> {
        let free = self.running.is_none() && self.loans.is_empty();
        self.queue.first_key_value().filter(|_| free).map(|((.., serial), run)| (*serial, *run))
    }

    /// The run on it, then those that are queued.
    fn present(&self) -> impl Iterator<Item = RunKey> {
        self.running.into_iter().chain(self.queue.values().copied())
    }

    fn all(&self) -> impl Iterator<Item = RunKey> {
        self.present().chain(self.scheduled.values().copied())
    }
}

fn busy<G>(stage: &Stage, holder: &RunRecord<G>) -> Error {
    let (stage, RunCell { id, scene, .. }) = (stage.clone(), &*holder.cell);
    ErrorKind::Busy { stage, holder: scene.to_string(), run: *id }.into()
}

impl<G: 'static> Engine<G> {
    fn runs_on(&self, stage: &Stage) -> impl Iterator<Item = &RunRecord<G>> + use<'_, G> {
        let keys = self.stages.get(stage).into_iter().flat_map(StageRecord::all);
        keys.filter_map(|key| self.runs.get(key))
    }

    pub(crate) fn cells_on(
        &self,
        stage: &Stage,
    ) -> impl Iterator<Item = &Rc<RunCell>> + use<'_, G> {
        self.runs_on(stage).map(|run| &run.cell)
    }

    pub(super) fn staying_on(&self, stage: &Stage) -> impl Iterator<Item = &RunRecord<G>> {
        self.runs_on(stage).filter(|run| !run.is_leaving())
    }

    pub(super) fn borrower(&self, stage: &Stage) -> Option<&RunRecord<G>> {
        let loans = self.stages.get(stage)?.loans.iter();
        loans
            .filter_map(|key| self.runs.get(self.steps.get(*key)?.run))
            .find(|run| !run.is_leaving())
    }

    pub(super) fn check_free(&self, stage: &Stage) -> Result {
        let present = self.stages.get(stage).into_iter().flat_map(StageRecord::present);
        let mut staying =
            present.filter_map(|key| self.runs.get(key)).filter(|run| !run.is_leaving());
        self.borrower(stage).or_else(|| staying.next()).map_or(Ok(()), |run| Err(busy(stage, run)))
    }

    fn stage_of(&self, run: RunKey) -> Option<&StageRecord> {
        self.stages.get(&self.runs.get(run)?.cell.stage)
    }

    pub(super) fn is_up_next(&self, run: RunKey) -> bool {
        self.stage_of(run).and_then(StageRecord::up_next).is_some_and(|(_, next)| next == run)
    }

    pub(super) fn is_on_loan(&self, run: RunKey) -> bool {
        self.stage_of(run)
            .is_some_and(|stage| stage.running == Some(run) && !stage.loans.is_empty())
    }

    /// Queues a run, and cancels those that its entrance pushes off.
    pub(super) fn enter(&mut self, key: RunKey, entrance: Entrance) {
        let Some(priority) = self.runs.get(key).map(|run| run.priority) else { return };
        let present = self.stage_of(key).into_iter().flat_map(StageRecord::present);
        let holders = present.filter_map(|other| self.runs.get(other)).take_while(|other| {
            matches!(other.phase, Phase::Running | Phase::Queued { place: QueuePlace::Next, .. })
        });
        for holder in holders {
            let outranked = entrance == Entrance::Interrupt && holder.priority < priority;
            if outranked || entrance == Entrance::Replace {
                holder.cell.wish(|wishes| wishes.cancel = true);
            }
        }
        let place = match entrance {
            Entrance::Refuse | Entrance::Replace => QueuePlace::Next,
            Entrance::Queue | Entrance::Interrupt => QueuePlace::ByPriority,
        };
        let serial = self.next_serial();
        self.seat(key, Phase::Queued { place, serial });
    }

    /// A scheduled run's time has come. There is nobody to tell `Busy`, so it queues instead.
    pub(super) fn arrive(&mut self, key: RunKey) {
        if let Some(Phase::Scheduled { entrance, .. }) = self.runs.get(key).map(|run| run.phase) {
            self.unseat(key);
            self.enter(key, if entrance == Entrance::Refuse { Entrance::Queue } else { entrance });
        }
    }

    pub(super) fn seat(&mut self, key: RunKey, phase: Phase) {
        let Some(run) = self.runs.get_mut(key) else { return };
        run.phase = phase;
        let name = run.cell.stage.clone();
        let stage = self.stages.entry(name.clone()).or_default();
        match phase {
            Phase::Running => stage.running = Some(key),
            Phase::Queued { place, serial } => {
                stage.queue.insert((place, Reverse(run.priority), serial), key);
            }
            Phase::Scheduled { at, serial, .. } => {
                stage.scheduled.insert(serial, key);
                self.set_alarm(at, serial, Sleeper::Run(key));
            }
        }
        self.review_stage(&name);
    }

    /// Follow it with [`seat`](Self::seat) or [`review_stage`](Self::review_stage).
    pub(super) fn unseat(&mut self, key: RunKey) {
        let Some(run) = self.runs.get(key) else { return };
        let Some(stage) = self.stages.get_mut(&run.cell.stage) else { return };
        match run.phase {
            Phase::Running => stage.running = None,
            Phase::Queued { place, serial } => {
                stage.queue.remove(&(place, Reverse(run.priority), serial));
                if stage.queue.is_empty() {
                    // An emptied map keeps its node, and most stages never queue again.
                    stage.queue = BTreeMap::new();
                }
                self.startable.remove(&serial);
            }
            Phase::Scheduled { at, serial, .. } => {
                stage.scheduled.remove(&serial);
                self.calendar.remove(&(at, serial));
            }
        }
    }

    /// After any change to a stage: lets its next run start, or forgets it if it is empty.
    pub(super) fn review_stage(&mut self, name: &Stage) {
        let Some(stage) = self.stages.get(name) else { return };
        self.startable.extend(stage.up_next());
        if stage.all().next().is_none() && stage.loans.is_empty() {
            self.stages.remove(name);
        }
    }

    /// Gives the stage back if the loan is granted.
    pub(super) fn lend(&mut self, stage: Stage, step: StepKey, run: RunKey) -> Option<Stage> {
        self.check_loan(run, &stage).ok()?;
        self.record_loan(&stage, step);
        Some(stage)
    }

    pub(super) fn check_loan(&self, run: RunKey, stage: &Stage) -> Result {
        let Some(run) = self.runs.get(run) else { return Ok(()) };
        match self.borrower(stage) {
            _ if run.cell.stage == *stage => Err(busy(stage, run)),
            Some(other) if other.cell.id != run.cell.id => Err(busy(stage, other)),
            _ => Ok(()),
        }
    }

    pub(super) fn record_loan(&mut self, stage: &Stage, step: StepKey) {
        self.change_loans(stage, |loans| loans.push(step));
    }

    pub(super) fn hand_back(&mut self, stage: &Stage, step: StepKey) {
        self.change_loans(stage, |loans| loans.retain(|loan| *loan != step));
    }

    fn change_loans(&mut self, name: &Stage, change: impl FnOnce(&mut Vec<StepKey>)) {
        let stage = self.stages.entry(name.clone()).or_default();
        change(&mut stage.loans);
        stage.running.and_then(|key| self.runs.get(key)).inspect(|run| run.cell.call_attention());
        self.review_stage(name);
    }
}
