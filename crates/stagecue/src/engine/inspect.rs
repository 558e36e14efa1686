//! Reading the engine without changing it.

use super::core::Engine;
use super::order::State;
use super::parts::clocks::Pace;
use super::parts::track::Nature;
use super::run_record::RunRecord;
use super::tree::Strand;
use crate::base::arena::StepKey;
use crate::inspect::report::{Inspection, RunReport, RunStatus, Upcoming, WaitReport, Warning};
use crate::journal::identity::readable;
use crate::run::cell::Phase;

impl Engine {
    pub(crate) fn inspect(&self) -> Inspection {
        let runs = self.parts.roll.iter().filter_map(|cell| self.tree.run(cell.key));
        let failures = self.failures.iter().cloned().collect();
        Inspection { runs: runs.map(|run| self.report_run(run)).collect(), failures }
    }

    fn report_run(&self, run: &RunRecord) -> RunReport {
        let (cell, mut strands) = (&run.cell, Vec::new());
        let status = match (cell.phase.get(), self.parts.stages.borrower(&cell.stage)) {
            (Phase::Scheduled { at, .. }, _) => RunStatus::Scheduled(at),
            _ if cell.wishes().pause => RunStatus::Paused,
            (_, Some(borrower)) => RunStatus::BorrowedBy(borrower.id),
            _ if self.is_paused_with_parent(cell) => RunStatus::Paused,
            (Phase::Queued { .. }, _) => RunStatus::Queued,
            _ if cell.wishes().skip.or(run.skip()).is_some() => RunStatus::Skipping,
            _ => RunStatus::Running,
        };
        self.tree.strands_of(cell.key, &mut strands);
        let strands = strands.into_iter().filter_map(|strand| self.tree.strand(strand));
        let warnings = strands.flat_map(|strand| {
            let steps = strand.coroutine().map_or(0, |coroutine| coroutine.journal.steps());
            let long =
                (steps > self.parts.limits.journal_steps).then_some(Warning::LongJournal(steps));
            self.awaits_foreigner(strand).then_some(Warning::ForeignAwait).into_iter().chain(long)
        });
        let steps = self.tree.steps_of(cell.key).into_iter();
        RunReport {
            id: cell.id,
            scene: cell.scene.to_string(),
            stage: cell.stage.clone(),
            status,
            waits: steps.filter_map(|step| self.report_wait(step, run)).collect(),
            warnings: warnings.collect(),
        }
    }

    /// Either a foreign future woke it, or it is pending with no step that could wake it.
    pub(super) fn awaits_foreigner(&self, strand: &Strand) -> bool {
        let mut natures =
            self.tree.open_steps(strand).map(|(_, step)| step.wait().map(|it| it.nature()));
        strand.coroutine().filter(|coroutine| coroutine.has_begun).is_some_and(|coroutine| {
            coroutine.task.has_been_nudged() || natures.all(|nature| nature == Some(Nature::Guard))
        })
    }

    fn report_wait(&self, key: StepKey, run: &RunRecord) -> Option<WaitReport> {
        let (step, clocks) = (self.tree.step(key)?, &self.parts.clocks);
        let (label, pace) = (readable(&step.label()).to_owned(), run.lead.pace());
        let what = match &*step.state.borrow() {
            State::Child(_) => return None,
            State::Waiting(wait) if wait.nature() == Nature::Guard => return None,
            State::Waiting(wait) => wait.cue().map_or(label, |cue| cue.describe()),
            State::Settled(..) => format!("{label} (ended, not yet delivered)"),
            State::Ordered(_) | State::Empty => label,
        };
        let holds_skip = match (step.wait().map(|wait| wait.nature()), pace) {
            _ if run.skip().is_none() => false,
            (Some(Nature::Kin), Pace::Skipped(leader)) => {
                clocks.fast(leader).is_some_and(|fast| fast.followers.has(Nature::Outside))
            }
            (nature, _) => nature == Some(Nature::Outside),
        };
        let (site, since) = (step.number.get().map(|_| step.source.site), step.since.get());
        let deadline = step.wait().and(clocks.deadline(step.alarm.get(), pace));
        let mut report = WaitReport {
            what,
            since: since.duration(),
            waited: (clocks.now() - since).duration(),
            time_left: deadline.map(|deadline| deadline.ahead_of(clocks.now()).duration()),
            listeners: Vec::new(),
            source: site.map(|site| format!("{}:{}", site.file(), site.line())),
            scope: step.source.context.scope.as_deref().map(str::to_owned),
            progress: None,
            signal: None,
            holds_skip,
        };
        step.wait().inspect(|wait| wait.report(&mut report));
        Some(report)
    }

    pub(crate) fn upcoming(&self) -> Upcoming {
        let (parts, calendar) = (&self.parts, &self.parts.clocks.calendar);
        let quiet = self.queue.is_quiet()
            && self.outbox.is_empty()
            && self.revival.is_none()
            && !self.poller.has_nudges()
            && !parts.stages.has_startable()
            && parts.post.inbox().is_empty()
            && parts.roll.is_attended()
            && parts.foreign.is_quiet()
            && parts.signals.current().is_empty()
            && calendar.first().is_none_or(|at| at > calendar.now())
            && !parts.clocks.leaders().into_iter().any(|leader| self.can_skip(leader));
        Upcoming {
            ready: !quiet,
            frames: parts.clocks.has_frames(),
            timer: parts.clocks.until_first_timer().map(|left| left.duration()),
            calendar: calendar.first(),
        }
    }
}
