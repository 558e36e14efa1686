//! Reading the engine without changing it.

use super::Engine;
use super::records::{Code, Strand, Wait};
use crate::arena::{RunKey, StepKey};
use crate::inspect::{Inspection, RunReport, RunStatus, Upcoming, WaitReport, Warning};
use crate::save::format::{Address, Phase};

impl<G: 'static> Engine<G> {
    pub(crate) fn inspect(&self) -> Inspection {
        Inspection {
            runs: self.run_keys.values().filter_map(|key| self.report_run(*key)).collect(),
        }
    }

    fn report_run(&self, key: RunKey) -> Option<RunReport> {
        let run = self.runs.get(key)?;
        let wishes = run.cell.wishes();
        let status = match (run.phase, self.borrower(&run.cell.stage)) {
            (Phase::Scheduled { at, .. }, _) => RunStatus::Scheduled(at),
            _ if wishes.pause => RunStatus::Paused,
            (_, Some(borrower)) => RunStatus::BorrowedBy(borrower.cell.id),
            (Phase::Queued { .. }, _) => RunStatus::Queued,
            _ if wishes.skip.is_some() => RunStatus::Skipping,
            _ => RunStatus::Running,
        };
        let warnings = self.strands_of(key).into_iter().flat_map(|strand| {
            let steps = strand.journal().map_or(0, |journal| journal.steps.len());
            let long = (steps > self.limits.journal_steps).then_some(Warning::LongJournal(steps));
            self.awaits_foreigner(strand).then_some(Warning::ForeignAwait).into_iter().chain(long)
        });
        Some(RunReport {
            id: run.cell.id,
            scene: run.cell.scene.to_string(),
            stage: run.cell.stage.clone(),
            status,
            waits: self.steps_of(key).into_iter().filter_map(|key| self.report_wait(key)).collect(),
            warnings: warnings.collect(),
        })
    }

    /// Either a foreign future woke it, or it is pending with no step that could wake it.
    pub(super) fn awaits_foreigner(&self, strand: &Strand<G>) -> bool {
        let mut open = strand.open.iter().filter_map(|key| self.steps.get(*key));
        matches!(strand.code, Code::Async(..))
            && (strand.woken_by_foreigner || open.all(|step| step.wait.is_guard()))
    }

    fn report_wait(&self, key: StepKey) -> Option<WaitReport> {
        let step = self.steps.get(key)?;
        let label = self.strands.get(step.strand)?.label(&step.address)?.readable();
        let (what, listeners) = match &step.wait {
            Wait::Child => return None,
            wait if wait.is_guard() => return None,
            Wait::Cue(cue) => {
                let waiting = cue.roster.waiting().map(|(_, listener)| listener.to_owned());
                (cue.ticket.describe(), waiting.collect())
            }
            Wait::Calendar(time) => (format!("{label} {time}"), Vec::new()),
            Wait::Settled(_) => (format!("{label} (ended, not yet delivered)"), Vec::new()),
            _ => (label, Vec::new()),
        };
        let site = step.site.filter(|_| matches!(step.address, Address::Number(_)));
        Some(WaitReport {
            what,
            since: step.since,
            waited: self.time.saturating_sub(step.since),
            time_left: step.timer.map(|timer| timer.left(self.time)),
            listeners,
            source: site.map(|site| format!("{}:{}", site.file(), site.line())),
        })
    }

    pub(crate) fn upcoming(&self) -> Upcoming {
        let calendar = self.calendar.first_key_value().map(|((at, _), _)| *at);
        let quiet = self.ready.is_empty()
            && self.after_replies.is_empty()
            && self.startable.is_empty()
            && self.revivals.is_empty()
            && self.inbox.is_empty()
            && self.attention.borrow().is_empty()
            && self.outbox.orders.borrow().is_empty()
            && self.strand_executor.is_settled()
            && self.foreign_executor.is_settled()
            && calendar.is_none_or(|at| at > self.calendar_now())
            && !self.skipping.values().any(|run| self.can_skip(*run));
        Upcoming {
            ready: !quiet,
            frames: !self.frames.is_empty(),
            timer: self.timers.first_key_value().map(|((at, _), _)| at.saturating_sub(self.time)),
            calendar,
        }
    }
}
