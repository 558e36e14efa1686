//! Trying every way through a story, while the writer goes on.

use std::sync::Arc;

use stagecue_story::{Outline, Place, PlaceId};
use stagecue_test::{FindingKind, Harness, LastPick, Obstacle, Progress, Trace};

use super::analysis::StorySource;
use super::job::Job;
use super::worker::{Wake, Worker};
use crate::model::files::snapshot::{Snapshot, Spot};

/// What a search found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Verdict {
    /// Soft-locks, failures and what no player can reach.
    pub findings: Vec<Finding>,
    /// How many ways there are for the story to end.
    pub endings: usize,
    /// How many times in a row it played the story.
    pub plays: u32,
    /// What it did not try. With none, it tried everything.
    pub gaps: Vec<String>,
    /// Why the story was played state by state, and not proved on sets of them.
    pub obstacle: Option<Obstacle>,
}

/// Something that a search found.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    /// What it is.
    pub kind: FindingKind,
    /// In words.
    pub message: String,
    /// For a soft-lock, the pick to mend.
    pub help: Option<String>,
    /// Where.
    pub spot: Option<Spot>,
    /// The line of that, counting from 1.
    pub line: usize,
    /// The way there, unless it is that there is none.
    pub way: Option<Way>,
}

/// A trace, with the one version of the story that it fits.
#[derive(Clone, Debug)]
pub(crate) struct Way {
    pub trace: Trace,
    /// The place before which it is cut short.
    pub goal: Option<PlaceId>,
    /// How many entries of its transcript are worth showing, if it ends by going round a loop.
    pub told: Option<usize>,
    /// Where it fails, if it does.
    pub end: Option<Spot>,
    pub source: StorySource,
    pub snapshot: Snapshot,
}

/// The explorer. Once started on a story, it searches again whenever that changes.
#[derive(Debug)]
pub(crate) struct Explorer {
    worker: Worker<(StorySource, Snapshot, Arc<Job>), Option<Verdict>>,
    job: Arc<Job>,
    pub story: Option<StorySource>,
    verdict: Option<Verdict>,
}

impl Explorer {
    pub(crate) fn new(wake: &Wake) -> Self {
        let worker =
            Worker::latest(wake, |(source, snapshot, job)| explore(&source, &snapshot, &job));
        Self { worker, job: Arc::default(), story: None, verdict: None }
    }

    /// What the latest search that was not stopped found.
    pub(crate) fn verdict(&self) -> Option<&Verdict> {
        self.verdict.as_ref()
    }

    /// How far the search has got, while one is under way.
    pub(crate) fn progress(&self) -> Option<Progress> {
        self.worker.is_busy().then(|| self.job.progress())
    }

    /// Stops searching, and takes its marks away.
    pub(crate) fn stop(&mut self) {
        self.job.stop();
        (self.story, self.verdict) = (None, None);
    }

    pub(crate) fn start(&mut self, source: StorySource, snapshot: Snapshot) {
        std::mem::take(&mut self.job).stop();
        self.verdict.take_if(|_| self.story.as_ref() != Some(&source));
        self.story = Some(source.clone());
        self.worker.ask((source, snapshot, self.job.clone()));
    }

    pub(crate) fn poll(&mut self) {
        let verdict = self.worker.latest_answer().flatten();
        // While a later search runs, this may be the verdict on another story.
        if verdict.is_some() && self.story.is_some() && !self.worker.is_busy() {
            self.verdict = verdict;
        }
    }
}

impl Drop for Explorer {
    fn drop(&mut self) {
        self.stop();
    }
}

fn explore(source: &StorySource, snapshot: &Snapshot, job: &Arc<Job>) -> Option<Verdict> {
    let story = source.load(&snapshot.files()).ok()?;
    let outline = story.outline();
    let report = Harness::story((), story, None).explore_with(job.search(snapshot));
    let findings = report.findings().iter().map(|it| finding(it, &outline, source, snapshot));
    (!job.is_stopped()).then(|| Verdict {
        findings: findings.collect(),
        endings: report.endings().len(),
        plays: snapshot.plays(),
        gaps: report.gaps().iter().map(ToString::to_string).collect(),
        obstacle: report.obstacle().cloned(),
    })
}

fn finding(
    found: &stagecue_test::Finding,
    outline: &Outline,
    source: &StorySource,
    snapshot: &Snapshot,
) -> Finding {
    let place = found.place().and_then(|id| outline.places.get(id.index()));
    let (spot, words) = (place.map(|it| snapshot.spot_of(&it.location)), found.message());
    let message = match (found.kind(), place) {
        (FindingKind::Stuck, Some(place)) => format!("soft-lock at {}", place.label),
        (FindingKind::Unreached, _) => format!("no player can reach {words}"),
        (FindingKind::Unpicked, _) => format!("no player can pick {words}"),
        _ => words.to_owned(),
    };
    let way = || Way {
        trace: found.trace().clone(),
        goal: None,
        told: (found.kind() == FindingKind::Stuck).then(|| found.transcript().entries().len()),
        end: spot.clone(),
        source: source.clone(),
        snapshot: snapshot.clone(),
    };
    Finding {
        kind: found.kind(),
        message: without_location(message, place),
        help: found.last_pick().map(last_chance),
        way: (!found.kind().is_warning()).then(way),
        line: place.map_or(0, |place| place.location.line),
        spot,
    }
}

fn last_chance(pick: &LastPick) -> String {
    let what = pick
        .option()
        .map_or("letting the time run out".to_owned(), |text| format!("picking “{text}”"));
    let place = pick.node().map(|name| format!(" in `{name}`")).unwrap_or_default();
    format!("it could still end before {what}{place}")
}

/// The list shows the file beside the message.
fn without_location(message: String, place: Option<&Place>) -> String {
    place.map(|it| message.replacen(&format!(" at {}", it.location), "", 1)).unwrap_or(message)
}
