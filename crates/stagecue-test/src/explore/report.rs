//! What a search found.

use stagecue::Outcome;
use stagecue_story::PlaceId;
use stagecue_story::model::Obstacle;

use super::chart::Node;
use super::progress::Progress;
use crate::harness::transcript::Transcript;
use crate::world::trace::Trace;

/// Of endings, and of each kind of fault.
pub(super) const MOST_LISTED: usize = 100;

/// What [`Harness::explore`](crate::Harness::explore) found. Print it, or read it.
#[derive(Clone, Debug, Default)]
#[must_use = "check it, as with `assert_sound`"]
pub struct Report {
    pub(super) covered: Progress,
    pub(super) obstacle: Option<Obstacle>,
    pub(super) gaps: Vec<Gap>,
    pub(super) findings: Vec<Finding>,
    pub(super) endings: Vec<Ending>,
    pub(super) unlisted: bool,
    pub(super) has_long_traces: bool,
}

/// A reason why a search was not exhaustive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Gap {
    /// There are more states than this bound.
    States(usize),
    /// Some random draws had too many outcomes, so only some were tried.
    Draws,
    /// The cue of this name has a [manual](crate::Script::manual) script, which lists no replies.
    Replies(&'static str),
    /// A journal passed 1,000 steps.
    LongJournal,
    /// Some state could not be saved or loaded.
    Unsaveable,
    /// The scene could not be set up, so nothing was tried.
    Setup,
    /// The states that were waiting their turn took more than this many bytes.
    Memory(usize),
    /// The states are so large, or have so many moves, that the search would have taken too long.
    Work,
    /// Waits that run side by side have too many moments between them to answer at each.
    Timing,
    /// The story goes by the calendar's reading, which a player can change by waiting.
    Calendar,
    /// The story computes with an action's result, so only some results were tried.
    Results,
    /// The signal of this name is awaited, and the harness has no [samples](crate::Harness::signals) of it.
    Signals(&'static str),
    /// [`Search::on_progress`](crate::Search::on_progress) asked it to stop.
    Stopped,
    /// [`Harness::way_to`](crate::Harness::way_to) was given no place, as for a misspelt name.
    NoPlace,
}

/// The last decision on the way to a soft-lock before which the story could still end.
#[derive(Clone, Debug)]
pub struct LastPick {
    pub(super) option: Option<String>,
    pub(super) node: Option<Node>,
    pub(super) trace: Trace,
}

/// What is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// A soft-lock: whatever happens from here, the run can neither end nor fail.
    Stuck,
    /// A run fails.
    Error,
    /// A scene, a script, a system or an invariant panics.
    Panic,
    /// An [invariant](crate::Harness::invariant) does not hold.
    Invariant,
    /// The story cannot be saved here, or its save does not load.
    Unsaveable,
    /// A node or an expected line is never reached. It is only a warning.
    Unreached,
    /// An option of a choice that is reached can never be picked. It is only a warning.
    Unpicked,
}

/// One fault, and the way to it.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(super) kind: FindingKind,
    pub(super) message: String,
    pub(super) node: Option<Node>,
    pub(super) trace: Trace,
    pub(super) transcript: Transcript,
    pub(super) last_pick: Option<LastPick>,
}

/// One way for the run to end: a result, and in a story the node that gives it.
#[derive(Clone, Debug)]
pub struct Ending {
    pub(super) outcome: Outcome,
    pub(super) node: Option<Node>,
    pub(super) trace: Trace,
}

impl Report {
    pub(super) fn of_failed_setup(error: &stagecue::Error) -> Self {
        let findings = vec![Finding::new(FindingKind::Error, error.to_string(), Trace::default())];
        Self { gaps: vec![Gap::Setup], findings, ..Self::default() }
    }

    /// The faults, up to 100 of each kind, and then what an exhaustive search never reached.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The endings that were reached, up to 100, nearest first.
    pub fn endings(&self) -> &[Ending] {
        &self.endings
    }

