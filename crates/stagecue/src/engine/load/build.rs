//! Building a new engine from a save, on the side, and swapping it in.

use std::mem;
use std::rc::Rc;

use super::adoption::Adoption;
use super::numbering;
use crate::base::arena::StepKey;
use crate::base::error::{Error, ErrorKind, Result, discard};
use crate::base::hash::{QuickMap, QuickSet};
use crate::base::ids::RunId;
use crate::base::shared::Shared;
use crate::base::time::Lag;
use crate::cue::switchboard::To;
use crate::dialogue::backlog::Backlog;
use crate::dialogue::read::ReadLines;
use crate::engine::core::Engine;
use crate::engine::order::{Apply, Context, Order};
use crate::engine::parts::queue::{Ready, Release};
use crate::engine::parts::reprise::{Repeat, Repeated, Reprise};
use crate::engine::place::Dormant;
use crate::engine::registry::Registered;
use crate::engine::runs::NewRun;
use crate::engine::tree::Code;
use crate::run::cell::{Parent, RunCell, Wishes};
use crate::run::play::Entrance;
use crate::save::format::{Progress, SavedDirector, SavedRun, SavedStep, Turn};

/// What a load does with a run that no longer fits its scene.
///
/// If the run is restarted or dropped, the guards that it made before the point where it stops
/// fitting clean up in the first tick. Undo by hand what it had locked after that point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnMismatch {
    /// Refuse the whole save.
    Refuse,
    /// Play that scene again from its start, so its effects happen again. If the scene is gone or
    /// takes other arguments, drop the run.
    Restart,
    /// Leave that run out.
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

/// A scene that leaves something to chance, as `select!` does, may replay at another try.
const TRIES: usize = 32;

/// The bytes of journal that one load may replay again in vain, so that a patch is soon refused.
const RETRY_BYTES: usize = 1 << 20;

/// What a load gathers across its runs.
#[derive(Default)]
struct Loading {
    turns: Vec<(Turn, Ready, u64)>,
    cues: Vec<Repeat>,
    misfits: QuickSet<RunId>,
    retried_in_vain: usize,
}

impl Engine {
    pub(crate) fn load(
        &mut self,
        saved: &SavedDirector,
        policy: OnMismatch,
    ) -> Result<Vec<Misfit>> {
        numbering::check(saved)?;
        self.parts.post.check(&saved.lasting, &saved.unread)?;
        let mut states = self.parts.states.successor(&saved.states)?;
        states.get_mut::<Backlog>()?.clone_from(&saved.backlog);
        let mut next = Self::new(saved, states, self.parts.limits.clone(), self.parts.rig.clone());
        (next.registry, next.revival) = (self.registry.clone(), Some(Box::default()));
        next.parts.post.restore_lasting(&saved.lasting);
        let mut loading = Loading::default();
        let misfits = next.load_runs(&saved.runs, policy, &mut loading)?;

        // A player does not unread a line by rewinding, loading or starting again.
        let read = next.parts.states.get_mut::<ReadLines>()?;
        *read = mem::take(self.parts.states.get_mut()?);
        saved.read.iter().for_each(|line| read.remember(*line));
        next.parts.post.take_listeners_from(&mut self.parts.post);
        (next.tracer.hook, next.virtual_frame) =
            (self.tracer.hook.take(), self.virtual_frame.take());
        next.skip_step = self.skip_step.take();
        next.twins.take_vetted_from(&mut self.twins);
        *self = next;
        self.parts.post.announce_load();
        self.begin_reprise(saved, loading.cues);
        Ok(misfits)
    }

