//! Bringing loaded strands back to life: by replaying a journal, or from a snapshot.
//!
//! A load first makes every strand and open step a dormant record. The scene's code then issues
//! its steps again, with effects muted, and each that is still open *adopts* its record.

use std::mem;

use serde_json::Value;

use super::Engine;
use super::jobs::{Job, Opening};
use super::records::{Code, Foreign, Strand, Wait, discard, numbered_place, readable};
use crate::arena::{RunKey, StepKey, StrandKey};
use crate::cue::roster::{Member, Quorum, Standing};
use crate::error::{Error, Result, contain};
use crate::registry::Registered;
use crate::save::format::{Address, Journal, Memory, Progress, SavedCue};
use crate::scene::order::{Body, Issue, Order, StepResult, Work};

/// What a load leaves for its first tick, because it needs the game or a listener.
pub(super) enum Revival<G> {
    Resend(StepKey),
    StartForeign(StepKey),
    Open(Box<Opening<G>>),
    Resume(StrandKey),
}

const PATCH_ADVICE: &str =
    "give a step an id to let it change, and put new steps under `cx.version()`";

/// One journal being played back.
struct Replay<G> {
    strand: StrandKey,
    saved: Journal,
    /// By number. `None` once it has had its result.
    issued: Vec<Option<Issue<G>>>,
}

