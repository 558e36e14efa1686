//! Trying every way through a story, while the writer goes on.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use stagecue_test::{FindingKind, Harness, Progress, Search, Trace};

use super::analysis::StorySource;
use super::worker::{Wake, Worker};
use crate::model::files::snapshot::{Snapshot, Spot};

/// The bounds of a search. They are below the command's, as it runs again after each edit.
const MOST_STATES: usize = 100_000;
const MOST_BYTES: usize = 256 << 20;

/// What a search found.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// Soft-locks, failures and what no player can reach.
    pub findings: Vec<Finding>,
    /// How many ways there are for the story to end.
    pub endings: usize,
    /// What it did not try. With none, it tried everything.
    pub gaps: Vec<String>,
}

/// Something that a search found.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What it is.
    pub kind: FindingKind,
    /// In words.
    pub message: String,
    /// Where.
    pub spot: Option<Spot>,
    /// The way there, unless it is that there is none.
    pub(crate) way: Option<Way>,
}

/// A trace, with the one version of the story that it fits.
#[derive(Clone, Debug)]
pub(crate) struct Way {
    pub trace: Trace,
    pub end: Option<Spot>,
    pub source: StorySource,
    pub snapshot: Snapshot,
}

/// One search, which can be watched and stopped.
#[derive(Debug, Default)]
struct Job {
    is_stopped: AtomicBool,
    progress: Mutex<Option<Progress>>,
}

/// The explorer. Once started on a story, it searches again whenever that changes.
#[derive(Debug)]
pub struct Explorer {
    worker: Worker<(StorySource, Snapshot, Arc<Job>), Option<Verdict>>,
    job: Arc<Job>,
    pub(crate) story: Option<StorySource>,
    verdict: Option<Verdict>,
}

impl Explorer {
    pub(crate) fn new(wake: &Wake) -> Self {
        let worker =
            Worker::latest(wake, |(source, snapshot, job)| explore(&source, &snapshot, &job));
        Self { worker, job: Arc::default(), story: None, verdict: None }
    }

    /// What the latest search that was not stopped found.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.verdict.as_ref()
    }

    /// Whether a search is under way.
    pub fn is_searching(&self) -> bool {
        self.worker.is_busy()
    }

    /// How far that has got.
    pub fn progress(&self) -> Option<Progress> {
        *self.job.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Stops searching, and takes its marks away.
    pub fn stop(&mut self) {
        self.job.is_stopped.store(true, Ordering::Relaxed);
        (self.story, self.verdict) = (None, None);
    }

    pub(crate) fn start(&mut self, source: StorySource, snapshot: Snapshot) {
        std::mem::take(&mut self.job).is_stopped.store(true, Ordering::Relaxed);
        self.verdict.take_if(|_| self.story.as_ref() != Some(&source));
        self.story = Some(source.clone());
        self.worker.ask((source, snapshot, self.job.clone()));
    }

    /// Tells whether there is a new verdict.
    pub(crate) fn poll(&mut self) -> bool {
        let verdict = self.worker.latest_answer().flatten().filter(|_| self.story.is_some());
        verdict.map(|verdict| self.verdict = Some(verdict)).is_some()
    }
}

impl Drop for Explorer {
    fn drop(&mut self) {
        self.stop();
    }
}

fn explore(source: &StorySource, snapshot: &Snapshot, job: &Arc<Job>) -> Option<Verdict> {
    let story = source.load(&snapshot.files()).ok()?;
    let (outline, watched) = (story.outline(), job.clone());
    let search =
        Search::new().max_states(MOST_STATES).max_bytes(MOST_BYTES).ignore_unread_variables();
    let search = search.on_progress(move |progress| {
        *watched.progress.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress);
        match watched.is_stopped.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    let report = Harness::story((), story, None).explore_with(search);
    let finding = |found: &stagecue_test::Finding| {
        let place = found.place().and_then(|place| outline.places.get(place.index()));
        let spot = place.map(|place| snapshot.spot_of(&place.location));
        let way = || Way {
            trace: found.trace().clone(),
            end: spot.clone(),
            source: source.clone(),
            snapshot: snapshot.clone(),
        };
        // The list shows the file beside the message.
        let at = place.map(|place| format!(" at {}", place.location)).unwrap_or_default();
        Finding {
            kind: found.kind(),
            message: found.message().replacen(&at, "", 1),
            way: (!found.kind().is_warning()).then(way),
            spot,
        }
    };
    (!job.is_stopped.load(Ordering::Relaxed)).then(|| Verdict {
        findings: report.findings().iter().map(finding).collect(),
        endings: report.endings().len(),
        gaps: report.gaps().iter().map(ToString::to_string).collect(),
    })
}