    /// How many distinct states were found. Lines that simply follow each other are not states.
    /// It is `usize::MAX` if there are more than that.
    pub fn states(&self) -> usize {
        self.covered.states as usize
    }

    /// The states and places that the search had covered when it ended.
    pub fn covered(&self) -> Progress {
        self.covered
    }

    /// False if a proof gave up on the shortest traces, which can cost far more than its verdict.
    pub fn has_shortest_traces(&self) -> bool {
        !self.has_long_traces
    }

    /// Why a story was searched state by state, if it was not asked to be.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.obstacle.as_ref()
    }

    /// Whether everything was tried.
    pub fn is_exhaustive(&self) -> bool {
        self.gaps.is_empty()
    }

    /// What was not tried.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    /// Whether there is a finding that is more than a [warning](FindingKind::is_warning).
    pub fn has_faults(&self) -> bool {
        self.findings.iter().any(|finding| !finding.kind.is_warning())
    }

    /// Passes if the search was exhaustive and has no finding at all.
    ///
    /// # Panics
    ///
    /// Otherwise, with the report.
    #[track_caller]
    pub fn assert_sound(&self) {
        assert!(self.is_exhaustive() && self.findings.is_empty(), "{self}");
    }
}

impl FindingKind {
    /// Whether it is of something that no player comes to, and so has no trace.
    pub fn is_warning(self) -> bool {
        matches!(self, Self::Unreached | Self::Unpicked)
    }
}

impl Finding {
    pub(super) fn new(kind: FindingKind, message: String, trace: Trace) -> Self {
        Self {
            kind,
            message,
            node: None,
            trace,
            transcript: Transcript::default(),
            last_pick: None,
        }
    }

    pub(super) fn unreached_line(line: &str) -> Self {
        Self::new(FindingKind::Unreached, format!("the line {line:?}"), Trace::default())
    }

    pub(super) fn warning(kind: FindingKind, node: Node) -> Self {
        let finding = Self::new(kind, node.description.clone(), Trace::default());
        Self { node: Some(node), ..finding }
    }

    /// What is wrong.
    pub fn kind(&self) -> FindingKind {
        self.kind
    }

    /// The details, for a person.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The name of the story's node or knot, if it has one.
    pub fn node(&self) -> Option<&str> {
        self.node.as_ref()?.id.as_deref()
    }

    /// Its place in the story's outline.
    pub fn place(&self) -> Option<PlaceId> {
        Some(self.node.as_ref()?.place)
    }

    /// For a soft-lock, the pick to mend. There is none if the story was lost before any pick, or if
    /// the search did not see it end from there.
    pub fn last_pick(&self) -> Option<&LastPick> {
        self.last_pick.as_ref()
    }

    /// A way there. It is a shortest one, unless a sample past the bound found it or the report
    /// [says otherwise](Report::has_shortest_traces).
    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    /// What happens on that way.
    pub fn transcript(&self) -> &Transcript {
        &self.transcript
    }
}

impl Ending {
    /// How the run ends.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The name of the story's last node or knot, if it has one.
    pub fn node(&self) -> Option<&str> {
        self.node.as_ref()?.id.as_deref()
    }

    /// Its place in the story's outline.
    pub fn place(&self) -> Option<PlaceId> {
        Some(self.node.as_ref()?.place)
    }

    /// A way there, as for [`Finding::trace`].
    pub fn trace(&self) -> &Trace {
        &self.trace
    }
}

impl LastPick {
    /// The option's text, or nothing if the player let the choice time out.
    pub fn option(&self) -> Option<&str> {
        self.option.as_deref()
    }

    /// The name of the choice's node or knot, if it has one.
    pub fn node(&self) -> Option<&str> {
        self.node.as_ref()?.id.as_deref()
    }

    /// The choice's place in the story's outline.
    pub fn place(&self) -> Option<PlaceId> {
        Some(self.node.as_ref()?.place)
    }

    /// The way to the choice, while it is still open.
    pub fn trace(&self) -> &Trace {
        &self.trace
    }
}
