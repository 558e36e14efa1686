//! Who holds each stage, who waits for it, and who has borrowed it.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BinaryHeap};
use std::rc::Rc;

use crate::base::arena::{RunKey, StepKey};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash::QuickMap;
use crate::base::ids::{Priority, RunId, Stage};
use crate::base::shared::Name;
use crate::run::cell::{Phase, QueuePlace, RunCell};
use crate::run::play::Entrance;

type Run = Rc<RunCell>;

/// The runs that may be able to start, by their order of arrival.
type Startable = BinaryHeap<Reverse<(u64, RunKey)>>;

#[derive(Default)]
struct Record {
    running: Option<Run>,
    /// It was promised the stage.
    next: Option<Run>,
    waiting: Option<Box<Waiting>>,
}

/// What most stages never have.
#[derive(Default)]
struct Waiting {
    queue: BTreeMap<(Reverse<Priority>, u64), Run>,
    scheduled: BTreeMap<u64, Run>,
    /// All those, for `once` to look up.
    by_scene: BTreeMap<(Name, RunId), Run>,
    loans: Vec<(StepKey, Run)>,
}

impl Record {
    fn queue(&self) -> impl Iterator<Item = &Run> {
        self.waiting.iter().flat_map(|waiting| waiting.queue.values())
    }

    fn loans(&self) -> &[(StepKey, Run)] {
        self.waiting.as_ref().map_or(&[], |waiting| &waiting.loans)
    }

    fn borrower(&self) -> Option<&Run> {
        self.loans().iter().map(|(_, run)| run).find(|run| !run.is_leaving())
    }

    /// The run on it, then those that are queued.
    fn present(&self) -> impl Iterator<Item = &Run> {
        self.running.iter().chain(&self.next).chain(self.queue())
    }

    /// A paused run is passed over, and keeps its place.
    fn up_next(&self) -> Option<&Run> {
        if self.running.is_some() || !self.loans().is_empty() {
            return None;
        }
        let is_awake = |run: &&Run| !run.paused.get();
        self.next.as_ref().filter(is_awake).or_else(|| self.queue().find(is_awake))
    }

    fn offer(&self, startable: &mut Startable) {
        let next = self.up_next().and_then(|run| Some((run.phase.get().serial()?, run.key)));
        startable.extend(next.map(Reverse));
    }

    fn add(&mut self, run: &Run) {
        let phase = run.phase.get();
        let slot = match phase {
            Phase::Running => Some(&mut self.running),
            Phase::Queued { place: QueuePlace::Next, .. } => Some(&mut self.next),
            _ => None,
        };
        // One that is pushed out is leaving, so it needs no other place.
        if let Some(slot) = slot.filter(|slot| slot.as_ref().is_none_or(|it| it.is_leaving())) {
            return *slot = Some(run.clone());
        }
        let waiting = self.waiting.get_or_insert_default();
        waiting.by_scene.insert((run.scene.clone(), run.id), run.clone());
        match phase {
            Phase::Scheduled { serial, .. } => waiting.scheduled.insert(serial, run.clone()),
            _ => waiting.queue.insert(queue_key(run), run.clone()),
        };
    }

    fn remove(&mut self, run: &RunCell) {
        let is_it = |other: &mut Run| other.id == run.id;
        if self.running.take_if(is_it).or_else(|| self.next.take_if(is_it)).is_none()
            && let Some(waiting) = &mut self.waiting
        {
            waiting.by_scene.remove(&(run.scene.clone(), run.id));
            match run.phase.get() {
                Phase::Scheduled { serial, .. } => waiting.scheduled.remove(&serial),
                _ => waiting.queue.remove(&queue_key(run)),
            };
        }
        self.waiting.take_if(|waiting| waiting.by_scene.is_empty() && waiting.loans.is_empty());
    }

    /// Cancels those that `run` pushes off. A borrowed scene is left until it is handed back.
    fn make_way(&self, run: &RunCell, entrance: Entrance) -> QueuePlace {
        let yields = |other: &&Run| {
            let outranked = other.priority.get() < run.priority.get();
            entrance == Entrance::Replace || (entrance == Entrance::Interrupt && outranked)
        };
        self.next.iter().filter(yields).for_each(|next| next.cancel());
        let (holder, is_lent) = (self.running.as_ref().filter(yields), !self.loans().is_empty());
        holder.filter(|_| !is_lent).inspect(|holder| holder.cancel());
        match entrance {
            Entrance::Refuse | Entrance::Replace => QueuePlace::Next,
            Entrance::Interrupt if is_lent && holder.is_some() => QueuePlace::Interrupting,
            Entrance::Queue | Entrance::Interrupt => QueuePlace::ByPriority,
        }
    }

    /// Does what [`make_way`](Self::make_way) has put off.
    fn make_way_now(&self) {
        let Some(holder) = &self.running else { return };
        let above = self.queue().take_while(|run| run.priority.get() > holder.priority.get());
        let interrupts = |run: &&Run| {
            matches!(run.phase.get(), Phase::Queued { place: QueuePlace::Interrupting, .. })
        };
        if self.next.iter().chain(above.filter(interrupts)).any(|run| !run.is_leaving()) {
            holder.cancel();
        }
    }
}

fn queue_key(run: &RunCell) -> (Reverse<Priority>, u64) {
    (Reverse(run.priority.get()), run.phase.get().serial().unwrap_or_default())
}

