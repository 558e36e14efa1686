//! Bringing loaded strands back to life.
//!
//! A load first makes every strand and open step a dormant record. The scene's code then issues
//! its steps again, and each that is still open *adopts* its record.

use std::collections::VecDeque;
use std::mem;

use super::Engine;
use super::jobs::{Job, Opening};
use super::records::{Code, Foreign, Strand, Wait};
use super::replay::is_acceptable;
use super::revival::Revival;
use crate::arena::{RunKey, StepKey, StrandKey};
use crate::codec::Encoded;
use crate::cue::roster::{Member, Quorum};
use crate::error::{Error, Result, contain};
use crate::identity::StepName;
use crate::registry::Registered;
use crate::save::format::{Address, Memory, Progress, SavedCue};
use crate::scene::order::{Body, Issue, Work};

/// A dormant step, and the scene's new issue of it.
pub(super) type Adoption<G> = (StepKey, Issue<G>);

impl<G: 'static> Engine<G> {
    pub(super) fn wake_scene(
        &mut self,
        key: StrandKey,
        scene: &Registered<G>,
        args: &Encoded,
    ) -> Result<Vec<Adoption<G>>> {
        let Some(version) = self.strands.get(key).map(|strand| strand.cx.version) else {
            return Ok(Vec::new());
        };
        if version > scene.version {
            let known = scene.version;
            let reason = format!("it is from version {version} of the scene, and this is {known}");
            return Err(Error::mismatch(reason).in_scene(&scene.name));
        }
        self.rename_strand(key, &scene.name, version);
        self.wake_strand(key, scene.body(args)?)
    }

    fn wake_strand(&mut self, key: StrandKey, body: Body<G>) -> Result<Vec<Adoption<G>>> {
        let Some(Strand { code: Code::Dormant(memory), scene, .. }) = self.strands.get_mut(key)
        else {
            return Ok(Vec::new());
        };
        let scene = scene.clone();
        match (mem::replace(memory, Memory::Snapshot(Encoded::Null)), body) {
            (Memory::Journal(saved), body @ Body::Async(_)) => {
                self.install(key, body);
                self.replay(key, saved)
            }
            (Memory::Snapshot(state), body @ Body::Snapshot(_)) => {
                self.install(key, body);
                self.restore_snapshot(key, &state)
            }
            _ => Err(Error::corrupt("a journal and a snapshot have changed places")),
        }
        .map_err(|error| error.in_scene(&scene))
    }

    fn restore_snapshot(&mut self, key: StrandKey, state: &Encoded) -> Result<Vec<Adoption<G>>> {
        let Some(Strand { code: Code::Snapshot(snapshot), cx, waking, .. }) =
            self.strands.get_mut(key)
        else {
            return Ok(Vec::new());
        };
        *waking = true;
        let restored = contain(|| snapshot.restore(state, cx));
        let issues = self.take_muted_steps(key);
        restored?;
        let mut adoptions = Vec::new();
        for mut issue in issues.into_iter().filter(Issue::is_awaited) {
            if let Some(dormant) = self.find_dormant(key, &issue.name) {
                self.bind(dormant, &issue);
                adoptions.push((dormant, issue));
            } else {
                let address = Address::Label(issue.name.take());
                let opening = Box::new(Opening { strand: key, address, issue });
                self.revivals.push(Revival::Open(opening));
            }
        }
        self.outbox.discard();
        self.revivals.push(Revival::Resume(key));
        Ok(adoptions)
    }

    /// The earliest dormant step of a snapshot scene that a step of this name can take up.
    pub(super) fn find_dormant(&self, strand: StrandKey, name: &StepName) -> Option<StepKey> {
        let strand = self.strands.get(strand).filter(|strand| strand.waking)?;
        let fits = strand.open.iter().filter_map(|key| {
            let step = self.steps.get(*key).filter(|step| step.port.is_none())?;
            name.matches(strand.label(&step.address)?).then_some((step.serial, *key))
        });
        fits.min_by_key(|(serial, _)| *serial).map(|(_, key)| key)
    }

    pub(super) fn adopt_in_tick(&mut self, key: StepKey, issue: Issue<G>) {
        if let (Err(error), Some(step)) = (self.adopt(vec![(key, issue)]), self.steps.get(key)) {
            let run = step.run;
            // What was half replayed must not clean up, as it never ran in this game.
            self.mute_child(key);
            self.fail_run(run, error.into_mismatch(), None);
        }
    }

    fn mute_child(&mut self, key: StepKey) {
        let floor = self.jobs.len();
        self.close_step(key);
        while let Some(Job::Close(step)) =
            (self.jobs.len() > floor).then(|| self.jobs.pop()).flatten()
        {
            self.close_step(step);
        }
        self.outbox.discard();
    }

    /// Adopting a step that awaits a child wakes that child, which gives more steps to adopt.
    pub(super) fn adopt(&mut self, adoptions: Vec<Adoption<G>>) -> Result {
        let mut waiting = VecDeque::from(adoptions);
        while let Some((key, issue)) = waiting.pop_front() {
            let Some(run) = self.bind(key, &issue) else { continue };
            waiting.extend(self.take_up(key, run, issue).map_err(|error| self.locate(error, key))?);
        }
        Ok(())
    }

    fn take_up(&mut self, key: StepKey, run: RunKey, issue: Issue<G>) -> Result<Vec<Adoption<G>>> {
        let Some(step) = self.steps.get_mut(key) else { return Ok(Vec::new()) };
        let (Wait::Dormant(progress), child) = (&step.wait, step.child) else {
            return Ok(Vec::new());
        };
        match (Progress::clone(progress), issue.work, child) {
            (Progress::Settled { result, .. }, work, _) if is_acceptable(&work, &result)? => {
                if let (Ok(_), Some(port)) = (&result, &issue.port) {
                    port.check(&result)?;
                }
                self.set_wait(key, Wait::Settled(result), None);
            }
            // The scene never saw this reply, so a patch that refuses it can simply ask again.
            (Progress::Settled { .. }, Work::Ask(cue, Quorum::Handler), _) => {
                let handler = Member::waiting("handler");
                let saved = SavedCue { members: vec![handler], left: None, memo: Encoded::Null };
                self.restore_cue(key, run, cue, Quorum::Handler, saved)?;
                self.revivals.push(Revival::Resend(key));
            }
            (Progress::Cue(saved), Work::Ask(cue, quorum), _) => {
                self.restore_cue(key, run, cue, quorum, saved)?;
                self.revivals.push(Revival::Resend(key));
            }
            (Progress::Timer { left }, Work::Timer(length, expiry), _) => {
                self.set_wait(key, Wait::Timer(length, expiry), Some(left));
            }
            (Progress::Calendar(time), Work::Calendar(_), _) => {
                self.set_wait(key, Wait::Calendar(time), None);
            }
            (Progress::Frames(state), Work::Frames(mut work), _) => {
                contain(|| work.restore(&state))?;
                let mover = work.mover();
                self.set_wait(key, Wait::Frames(Some(work), mover), None);
            }
            (Progress::Foreign, Work::Foreign(start, kind), _) => {
                self.set_wait(key, Wait::Foreign(Foreign::Unstarted(Some(start)), kind), None);
                self.revivals.push(Revival::StartForeign(key));
            }
            (Progress::Loan(stage), Work::Loan(_), _) => {
                self.set_wait(key, Wait::Loan(stage), None);
            }
            (Progress::Strand, Work::Strand(body), Some(child)) => {
                self.set_wait(key, Wait::Child, None);
                self.inherit_scene(child);
                return self.wake_strand(child, body);
            }
            (Progress::Strand, Work::Call(request), Some(child)) => {
                let request = request?;
                self.set_wait(key, Wait::Child, None);
                return self.wake_scene(child, &*self.registry.get(&request.scene)?, &request.args);
            }
            _ => return Err(Error::mismatch("what is saved for this step does not belong to it")),
        }
        Ok(Vec::new())
    }
}
