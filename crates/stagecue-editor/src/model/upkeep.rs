//! What follows from a change by itself: checking, searching, keeping drafts, watching the disk.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::editor::{Editor, Setup};
use super::files::Workspace;
use super::files::drafts::{Draft, Shelf};
use super::files::snapshot::Snapshot;
use super::graph::kinds::Kinds;
use super::work::analysis::Analysis;
use super::work::search::{Hit, search};
use super::work::watch::{Stamps, Survey};
use super::work::worker::Worker;

const LOOK_EVERY: Duration = Duration::from_millis(500);
/// A disk that is slow to list is left alone for this many times as long as a look takes.
const REST_PER_LOOK: u32 = 10;
const DRAFT_EVERY: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub(super) struct Upkeep {
    checker: Worker<Snapshot, Arc<Analysis>>,
    searcher: Worker<(Snapshot, String), Vec<Hit>>,
    watcher: Worker<Vec<Arc<str>>, (Survey, Duration)>,
    keeper: Option<Worker<Vec<Draft>, io::Result<()>>>,
    query: String,
    hits: Vec<Hit>,
    /// The workspace's count of changes, as of the last check and the last drafts.
    checked: Option<u64>,
    drafted: u64,
    /// When the disk may be looked at again.
    next_look: Instant,
    next_draft: Instant,
    news: Vec<String>,
}

impl Upkeep {
    /// It also recovers what a killed editor had not saved.
    pub(super) fn new(workspace: &mut Workspace, setup: &Setup) -> Self {
        let (wake, root, mut news) = (&setup.wake, workspace.root().to_owned(), Vec::new());
        let keeper = match setup.drafts.as_ref().map(|folder| Shelf::claim(folder, &root)) {
            Some(Ok((shelf, drafts))) => {
                news.extend(drafts.iter().map(|draft| match workspace.recover(draft) {
                    Ok(()) => format!("Unsaved work in `{}` has been recovered.", draft.path),
                    Err(why) => why.to_string(),
                }));
                Some(Worker::latest(wake, move |drafts| shelf.keep(drafts)))
            }
            Some(Err(why)) => {
                news.push(unkept(&why));
                None
            }
            None => None,
        };
        let (mut earlier, mut stamps) = (Arc::<Analysis>::default(), Stamps::default());
        // Freeing a large analysis takes most of a frame, so the window is never the last to hold one.
        let mut outdated = Vec::new();
        let checker = Worker::latest(wake, move |snapshot| {
            outdated.retain(|it| Arc::strong_count(it) > 1);
            let latest = Analysis::of(&snapshot, &earlier).into();
            outdated.push(std::mem::replace(&mut earlier, latest));
            earlier.clone()
        });
        // The window comes back by itself when a look is due, and need not be woken for each.
        let watcher = Worker::latest(&Setup::default().wake, move |open| {
            let started = Instant::now();
            (stamps.look(&root, open), started.elapsed())
        });
        let searcher =
            Worker::latest(wake, |(snapshot, query): (Snapshot, String)| search(&snapshot, &query));
        let (query, hits, checked, now) = (String::new(), Vec::new(), None, Instant::now());
        Self {
            checker,
            searcher,
            watcher,
            keeper,
            query,
            hits,
            checked,
            drafted: 0,
            next_look: now,
            next_draft: now,
            news,
        }
    }

    pub(super) fn keep_drafts(&mut self, workspace: &Workspace) {
        (self.drafted, self.next_draft) = (workspace.changes(), Instant::now() + DRAFT_EVERY);
        self.keeper.iter_mut().for_each(|keeper| keeper.ask(workspace.drafts()));
    }

    /// Writes the last drafts, and lets go of the shelf.
    pub(super) fn leave_drafts(&mut self, drafts: Vec<Draft>) {
        if let Some(mut keeper) = self.keeper.take() {
            keeper.ask(drafts);
            keeper.finish();
        }
    }
}

fn unkept(why: &io::Error) -> String {
    format!("Unsaved work cannot be kept safe from a crash: {why}")
}