pub(crate) fn busy(stage: &Stage, holder: &RunCell) -> Error {
    let (stage, run) = (stage.clone(), holder.id);
    ErrorKind::Busy { stage, holder: holder.scene.to_string(), run }.into()
}

#[derive(Default)]
pub(crate) struct Stages {
    /// A stage is here while something is on it.
    records: QuickMap<Stage, Record>,
    startable: Startable,
}

impl Stages {
    /// The running one, the queue in order, then those that are scheduled.
    pub(crate) fn runs_on(&self, stage: &Stage) -> impl Iterator<Item = &Run> + use<'_> {
        self.records.get(stage).into_iter().flat_map(|record| {
            let scheduled = record.waiting.iter().flat_map(|waiting| waiting.scheduled.values());
            record.present().chain(scheduled)
        })
    }

    /// Whoever keeps a new run from starting at once.
    pub(crate) fn occupant(&self, stage: &Stage) -> Option<&Run> {
        let record = self.records.get(stage)?;
        record.borrower().or_else(|| record.present().find(|run| !run.is_leaving()))
    }

    pub(crate) fn borrower(&self, stage: &Stage) -> Option<&Run> {
        self.records.get(stage)?.borrower()
    }

    pub(crate) fn is_lent_out(&self, run: &RunCell) -> bool {
        run.phase.get() == Phase::Running
            && self.records.get(&run.stage).is_some_and(|record| !record.loans().is_empty())
    }

    /// A run of `scene` that is running, queued or scheduled on `stage`.
    pub(crate) fn twin(&self, stage: &Stage, scene: &Name) -> Option<&Run> {
        let record = self.records.get(stage)?;
        let all = (scene.clone(), RunId(0))..=(scene.clone(), RunId(u64::MAX));
        let waiting = record.waiting.iter().flat_map(|waiting| waiting.by_scene.range(all.clone()));
        let mut runs = record.running.iter().chain(&record.next).chain(waiting.map(|(_, run)| run));
        runs.find(|run| run.scene == *scene && !run.is_leaving())
    }

    fn change<T>(&mut self, stage: &Stage, change: impl FnOnce(&mut Record) -> T) -> T {
        let mut entry = match self.records.entry(stage.clone()) {
            Entry::Occupied(entry) => entry,
            vacant => vacant.insert_entry(Record::default()),
        };
        let record = entry.get_mut();
        let changed = change(record);
        record.offer(&mut self.startable);
        if record.running.is_none() && record.next.is_none() && record.waiting.is_none() {
            entry.remove();
        }
        changed
    }

    /// Puts a run where its `phase` says.
    pub(crate) fn seat(&mut self, run: &Run, phase: Phase) {
        run.phase.set(phase);
        self.change(&run.stage, |record| {
            record.add(run);
            if !record.loans().is_empty() {
                run.call_attention();
            }
        });
    }

    /// Queues a run that has no place, and cancels those that its entrance pushes off.
    pub(crate) fn enter(&mut self, run: &Run, entrance: Entrance, serial: u64) {
        run.moved.set(true);
        self.change(&run.stage, |record| {
            run.phase.set(Phase::Queued { place: record.make_way(run, entrance), serial });
            record.add(run);
        });
    }

    pub(crate) fn leave(&mut self, run: &RunCell) {
        self.change(&run.stage, |record| record.remove(run));
    }

    /// After a queued run was paused or resumed.
    pub(crate) fn review(&mut self, stage: &Stage) {
        self.change(stage, |_| {});
    }

    #[inline]
    pub(crate) fn has_startable(&self) -> bool {
        !self.startable.is_empty()
    }

    /// Things may have changed since it was listed: ask [`start`](Self::start).
    #[inline]
    pub(crate) fn pop_startable(&mut self) -> Option<RunKey> {
        self.startable.pop().map(|Reverse((_, run))| run)
    }

    /// Gives a run its stage, if it is up next.
    pub(crate) fn start(&mut self, run: &Run) -> bool {
        let is_next = |record: &&mut Record| record.up_next().is_some_and(|next| next.id == run.id);
        let Some(record) = self.records.get_mut(&run.stage).filter(is_next) else { return false };
        record.remove(run);
        run.phase.set(Phase::Running);
        run.moved.set(true);
        record.running = Some(run.clone());
        true
    }

    pub(crate) fn check_loan(&self, stage: &Stage, to: &RunCell) -> Result {
        match self.borrower(stage) {
            _ if to.stage == *stage => Err(busy(stage, to)),
            Some(other) if other.id != to.id => Err(busy(stage, other)),
            _ => Ok(()),
        }
    }

    pub(crate) fn lend(&mut self, stage: &Stage, step: StepKey, to: &Run) {
        self.change(stage, |record| {
            record.waiting.get_or_insert_default().loans.push((step, to.clone()));
            record.running.iter().for_each(|holder| holder.call_attention());
        });
    }

    pub(crate) fn hand_back(&mut self, stage: &Stage, step: StepKey) {
        self.change(stage, |record| {
            record.waiting.iter_mut().for_each(|it| it.loans.retain(|(loan, _)| *loan != step));
            record.waiting.take_if(|it| it.by_scene.is_empty() && it.loans.is_empty());
            record.running.iter().for_each(|holder| holder.call_attention());
            if record.loans().is_empty() {
                record.make_way_now();
            }
        });
    }
}