    fn begin_reprise(&mut self, saved: &SavedDirector, mut cues: Vec<Repeat>) {
        for cue in saved.lasting.iter() {
            cues.push(Repeat {
                serial: cue.serial,
                stage: cue.stage.clone(),
                what: Repeated::Lasting,
            });
        }
        for cue in &saved.unread {
            let what = Repeated::Unread(cue.clone(), None);
            cues.push(Repeat { serial: cue.serial, stage: cue.stage.clone(), what });
        }
        let reprise = Reprise::new(cues);
        let is_dormant = |step| self.tree.step(step).is_some_and(|step| step.dormant.is_some());
        let is_at_hand =
            |it: &&Repeat| !matches!(it.what, Repeated::Open(step) if is_dormant(step));
        let at_hand = reprise.list().iter().take_while(is_at_hand).count();
        self.parts.post.reprise = Some(reprise);
        for index in 0..at_hand {
            let _checked_before = self.repeat(index, To::Everyone);
        }
        self.parts.post.reprise.iter_mut().for_each(|reprise| reprise.count_as_sent(at_hand));
    }

    fn load_runs(
        &mut self,
        runs: &[Shared<SavedRun>],
        policy: OnMismatch,
        loading: &mut Loading,
    ) -> Result<Vec<Misfit>> {
        let mut misfits = Vec::new();
        for saved in runs {
            let Err(error) = self.load_run(saved, loading) else { continue };
            let error = error.into_mismatch().in_scene(&saved.scene);
            if policy == OnMismatch::Refuse || matches!(error.kind(), ErrorKind::CorruptSave { .. })
            {
                return Err(error);
            }
            if let Some(run) = self.parts.roll.get(saved.id).cloned() {
                let cleanups = self.tear_down(&run);
                self.revival().cleanups.extend(cleanups);
                self.tree.remove_run(run.key);
                self.strike_off(&run);
            }
            let restarted = policy == OnMismatch::Restart && self.restart(saved, loading).is_ok();
            loading.misfits.insert(saved.id);
            misfits.push(Misfit {
                run: saved.id,
                scene: saved.scene.to_string(),
                restarted,
                error,
            });
        }

        loading.turns.sort_by_key(|(turn, ..)| *turn);
        for (turn, ready, serial) in loading.turns.drain(..) {
            let strand = match ready {
                Ready::Step(step) => self.tree.step(step).and_then(|step| step.source.strand),
                Ready::Strand(strand) => Some(strand),
            };
            let Some((_, run)) = strand.and_then(|it| self.tree.strand_and_run(it)) else {
                continue;
            };
            let release = match turn {
                Turn::Ready(_) => Release::Soon,
                Turn::AfterReplies => Release::AfterReplies(serial),
                Turn::Held(holder, _) => {
                    let holder = self.parts.roll.get(holder).unwrap_or(&run.cell);
                    holder.call_attention();
                    Release::Held(holder.id)
                }
            };
            self.queue.push(ready, Lag::NONE, release);
        }
        Ok(misfits)
    }

    fn add_saved_run(
        &mut self,
        saved: &SavedRun,
        loading: &Loading,
    ) -> Result<(Rc<RunCell>, Rc<Registered>)> {
        let scene = self.saved_scene(&saved.scene)?;
        scene.check(&saved.args)?;
        let SavedRun { id, dice, priority, parent, wishes, .. } = *saved;
        let (stage, args) = (saved.stage.clone(), saved.args.clone());
        let new = NewRun { id, scene: scene.name.clone(), stage, args, dice, priority, parent };
        let run = self.add_run(new);
        run.paused.set(saved.paused);
        if wishes != Wishes::default() || saved.paused || saved.skipped {
            run.wish(|asked| *asked = wishes);
        }
        if let Some(Parent::Attached(parent)) = parent
            && (loading.misfits.contains(&parent) || self.parts.roll.get(parent).is_none())
        {
            run.cancel();
        }
        let lead = if saved.skipped { self.lead_by(&run) } else { self.lead_from_parent(&run) };
        self.tree.run_mut(run.key).into_iter().for_each(|record| record.lead = lead.clone());
        Ok((run, scene))
    }

    fn restart(&mut self, saved: &SavedRun, loading: &Loading) -> Result {
        let (run, _) = self.add_saved_run(saved, loading)?;
        self.parts.stages.enter(&run, Entrance::Refuse, self.tree.next_serial());
        Ok(())
    }

