//! Keeping up with a director's runs, at a cost that does not grow with those that only wait.

use std::collections::VecDeque;

use stagecue::{Director, Error, Event, Listener, Notice, Outcome, Result, Run, RunStatus, Skip};

use super::progress::Progress;

pub(super) struct Runs {
    events: Listener<Notice<Event>>,
    /// The runs that have a stage, and some that have ended.
    started: Vec<Run>,
    /// How many of `started` were left at the last sweep.
    swept_to: usize,
    /// Runs from an earlier look. While one of them goes on, the story is not over.
    witnesses: Vec<Run>,
    may_skip: bool,
    pub(super) failures: VecDeque<Error>,
}

impl Runs {
    pub(super) fn new<G: 'static>(director: &mut Director<G>) -> Result<Self> {
        let (started, swept_to, witnesses, may_skip, failures) = Default::default();
        Ok(Self { events: director.observe()?, started, swept_to, witnesses, may_skip, failures })
    }

    /// Call it after anything that moves the director.
    pub(super) fn catch_up<G: 'static>(
        &mut self,
        director: &Director<G>,
        progress: &mut Progress<G>,
    ) {
        while let Some(event) = self.events.try_next() {
            match event.cue() {
                Event::Started { run, .. } => self.started.extend(director.run(*run)),
                Event::Ended { outcome: Outcome::Failed(error), .. } => {
                    self.failures.push_back(error.clone())
                }
                Event::Ended { run, outcome: Outcome::Finished(value), .. }
                    if *run == progress.main_run =>
                {
                    progress.result = value.clone();
                }
                Event::Loaded => self.start_over(director),
                _ => {}
            }
        }
        if self.started.len() > 2 * self.swept_to {
            self.sweep();
        }
    }

    fn start_over<G: 'static>(&mut self, director: &Director<G>) {
        self.failures.clear();
        // A save remembers which runs were being skipped.
        director.runs().iter().filter(|run| run.is_skipping()).for_each(Run::stop_skipping);
        let has_stage = |status| !matches!(status, RunStatus::Scheduled(_) | RunStatus::Queued);
        let started = director.inspect().runs.into_iter().filter(|run| has_stage(run.status));
        self.started = started.filter_map(|run| director.run(run.id)).collect();
    }

    fn sweep(&mut self) {
        self.started.retain(|run| !run.has_ended());
        self.swept_to = self.started.len();
    }

    pub(super) fn are_over<G: 'static>(&mut self, director: &Director<G>) -> bool {
        while self.witnesses.pop_if(|run| run.has_ended()).is_some() {}
        if self.witnesses.is_empty() {
            self.witnesses = director.runs();
        }
        self.witnesses.is_empty()
    }

    pub(super) fn set_skipping(&mut self, main: Option<Run>, skipping: bool) {
        if !std::mem::replace(&mut self.may_skip, skipping) && !skipping {
            return;
        }
        self.sweep();
        for run in self.started.iter().chain(&main).filter(|run| run.is_skipping() != skipping) {
            if skipping { run.skip(Skip::All) } else { run.stop_skipping() }
        }
    }
}
