//! The preview, its breakpoints and the explorer, and the marks that they leave on a file.

use std::path::PathBuf;
use std::sync::Arc;

use stagecue_story::Severity;
use stagecue_test::{FindingKind, Progress};

use super::editor::Editor;
use super::files::snapshot::{Snapshot, Spot};
use super::preview::{Move, Order, Prompt, Stage};
use super::work::analysis::{Story, StorySource};
use super::work::explorer::{Explorer, Finding};

/// Something to show at a place of the story.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// The preview stands there.
    Playing,
    /// It stops there.
    Breakpoint,
    /// The check's fault at this position.
    Fault(usize, Severity),
    /// The explorer's finding at this position.
    Finding(usize, FindingKind),
}

/// Marks, each with its file and its offset there now.
pub(crate) type Marks = Vec<(Arc<str>, usize, Mark)>;

/// # Playing and exploring
impl Editor {
    /// What the preview shows.
    pub(crate) fn stage(&self) -> &Arc<Stage> {
        &self.preview.stage
    }

    /// Whether the preview has yet to answer a move.
    pub(crate) fn is_preview_busy(&self) -> bool {
        self.preview.is_busy()
    }

    pub(crate) fn story(&self) -> Option<&Story> {
        self.analysis.story_of(self.current.as_ref()?)
    }

    /// Before the first check has ended, a file is taken for a story of its own.
    fn source(&self) -> Option<StorySource> {
        let alone = || Some(StorySource(vec![self.current.clone()?]));
        self.story().map(|story| story.source.clone()).or_else(alone)
    }

    /// Plays the story of the file on show from its start.
    pub(crate) fn play(&mut self) {
        self.begin_playing(Order::Play);
    }

    /// Plays it from the first place at or after a spot. It goes there by a shortest way that a player
    /// could take, so that the variables are right. If it finds none, it starts there.
    pub(crate) fn play_from(&mut self, spot: &Spot) {
        if let Some(spot) = self.now(spot) {
            self.begin_playing(|source, now| Order::PlayFrom(spot, source, now, Arc::default()));
        }
    }

    /// Goes on from a saved game, in the story as it now is.
    pub(crate) fn load_game(&mut self, file: PathBuf) {
        if let Some(source) = self.source() {
            self.preview.order(Order::Load(file, source, self.workspace.snapshot()));
        }
    }

    fn begin_playing(&mut self, order: impl FnOnce(StorySource, Snapshot) -> Order) {
        let Some(source) = self.source() else { return };
        self.make(Move::Stop);
        self.update_preview();
        self.preview.order(order(source, self.workspace.snapshot()));
    }

    /// How far the search for that way has got, while it is under way.
    pub(crate) fn way_progress(&self) -> Option<Progress> {
        self.preview.progress()
    }

    /// Gives that search up, and starts at the place.
    pub(crate) fn skip_way(&mut self) {
        self.preview.stop_searching();
    }

    /// Plays the way to one of the explorer's findings, if there is one.
    pub(crate) fn play_to(&mut self, finding: &Finding) {
        if let Some(way) = &finding.way {
            self.preview.order(Order::Follow(way.clone()));
            self.update_preview();
        }
    }

    /// Makes a move in the preview.
    pub(crate) fn make(&mut self, it: Move) {
        self.preview.order(Order::Move(it));
    }

    /// An offset of the file on show.
    pub(crate) fn spot(&self, offset: usize) -> Option<Spot> {
        Some(self.workspace.spot(self.current.as_ref()?, offset))
    }

    /// Where a node of the graph on show starts, if a run can stand at it.
    pub(crate) fn spot_of(&self, node: usize) -> Option<Spot> {
        let sheet = self.document()?.sheet();
        let node = sheet.nodes.get(node)?;
        self.spot(node.range.start).filter(|_| sheet.takes_id(&node.kind))
    }

    /// Has the preview stop before the first place at or after a spot, or no longer.
    pub(crate) fn toggle_breakpoint(&mut self, spot: &Spot) {
        let Some(spot) = self.now(spot) else { return };
        self.follow_breakpoints();
        if self.breakpoints.extract_if(.., |it| *it == spot).count() == 0 {
            self.breakpoints.push(spot);
        }
        self.update_preview();
    }

    fn now(&self, spot: &Spot) -> Option<Spot> {
        Some(self.workspace.spot(&spot.path, self.workspace.locate(spot)?))
    }

    fn follow_breakpoints(&mut self) {
        self.breakpoints = self.breakpoints.iter().filter_map(|it| self.now(it)).collect();
    }

    pub(super) fn update_preview(&mut self) {
        self.follow_breakpoints();
        self.preview.order(Order::Update(self.workspace.snapshot(), self.breakpoints.clone()));
    }

    /// The explorer.
    pub(crate) fn explorer(&self) -> &Explorer {
        &self.explorer
    }

    /// Searches the story of the file on show, now and after each edit.
    pub(crate) fn explore(&mut self) {
        if let Some(source) = self.source() {
            self.explorer.start(source, self.workspace.snapshot());
        }
    }

    /// Ends that.
    pub(crate) fn stop_exploring(&mut self) {
        self.explorer.stop();
    }

    /// Every mark of the project.
    pub(crate) fn marks(&self) -> Marks {
        let stage = self.stage();
        let playing = stage.at.iter().filter(|_| !matches!(stage.prompt, Some(Prompt::Ended(_))));
        let faults = self.analysis.faults.iter().enumerate();
        let findings = self.explorer.verdict().into_iter().flat_map(|it| &it.findings).enumerate();
        let all = (playing.map(|spot| (spot, Mark::Playing)))
            .chain(self.breakpoints.iter().map(|spot| (spot, Mark::Breakpoint)))
            .chain(faults.map(|(index, it)| (&it.spot, Mark::Fault(index, it.severity))))
            .chain(findings.filter_map(|(index, it)| {
                Some((it.spot.as_ref()?, Mark::Finding(index, it.kind)))
            }));
        all.filter_map(|(spot, mark)| Some((spot.path.clone(), self.workspace.locate(spot)?, mark)))
            .collect()
    }
}