/// # Keeping up
impl Editor {
    /// How often to [`poll`](Self::poll) while nothing else happens.
    pub(crate) const POLL_EVERY: Duration = LOOK_EVERY;

    /// Takes up what other threads have found, and gives them what has changed. It never waits.
    pub(crate) fn poll(&mut self) {
        self.watch();
        self.keep_drafts();
        let (upkeep, changes) = (&mut self.upkeep, self.workspace.changes());
        let failure = upkeep.keeper.as_mut().and_then(Worker::latest_answer).and_then(Result::err);
        upkeep.news.extend(failure.as_ref().map(unkept));
        if let Some(hits) = upkeep.searcher.latest_answer() {
            upkeep.hits = hits;
        }
        if upkeep.checked.replace(changes) != Some(changes) {
            upkeep.checker.ask(self.workspace.snapshot());
            if !upkeep.query.is_empty() {
                upkeep.searcher.ask((self.workspace.snapshot(), upkeep.query.clone()));
            }
            self.update_preview();
        }
        if let Some(analysis) = self.upkeep.checker.latest_answer() {
            self.take_up(analysis);
        }
        self.preview.poll();
        self.explorer.poll();
    }

    /// Has what is unsaved written to its shelf, if that is due.
    pub(crate) fn keep_drafts(&mut self) {
        if self.upkeep.drafted != self.workspace.changes()
            && Instant::now() >= self.upkeep.next_draft
        {
            self.upkeep.keep_drafts(&self.workspace);
        }
    }

    /// Whether all that follows from the latest change has been done.
    pub(crate) fn is_settled(&self) -> bool {
        let Upkeep { checker, searcher, keeper, checked, drafted, .. } = &self.upkeep;
        let is_kept =
            keeper.as_ref().is_none_or(|it| !it.is_busy() && *drafted == self.workspace.changes());
        let is_busy = checker.is_busy()
            || searcher.is_busy()
            || self.preview.is_busy()
            || self.explorer.progress().is_some();
        *checked == Some(self.workspace.changes()) && is_kept && !is_busy
    }

    /// What the latest check found.
    pub(crate) fn analysis(&self) -> &Arc<Analysis> {
        &self.analysis
    }

    /// Looks for words in all files, now and after each change.
    pub(crate) fn search(&mut self, query: &str) {
        query.clone_into(&mut self.upkeep.query);
        self.upkeep.searcher.ask((self.workspace.snapshot(), query.to_owned()));
    }

    /// What that found.
    pub(crate) fn hits(&self) -> &[Hit] {
        &self.upkeep.hits
    }

    /// What the writer has yet to be told.
    pub(crate) fn take_news(&mut self) -> Vec<String> {
        std::mem::take(&mut self.upkeep.news)
    }

    fn watch(&mut self) {
        while let Some((look, took)) = self.upkeep.watcher.next_answer() {
            self.upkeep.next_look += (took * REST_PER_LOOK).saturating_sub(LOOK_EVERY);
            look.paths.into_iter().for_each(|paths| self.workspace.list(paths));
            let failures =
                look.changed.iter().filter_map(|path| self.workspace.look_again(path).err());
            self.upkeep.news.extend(failures.map(|why| why.to_string()));
            self.read_again();
        }
        if !self.upkeep.watcher.is_busy() && Instant::now() >= self.upkeep.next_look {
            self.upkeep.next_look = Instant::now() + LOOK_EVERY;
            self.upkeep.watcher.ask(self.workspace.paths().to_vec());
        }
    }

    fn take_up(&mut self, analysis: Arc<Analysis>) {
        if let Some((new, _)) =
            analysis.catalog.as_ref().filter(|(_, listing)| *listing != self.kinds.listing)
        {
            self.kinds = Kinds::new(new.clone()).into();
            self.documents.clear();
            self.read_again();
        }
        let explored = self.explorer.story.as_ref().and_then(|it| analysis.story_of(&it.0[0]));
        if let Some(story) = explored.filter(|story| story.is_sound) {
            self.explorer.start(story.source.clone(), self.workspace.snapshot());
        }
        (self.analysis, self.map) = (analysis, None);
    }
}
