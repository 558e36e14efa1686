//! The life of a run: played, seated on its stage, ended and retired.

use std::rc::Rc;

use super::core::Engine;
use super::parts::clocks::{Pace, Sleeper};
use super::parts::stages::busy;
use super::parts::track::Nature;
use super::run_record::{RunRecord, waiting_bytes};
use crate::base::arena::RunKey;
use crate::base::error::{Error, ErrorKind, Place, Result};
use crate::base::ids::{Priority, RunId, Stage};
use crate::base::shared::Name;
use crate::base::time::Lag;
use crate::codec::Encoded;
use crate::cue::event::Event;
use crate::run::cell::{Outcome, Parent, Phase, QueuePlace, RunCell};
use crate::run::play::{Entrance, PlayRequest};
use crate::state::dice::Seed;

const FAILURES_KEPT: usize = 8;

/// What a run is made of.
pub(super) struct NewRun {
    pub(super) id: RunId,
    pub(super) scene: Name,
    pub(super) stage: Stage,
    pub(super) args: Encoded,
    pub(super) dice: Seed,
    pub(super) priority: Priority,
    pub(super) parent: Option<Parent>,
}

impl Engine {
    /// For the host, or for the run `by`. A refusal changes nothing, not even the dice.
    pub(crate) fn play(&mut self, request: PlayRequest, by: Option<RunKey>) -> Result<Rc<RunCell>> {
        let PlayRequest { scene, args, stage, priority, mut entrance, once, attached, at } =
            request;
        let (scene, stage) = (self.registry.get(&scene)?, stage.unwrap_or_else(Stage::main));
        scene.check(&args)?;
        if once && let Some(twin) = self.parts.stages.twin(&stage, &scene.name).cloned() {
            self.raise(&twin, priority, if at.is_none() { entrance } else { Entrance::Queue });
            return Ok(twin);
        }
        let by = by.and_then(|run| self.tree.run(run));
        let limit = self.parts.limits.waiting_bytes;
        if by.is_some() && self.tree.waiting_bytes() + waiting_bytes(&args) > limit {
            return Err(ErrorKind::TooManyWaiting { limit }.into());
        }
        if let (Entrance::Refuse, None) = (entrance, at)
            && let Some(occupant) = self.parts.stages.occupant(&stage)
        {
            if !by.is_some_and(|by| self.has_outrun(by, occupant)) {
                return Err(busy(&stage, occupant));
            }
            entrance = Entrance::Queue;
        }

        let tie = if attached { Parent::Attached } else { Parent::Loose };
        let inherits = by.is_some_and(|by| by.lead.pace() != Pace::Normal || by.cell.paused.get());
        let (parent, scene) = (by.map(|by| tie(by.cell.id)), scene.name.clone());
        let (id, dice) = (self.parts.roll.next_id(), self.dice.fork());
        let cell = self.add_run(NewRun { id, scene, stage, args, dice, priority, parent });
        let serial = self.tree.next_serial();
        match at {
            Some(at) => self.seat(&cell, Phase::Scheduled { at, serial, entrance }),
            None => self.parts.stages.enter(&cell, entrance, serial),
        }
        if inherits {
            cell.call_attention();
        }
        Ok(cell)
    }

    /// Whether `occupant` is in the way only because `run` is being skipped: it follows that
    /// skip's time, but waits for something that skip cannot hurry, such as its line being read.
    fn has_outrun(&self, run: &RunRecord, occupant: &RunCell) -> bool {
        let Pace::Skipped(leader) = run.lead.pace() else { return false };
        let follows = |it: &RunRecord| it.lead.pace() == Pace::Following(leader);
        let waits = self.tree.steps_of(occupant.key).into_iter();
        let mut waits = waits.filter_map(|step| self.tree.step(step)?.wait());
        self.tree.run(occupant.key).is_some_and(follows)
            && waits.any(|wait| wait.nature() == Nature::Outside)
    }

