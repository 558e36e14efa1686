//! Running an async fn again against its journal, with effects muted.

use std::mem;

use super::Engine;
use super::adoption::Adoption;
use super::records::{Code, Strand, discard, numbered_place};
use crate::arena::StrandKey;
use crate::error::{Error, Result};
use crate::identity::Label;
use crate::save::format::{Address, Journal};
use crate::scene::order::{Issue, Order, StepResult, Work};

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
    /// Empties the outbox. Steps are kept, in order; every effect is dropped.
    pub(super) fn take_muted_steps(&mut self, key: StrandKey) -> Vec<Issue<G>> {
        let run = self.strands.get(key).map(|strand| strand.cx.run);
        let mut steps = Vec::new();
        for order in self.outbox.orders.take() {
            match order {
                Order::Issue(mut issue) if issue.is_step() && Some(issue.run) == run => {
                    issue.identify();
                    steps.push(issue);
                }
                muted => discard(muted),
            }
        }
        self.outbox.discard();
        steps
    }

    /// Gives the steps that are still open at the end.
    pub(super) fn replay(&mut self, strand: StrandKey, saved: Journal) -> Result<Vec<Adoption<G>>> {
        let mut replay = Replay { strand, saved, issued: Vec::new() };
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
        self.pair_open_steps(replay)
    }

    fn replay_poll(&mut self, replay: &mut Replay<G>) -> Result {
        let ended = self.poll_async(replay.strand);
        for mut issue in self.take_muted_steps(replay.strand) {
            let number = replay.issued.len();
            let saved = replay.saved.steps.get(number);
            if !saved.is_some_and(|saved| issue.name.matches(saved)) {
                let error = changed_step(saved, &issue);
                return Err(self.at_issue(error, replay.strand, number, &issue));
            }
            if let Some(Strand { code: Code::Async(_, journal), last_site, .. }) =
                self.strands.get_mut(replay.strand)
            {
                journal.steps.push(Label::Issued(issue.name.clone()));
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

    fn pair_open_steps(&mut self, mut replay: Replay<G>) -> Result<Vec<Adoption<G>>> {
        let Some(strand) = self.strands.get(replay.strand) else { return Ok(Vec::new()) };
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
        Ok(pairs)
    }

    fn at_issue(&self, error: Error, strand: StrandKey, number: usize, issue: &Issue<G>) -> Error {
        let scene = self.strands.get(strand).map_or("", |strand| &strand.scene);
        error.at(numbered_place(scene, number, &issue.name.readable(), Some(issue.site)))
    }

    fn lost_step(&self, replay: &Replay<G>, number: usize) -> Error {
        let Some(label) = replay.saved.steps.get(number) else {
            return Error::corrupt("a result belongs to no step");
        };
        let scene = self.strands.get(replay.strand).map_or("", |strand| &strand.scene);
        Error::mismatch(
            "the save has this step, and the scene no longer waits for it at that point",
        )
        .at(numbered_place(scene, number, &label.readable(), None))
    }
}

pub(super) fn is_acceptable<G>(work: &Work<G>, result: &StepResult) -> Result<bool> {
    match (work, result) {
        (Work::Ask(cue, quorum), Ok(replies)) => quorum.accepts(&**cue, replies),
        _ => Ok(true),
    }
}

fn changed_step<G>(saved: Option<&Label>, issue: &Issue<G>) -> Error {
    let label = issue.name.readable();
    let now = match &issue.work {
        Work::Ask(cue, _) | Work::Tell(cue) => cue.describe(),
        _ => format!("`{label}`"),
    };
    let difference = match saved.map(Label::readable) {
        None => format!("the save has no step here, and the scene now has {now}"),
        Some(kind) if kind == label => format!("this step's content is now {now}"),
        Some(kind) => format!("the save has `{kind}` here, and the scene now has {now}"),
    };
    Error::mismatch(format!("{difference}; {PATCH_ADVICE}"))
}
