//! The life of a run: made, started, steered by its handle, and ended.

use std::mem;
use std::rc::Rc;

use super::Engine;
use super::records::RunRecord;
use crate::arena::RunKey;
use crate::codec::Encoded;
use crate::error::{ErrorKind, Result};
use crate::event::Event;
use crate::ids::{RunId, Stage};
use crate::play::{Entrance, PlayRequest};
use crate::run::{Outcome, RunCell};
use crate::save::format::Phase;

impl<G: 'static> Engine<G> {
    pub(crate) fn cell(&self, id: RunId) -> Option<&Rc<RunCell>> {
        Some(&self.runs.get(*self.run_keys.get(&id)?)?.cell)
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = &Rc<RunCell>> {
        self.run_keys.values().filter_map(|key| Some(&self.runs.get(*key)?.cell))
    }

    /// A refusal changes nothing, not even the dice.
    pub(crate) fn play(&mut self, request: PlayRequest) -> Result<Rc<RunCell>> {
        let PlayRequest { scene, args, stage, priority, entrance, once, at } = request;
        let (scene, stage) = (self.registry.get(&scene)?, stage.unwrap_or_else(Stage::main));
        scene.body(&args)?;
        if once && let Some(twin) = self.staying_on(&stage).find(|run| run.cell.scene == scene.name)
        {
            return Ok(twin.cell.clone());
        }
        if let (Entrance::Refuse, None) = (entrance, at) {
            self.check_free(&stage)?;
        }

        self.runs_made += 1;
        let cell = RunCell::new(RunId(self.runs_made), scene.name.clone(), stage, &self.attention);
        let record = RunRecord::new(cell.clone(), scene, args, self.dice.fork());
        let key = self.add_run(RunRecord { priority, ..record });
        match at {
            Some(at) => {
                let serial = self.next_serial();
                self.seat(key, Phase::Scheduled { at, serial, entrance });
            }
            None => self.enter(key, entrance),
        }
        Ok(cell)
    }

    pub(super) fn add_run(&mut self, record: RunRecord<G>) -> RunKey {
        let id = record.cell.id;
        let key = self.runs.insert(record);
        self.run_keys.insert(id, key);
        key
    }

    #[inline(never)]
    pub(super) fn start_run(&mut self, key: RunKey, game: &mut G) {
        if let Err(error) = self.try_start(key, game) {
            let scene = self.runs.get(key).map_or("", |run| &run.cell.scene);
            self.end_run(key, Outcome::Failed(error.in_scene(scene)));
        }
    }

    fn try_start(&mut self, key: RunKey, game: &mut G) -> Result {
        let Some(run) = self.runs.get(key).filter(|run| !run.paused && self.is_up_next(key)) else {
            return Ok(());
        };
        // Scenes that only play each other never spend their own budgets.
        let limit = self.limits.steps_per_tick;
        self.starts_left = self.starts_left.checked_sub(1).ok_or(ErrorKind::Runaway { limit })?;
        let (cell, body) = (run.cell.clone(), run.scene.body(&run.args)?);

        self.unseat(key);
        self.seat(key, Phase::Running);
        self.announce(&cell.stage, || Event::Started {
            run: cell.id,
            scene: cell.scene.to_string(),
        });
        let root = self.add_strand(key, None)?;
        self.install(root, body);
        self.resume(root, game);
        Ok(())
    }

    /// Finishes all jobs, and acts on what handles have asked for. That is done in the order of
    /// run ids, since the order of asking is not saved.
    #[inline]
    pub(super) fn grant_wishes(&mut self, game: &mut G) {
        self.do_jobs(game);
        while !(self.unattended.is_empty() && self.attention.borrow().is_empty()) {
            self.attend_to_next();
            self.do_jobs(game);
        }
    }

    #[inline(never)]
    fn attend_to_next(&mut self) {
        self.unattended.extend(self.attention.borrow_mut().drain(..));
        if let Some(&key) = self.unattended.pop_first().and_then(|id| self.run_keys.get(&id)) {
            self.attend(key);
        }
    }

    fn attend(&mut self, key: RunKey) {
        let on_loan = self.is_on_loan(key);
        let Some(run) = self.runs.get_mut(key) else { return };
        let (wishes, stage) = (run.cell.attend(), run.cell.stage.clone());
        if wishes.cancel {
            return self.end_run(key, Outcome::Cancelled);
        }
        let paused = wishes.pause || on_loan;
        if mem::replace(&mut run.paused, paused) != paused {
            let switch = if paused { Self::stop_clocks } else { Self::start_clocks };
            self.steps_of(key).into_iter().for_each(|step| switch(self, step));
            self.review_stage(&stage);
        }
        self.set_skip(key, wishes.skip);
        if let Some(run) = self.runs.get_mut(key).filter(|run| !paused && run.skip.is_none()) {
            // They are older than anything in the queue.
            run.held.drain(..).rev().for_each(|held| self.ready.push_front(held));
        }
    }

    /// Starts a run's cleanup. It is retired once that is done; a failure in it is its outcome.
    pub(super) fn end_run(&mut self, key: RunKey, outcome: Outcome<Encoded>) {
        let Some(run) = self.runs.get_mut(key) else { return };
        match (&run.ending, &outcome) {
            (None, _) => self.ending.push_back(key),
            (Some(Outcome::Finished(_) | Outcome::Cancelled), Outcome::Failed(_)) => {}
            (Some(_), _) => return,
        }
        run.ending = Some(outcome);
        if let Some(root) = run.root.take() {
            self.remove_strand(root);
        }
    }

    pub(super) fn retire(&mut self, key: RunKey) {
        let Some(RunRecord { cell, ending, .. }) = self.remove_run(key) else { return };
        let outcome = ending.unwrap_or(Outcome::Cancelled);
        self.announce(&cell.stage, || Event::Ended {
            run: cell.id,
            scene: cell.scene.to_string(),
            outcome: outcome.read(|value| Ok(value.to_json())),
        });
        cell.end(outcome);
    }

    pub(super) fn remove_run(&mut self, key: RunKey) -> Option<RunRecord<G>> {
        self.unseat(key);
        let run = self.runs.remove(key)?;
        self.run_keys.remove(&run.cell.id);
        self.skipping.remove(&run.cell.id);
        self.review_stage(&run.cell.stage);
        Some(run)
    }
}