    /// `once` has found this run. If it has yet to start, it gets what the new one would have had.
    fn raise(&mut self, twin: &Rc<RunCell>, priority: Priority, entrance: Entrance) {
        let phase = twin.phase.get();
        if phase == Phase::Running {
            return;
        }
        let stages = &mut self.parts.stages;
        stages.leave(twin);
        twin.priority.set(twin.priority.get().max(priority));
        twin.moved.set(true);
        match (phase, entrance) {
            (Phase::Queued { place, serial }, Entrance::Interrupt | Entrance::Replace)
                if place != QueuePlace::Next =>
            {
                stages.enter(twin, entrance, serial);
            }
            _ => stages.seat(twin, phase),
        }
    }

    /// It has no place on its stage yet.
    pub(super) fn add_run(&mut self, new: NewRun) -> Rc<RunCell> {
        let NewRun { id, scene, stage, args, dice, priority, parent } = new;
        let key = self.tree.next_run_key();
        let cell = RunCell::new(id, key, scene, stage, self.parts.roll.attention());
        cell.priority.set(priority);
        self.tree.add_run(RunRecord::new(cell.clone(), args, dice));
        self.parts.roll.insert(cell.clone(), parent);
        cell
    }

    pub(super) fn seat(&mut self, run: &Rc<RunCell>, phase: Phase) {
        self.parts.stages.seat(run, phase);
        match phase {
            Phase::Scheduled { at, serial, .. } => {
                self.parts.clocks.calendar.insert(at, serial, Sleeper::Run(run.key));
            }
            Phase::Queued { .. } => {}
            Phase::Running => self.tree.note_start(run.key),
        }
    }

    /// A scheduled run's time has come. There is nobody to tell `Busy`, so it queues instead.
    pub(super) fn arrive(&mut self, key: RunKey) {
        let Some(run) = self.tree.run(key).map(|run| run.cell.clone()) else { return };
        if let Phase::Scheduled { entrance, .. } = run.phase.get() {
            let entrance = if entrance == Entrance::Refuse { Entrance::Queue } else { entrance };
            self.parts.stages.leave(&run);
            self.parts.stages.enter(&run, entrance, self.tree.next_serial());
        }
    }

    pub(super) fn announce(&mut self, run: &RunCell, event: impl FnOnce(RunId, String) -> Event) {
        self.parts.post.announce(run.id, &run.stage, || event(run.id, run.scene.to_string()));
    }

    pub(super) fn fail_run(&mut self, run: RunKey, error: Error, place: Option<Place>) {
        self.end_run(run, Outcome::Failed(error.at(place)));
    }

    /// Starts a run's cleanup. It is retired once that is done; a failure in it is its outcome.
    pub(super) fn end_run(&mut self, key: RunKey, outcome: Outcome<Encoded>) {
        let Some(run) = self.tree.run_mut(key) else { return };
        if run.cell.ending.replace(true) {
            let earlier = self.ending.iter_mut().find(|(run, _)| *run == key).map(|(_, it)| it);
            if let Some(earlier) = earlier.filter(|it| outcome.is_failure() && !it.is_failure()) {
                *earlier = outcome;
            }
            return;
        }
        self.ending.push_back((key, outcome));
        if let Some(root) = run.root.take() {
            self.remove_strand(root);
        }
    }

    #[inline(never)]
    pub(super) fn retire_next(&mut self) {
        let Some((key, outcome)) = self.ending.pop_front() else { return };
        let Some(RunRecord { cell, .. }) = self.tree.remove_run(key) else { return };
        self.announce(&cell, |run, scene| Event::Ended {
            run,
            scene,
            outcome: outcome.read(|value| Ok(value.to_plain())),
        });
        if let Outcome::Failed(error) = &outcome {
            self.failures.push_back((cell.id, error.clone()));
            self.failures.drain(..self.failures.len().saturating_sub(FAILURES_KEPT));
        }
        cell.end(outcome);
        self.strike_off(&cell);
    }

    /// Takes a run whose record is gone out of every part.
    pub(super) fn strike_off(&mut self, run: &RunCell) {
        self.parts.stages.leave(run);
        if let Phase::Scheduled { at, serial, .. } = run.phase.get() {
            self.parts.clocks.calendar.remove(at, serial);
        }
        self.queue.let_go(run.id);
        self.tracer.run_ended(run.id);
        for awaiter in self.parts.roll.remove(run.id) {
            self.consult(awaiter, Lag::NONE, |wait, reach| wait.ring(reach));
        }
    }
}
