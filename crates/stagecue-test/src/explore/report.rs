//! What a search found.

use std::fmt;

use stagecue::Outcome;

use super::chart::Node;
use crate::harness::transcript::Transcript;
use crate::world::trace::Trace;

/// Of endings, and of each kind of fault.
pub(super) const MOST_LISTED: usize = 100;

/// What [`Harness::explore`](crate::Harness::explore) found. Print it, or read it.
#[derive(Clone, Debug)]
#[must_use = "check it, as with `assert_sound`"]
pub struct Report {
    pub(super) states: usize,
    pub(super) gaps: Vec<Gap>,
    pub(super) findings: Vec<Finding>,
    pub(super) endings: Vec<Ending>,
    pub(super) unlisted: bool,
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
        Self { states: 0, gaps: vec![Gap::Setup], findings, endings: Vec::new(), unlisted: false }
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
    pub fn states(&self) -> usize {
        self.states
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
        Self { kind, message, node: None, trace, transcript: Transcript::default() }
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

    /// A way there. It is a shortest one, unless a sample past the bound found it.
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

    /// A way there, as for [`Finding::trace`].
    pub fn trace(&self) -> &Trace {
        &self.trace
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unreached, faults): (Vec<_>, Vec<_>) =
            self.findings.iter().partition(|finding| finding.kind.is_warning());
        faults.iter().try_for_each(|finding| writeln!(f, "{finding}\n"))?;
        unreached.iter().try_for_each(|finding| writeln!(f, "{finding}"))?;
        self.endings.iter().try_for_each(|ending| writeln!(f, "{ending}"))?;
        if self.unlisted {
            writeln!(f, "(only the first {MOST_LISTED} of a kind are listed)")?;
        }
        // A count of none would suggest a check that a Rust scene does not get.
        let unreached = match unreached.len() {
            0 => String::new(),
            count => format!(", {count} unreached"),
        };
        write!(
            f,
            "{}, {}, {}{unreached}: ",
            counted(self.states, "state"),
            counted(self.endings.len(), "ending"),
            counted(faults.len(), "fault"),
        )?;
        if self.is_exhaustive() {
            return writeln!(f, "exhaustive");
        }
        writeln!(f, "NOT exhaustive, so there may be more")?;
        self.gaps.iter().try_for_each(|gap| writeln!(f, "  {gap}"))
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::States(bound) => write!(f, "it stopped at its bound of {bound} states"),
            Self::Draws => f.write_str("some random draws have too many outcomes to try them all"),
            Self::Replies(cue) => write!(f, "no replies are listed for the cue `{cue}`"),
            Self::LongJournal => f.write_str("a journal grew too long; put its loop in `cx.laps`"),
            Self::Unsaveable => f.write_str("some states cannot be saved and loaded"),
            Self::Setup => f.write_str("the scene could not be set up"),
            Self::Memory(bound) => write!(f, "it stopped at its bound of {} MiB", bound >> 20),
            Self::Signals(name) => write!(f, "no samples are listed for the signal `{name}`"),
            Self::Work => {
                f.write_str("it stopped early, as the states are large or have many moves")
            }
            Self::Timing => {
                f.write_str("waits that run side by side leave too many moments to answer at")
            }
            Self::Calendar => {
                f.write_str("the story goes by `now()`, and a player may wait for any time")
            }
            Self::Results => {
                f.write_str("an action's result is computed with, so only some were tried")
            }
        }
    }
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stuck => "stuck",
            Self::Error => "error",
            Self::Panic => "panic",
            Self::Invariant => "invariant",
            Self::Unsaveable => "unsaveable",
            Self::Unreached | Self::Unpicked => "unreached",
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.kind)?;
        if let Some(node) = self.node.as_ref().filter(|it| !self.message.contains(&it.description))
        {
            write!(f, "{}: ", node.description)?;
        }
        f.write_str(&self.message.replace('\n', "\n  "))?;
        if self.kind.is_warning() {
            return Ok(());
        }
        write!(f, "\n{}  trace: \"{}\"", self.transcript.tail("  | "), self.trace)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.outcome {
            Outcome::Finished(value) if value.is_null() => f.write_str("ending: no value")?,
            Outcome::Finished(value) => write!(f, "ending: {value}")?,
            _ => f.write_str("ending: cancelled")?,
        }
        self.node.iter().try_for_each(|node| write!(f, ", from {}", node.description))?;
        write!(f, ", trace \"{}\"", self.trace)
    }
}