impl<G: 'static> Engine<G> {
    pub(super) fn wake_scene(
        &mut self,
        key: StrandKey,
        scene: &Registered<G>,
        args: &Value,
    ) -> Result {
        let Some(version) = self.strands.get(key).map(|strand| strand.cx.version) else {
            return Ok(());
        };
        if version > scene.version {
            let known = scene.version;
            let reason = format!("it is from version {version} of the scene, and this is {known}");
            return Err(Error::mismatch(reason).in_scene(&scene.name));
        }
        self.rename_strand(key, &scene.name, version);
        self.wake_strand(key, scene.body(args)?)
    }

    fn wake_strand(&mut self, key: StrandKey, body: Body<G>) -> Result {
        let Some(Strand { code: Code::Dormant(memory), scene, .. }) = self.strands.get_mut(key)
        else {
            return Ok(());
        };
        let scene = scene.clone();
        match (mem::replace(memory, Memory::Snapshot(Value::Null)), body) {
            (Memory::Journal(saved), body @ Body::Async(_)) => {
                self.install(key, body);
                self.replay(Replay { strand: key, saved, issued: Vec::new() })
            }
            (Memory::Snapshot(state), body @ Body::Snapshot(_)) => {
                self.install(key, body);
                self.restore_snapshot(key, &state)
            }
            _ => Err(Error::corrupt("a journal and a snapshot have changed places")),
        }
        .map_err(|error| error.in_scene(&scene))
    }

    /// Empties the outbox. Steps are kept, in order; every effect is dropped.
    fn take_muted_steps(&mut self, key: StrandKey) -> Vec<Issue<G>> {
        let run = self.strands.get(key).map(|strand| strand.cx.run);
        let mut steps = Vec::new();
        for order in self.outbox.orders.take() {
            match order {
                Order::Issue(mut issue) if issue.is_step() && Some(issue.run) == run => {
                    issue.take_id();
                    steps.push(issue);
                }
                muted => discard(muted),
            }
        }
        self.outbox.discard();
        steps
    }

    fn replay(&mut self, mut replay: Replay<G>) -> Result {
        self.replay_poll(&mut replay)?;
        let results = mem::take(&mut replay.saved.results);
        for (number, result) in &results {
            let issue = replay.issued.get_mut(*number).and_then(Option::take);
            let Some(issue) = issue.filter(Issue::is_awaited) else {
                return Err(self.lost_step(&replay, *number));
            };
            let delivered = match (is_acceptable(&issue.work, result), &issue.port) {
                (Ok(true), Some(port)) => port.deliver(result),
                (Err(error), _) => Err(error),
                _ => Err(Error::mismatch("the saved reply is one that this cue no longer accepts")),
            };
            delivered.map_err(|error| self.at_issue(error, replay.strand, *number, &issue))?;
            discard(issue);
            self.outbox.discard();
            self.replay_poll(&mut replay)?;
        }
        if replay.issued.len() < replay.saved.steps.len() {
            return Err(self.lost_step(&replay, replay.issued.len()));
        }
        if let Some(Strand { code: Code::Async(_, journal), .. }) =
            self.strands.get_mut(replay.strand)
        {
            journal.results = results;
        }
        self.adopt_open_steps(replay)
    }

    fn replay_poll(&mut self, replay: &mut Replay<G>) -> Result {
        let ended = self.poll_async(replay.strand);
        for mut issue in self.take_muted_steps(replay.strand) {
            let number = replay.issued.len();
            let saved = replay.saved.steps.get(number);
            if !saved.is_some_and(|saved| issue.name.matches(saved)) {
                let error = changed_step(saved.map(|saved| &**saved), &issue);
                return Err(self.at_issue(error, replay.strand, number, &issue));
            }
            if let Some(Strand { code: Code::Async(_, journal), last_site, .. }) =
                self.strands.get_mut(replay.strand)
            {
                journal.steps.push(issue.name.label());
                *last_site = Some(issue.site);
            }
            // Live, these closures were used up by now, and with them whatever they own.
            if matches!(issue.work, Work::Apply(_) | Work::Query(_)) {
                discard(mem::replace(&mut issue.work, Work::Nothing));
            }
            replay.issued.push(Some(issue));
        }
        self.outbox.discard();
        let reason = match ended {
            None => return Ok(()),
            Some(Ok(_)) => "the scene now ends before the saved point".to_owned(),
            Some(Err(error)) => format!("the scene now fails before the saved point: {error}"),
        };
        Err(Error::mismatch(reason).at(self.strands.get(replay.strand).map(Strand::latest_place)))
    }

    fn adopt_open_steps(&mut self, mut replay: Replay<G>) -> Result {
        let Some(strand) = self.strands.get(replay.strand) else { return Ok(()) };
        let mut pairs = Vec::new();
        for key in self.in_order(&strand.open) {
            let Some(&Address::Number(number)) = self.steps.get(key).map(|step| &step.address)
            else {
                continue;
            };
            let issue =
                replay.issued.get_mut(number).and_then(Option::take).filter(Issue::is_awaited);
            pairs.push((key, issue.ok_or_else(|| self.lost_step(&replay, number))?));
        }
        let mut issued = replay.issued.iter().enumerate();
        let extra = issued.find_map(|(number, issue)| {
            Some((number, issue.as_ref().filter(|issue| issue.is_awaited())?))
        });
        if let Some((number, issue)) = extra {
            let error = Error::mismatch("the scene now waits for this step, and the save does not");
            return Err(self.at_issue(error, replay.strand, number, issue));
        }
        discard(replay);
        self.outbox.discard();
        pairs.into_iter().try_for_each(|(key, issue)| self.adopt(key, issue))
    }

    fn at_issue(&self, error: Error, strand: StrandKey, number: usize, issue: &Issue<G>) -> Error {
        let scene = self.strands.get(strand).map_or("", |strand| &strand.scene);
        error.at(numbered_place(scene, number, readable(&issue.name.label()), Some(issue.site)))
    }

    fn lost_step(&self, replay: &Replay<G>, number: usize) -> Error {
        let Some(label) = replay.saved.steps.get(number) else {
            return Error::corrupt("a result belongs to no step");
        };
        let scene = self.strands.get(replay.strand).map_or("", |strand| &strand.scene);
        Error::mismatch(
            "the save has this step, and the scene no longer waits for it at that point",
        )
        .at(numbered_place(scene, number, readable(label), None))
    }

    fn restore_snapshot(&mut self, key: StrandKey, state: &Value) -> Result {
        let Some(Strand { code: Code::Snapshot(snapshot), cx, waking, .. }) =
            self.strands.get_mut(key)
        else {
            return Ok(());
        };
        *waking = true;
        let restored = contain(|| snapshot.restore(state, cx));
        let issues = self.take_muted_steps(key);
        restored?;
        for issue in issues.into_iter().filter(Issue::is_awaited) {
            if let Some(dormant) = self.find_dormant(key, &issue) {
                self.adopt(dormant, issue)?;
            } else {
                let address = Address::Label(issue.name.label());
                let opening = Box::new(Opening { strand: key, address, issue });
                self.revivals.push(Revival::Open(opening));
            }
        }
        self.outbox.discard();
        self.revivals.push(Revival::Resume(key));
        Ok(())
    }

    /// The earliest dormant step of a snapshot scene that `issue` can take up.
    pub(super) fn find_dormant(&self, strand: StrandKey, issue: &Issue<G>) -> Option<StepKey> {
        let strand = self.strands.get(strand).filter(|strand| strand.waking)?;
        let fits = strand.open.iter().filter_map(|key| {
            let step = self.steps.get(*key).filter(|step| matches!(step.wait, Wait::Dormant(_)))?;
            issue.name.matches(strand.label(&step.address)).then_some((step.serial, *key))
        });
        fits.min_by_key(|(serial, _)| *serial).map(|(_, key)| key)
    }

    pub(super) fn drop_dormant(&mut self, key: StrandKey) {
        let Some(strand) = self.strands.get_mut(key) else { return };
        strand.waking = false;
        let is_dormant = |key: &&StepKey| {
            self.steps.get(**key).is_some_and(|step| matches!(step.wait, Wait::Dormant(_)))
        };
        self.jobs.extend(strand.open.iter().filter(is_dormant).copied().map(Job::Close));
    }

    pub(super) fn adopt_in_tick(&mut self, key: StepKey, issue: Issue<G>) {
        if let (Err(error), Some(step)) = (self.adopt(key, issue), self.steps.get(key)) {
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

    fn adopt(&mut self, key: StepKey, issue: Issue<G>) -> Result {
        let Some(run) = self.bind(key, &issue) else { return Ok(()) };
        self.take_up(key, run, issue).map_err(|error| self.locate(error, key))
    }

    fn take_up(&mut self, key: StepKey, run: RunKey, issue: Issue<G>) -> Result {
        let Some(step) = self.steps.get_mut(key) else { return Ok(()) };
        let (Wait::Dormant(progress), child) = (&step.wait, step.child) else { return Ok(()) };
        match (progress.clone(), issue.work, child) {
            (Progress::Settled { result, .. }, work, _) if is_acceptable(&work, &result)? => {
                if let (Ok(_), Some(port)) = (&result, &issue.port) {
                    port.check(&result)?;
                }
                self.set_wait(key, Wait::Settled(result), None);
            }
            // The scene never saw this reply, so a patch that refuses it can simply ask again.
            (Progress::Settled { .. }, Work::Ask(cue, Quorum::Handler), _) => {
                let handler = Member { listener: "handler".into(), standing: Standing::Waiting };
                let saved = SavedCue { members: vec![handler], left: None, memo: Value::Null };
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
                self.set_wait(key, Wait::Loan(stage), None)
            }
            (Progress::Strand, Work::Strand(body), Some(child)) => {
                self.set_wait(key, Wait::Child, None);
                self.wake_strand(child, body)?;
            }
            (Progress::Strand, Work::Call(request), Some(child)) => {
                let request = request?;
                self.set_wait(key, Wait::Child, None);
                self.wake_scene(child, &*self.registry.get(&request.scene)?, &request.args)?;
            }
            _ => return Err(Error::mismatch("what is saved for this step does not belong to it")),
        }
        Ok(())
    }

    /// Straight after a load, so that listeners can answer before the next tick, as they could
    /// have without it. A cue whose listener has yet to connect waits for that tick.
    pub(super) fn resend_to_those_present(&mut self) {
        let mut present: Vec<_> = Vec::new();
        for revival in mem::take(&mut self.revivals) {
            match revival {
                Revival::Resend(key) if self.absent_members(key).is_empty() => present.push(key),
                later => self.revivals.push(later),
            }
        }
        self.in_order(&present).into_iter().for_each(|key| self.resend(key));
    }

    pub(super) fn revive(&mut self, game: &mut G) {
        while !self.revivals.is_empty() {
            for revival in mem::take(&mut self.revivals) {
                match revival {
                    Revival::Resend(key) => self.resend(key),
                    Revival::StartForeign(key) => self.start_foreign(key, game),
                    Revival::Open(opening) => self.jobs.push(Job::Open(*opening)),
                    Revival::Resume(key) => {
                        self.jobs.push(Job::DropDormant(key));
                        self.resume(key, game);
                    }
                }
                self.do_jobs(game);
            }
        }
    }
}

fn is_acceptable<G>(work: &Work<G>, result: &StepResult) -> Result<bool> {
    match (work, result) {
        (Work::Ask(cue, quorum), Ok(replies)) => quorum.accepts(&**cue, replies),
        _ => Ok(true),
    }
}

fn changed_step<G>(saved: Option<&str>, issue: &Issue<G>) -> Error {
    let label = issue.name.label();
    let now = match &issue.work {
        Work::Ask(cue, _) | Work::Tell(cue) => cue.describe(),
        _ => format!("`{}`", readable(&label)),
    };
    let difference = match saved.map(readable) {
        None => format!("the save has no step here, and the scene now has {now}"),
        Some(kind) if kind == readable(&label) => format!("this step's content is now {now}"),
        Some(kind) => format!("the save has `{kind}` here, and the scene now has {now}"),
    };
    Error::mismatch(format!("{difference}; {PATCH_ADVICE}"))
}