    fn load_run(&mut self, saved: &Shared<SavedRun>, loading: &mut Loading) -> Result {
        let (run, scene) = self.add_saved_run(saved, loading)?;
        self.seat(&run, saved.phase);
        let bytes: usize = saved.strands.iter().flat_map(|it| &it.journal).map(|it| it.len()).sum();
        let affordable = RETRY_BYTES.saturating_sub(loading.retried_in_vain) / bytes.max(1);
        let mut tries_left = affordable.min(TRIES - 1);
        loop {
            let mut adoption = Adoption::default();
            let woken = self.wake_run(&run, &scene, saved, &mut adoption, loading);
            if adoption.may_be_chance && tries_left > 0 {
                tries_left -= 1;
                discard(adoption);
                discard(self.tear_down(&run));
                continue;
            }
            if adoption.may_be_chance {
                loading.retried_in_vain += bytes * affordable.min(TRIES - 1);
            }
            let restored = woken.and_then(|()| self.restore_waits(&mut adoption));
            discard(adoption);
            return restored;
        }
    }

    /// Makes the records of a run's strands and open steps, and has its code take them up.
    fn wake_run(
        &mut self,
        run: &Rc<RunCell>,
        scene: &Registered,
        saved: &Shared<SavedRun>,
        adoption: &mut Adoption,
        loading: &mut Loading,
    ) -> Result {
        let Some(version) = saved.strands.first().map(|root| root.version.0) else { return Ok(()) };
        let context = Context::new(self.outbox.clone(), run.clone(), scene.name.clone(), version);
        let (context, mut childless) = (Rc::new(context), QuickMap::<u64, StepKey>::default());
        for (index, strand) in (0..).zip(&saved.strands) {
            let parent = strand.parent.and_then(|serial| childless.remove(&serial));
            if parent.is_none() != (index == 0) {
                return Err(Error::corrupt("a part or call has no step that awaits it"));
            }
            let dormant = |step| Dormant { run: saved.clone(), strand: index, step };
            let key = self.tree.add_strand(parent, context.clone(), Code::Dormant(dormant(0)))?;
            loading.turns.extend(strand.begins.map(|turn| (turn, Ready::Strand(key), 0)));
            for (index, &SavedStep(serial, _, _, ref progress)) in (0..).zip(&strand.open) {
                let Some(step) = self.tree.add_dormant_step(key, dormant(index)) else { continue };
                match progress {
                    Progress::Child => drop(childless.insert(serial, step)),
                    Progress::Settled(_, turn) => {
                        loading.turns.push((*turn, Ready::Step(step), serial))
                    }
                    _ => {}
                }
                // A cue that has had its reply is asked again if a patch refuses that.
                if let Progress::Cue(_) | Progress::Settled(..) = progress {
                    let (stage, what) = (saved.stage.clone(), Repeated::Open(step));
                    loading.cues.push(Repeat { serial, stage, what });
                }
            }
        }
        let Some(root) = self.tree.run(run.key).and_then(|run| run.root) else { return Ok(()) };
        self.wake_scene(root, scene, &saved.args, |_| context, adoption)?;
        self.adopt_steps(adoption)
    }

    /// Takes out the strands of a half-loaded run, and gives the cleanup of its armed guards.
    fn tear_down(&mut self, run: &RunCell) -> Vec<Apply> {
        let (outbox, mut cleanups, mut others) = (self.outbox.clone(), Vec::new(), Vec::new());
        if let Some(root) = self.tree.run_mut(run.key).and_then(|run| run.root.take()) {
            self.remove_strand(root);
        }
        while let Some(order) = outbox.pop() {
            match order {
                Order::Cleanup(ref guard, _) if guard.run().key != run.key => others.push(order),
                Order::Cleanup(guard, cleanup) if guard.key.get().is_some() => {
                    cleanups.push(cleanup)
                }
                Order::Withdraw(step) => {
                    step.key.get().into_iter().for_each(|it| self.close_step(it))
                }
                Order::Close(step) => self.close_step(step),
                muted => discard(muted),
            }
        }
        others.into_iter().for_each(|order| outbox.push(order));
        cleanups
    }
}
